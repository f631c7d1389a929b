// What a frame cost: its main figures, its stages, its traffic, and what became of its primitives.
/* global charts, data, dramBytesOf, el, format, isKnown, sum, trafficKinds, ui */
/* exported frameOverviewSection, funnelSection, stagesSection, trafficSection */

function frameOverviewSection(frame) {
  const {chip} = data;
  const rate = (label, value, unit, peak) => isKnown(frame.timeNs) &&
    ui.tile(label, `${format.digits(value)} ${unit}`, `${format.percent(value / peak)} of the peak, ${format.digits(peak)}`);
  const tiles = el('div.tiles',
    ui.tile(frame.frames > 1 ? `Time of ${format.exact(frame.frames)} frames` : 'Time',
      isKnown(frame.timeNs) ? format.time(frame.timeNs) : 'not modelled',
      isKnown(frame.framesPerSecond) && `${format.digits(frame.framesPerSecond)} frames a second`),
    ui.tile('Pixels', `${frame.width}×${frame.height}`, `${format.counted(frame.samples, 'sample')}, ${frame.pipeline}`),
    rate('Fill', frame.gigapixelsPerSecond, 'Gpixel/s', chip.gigapixelsPerSecond),
    rate('Primitives', frame.megatrianglesPerSecond, 'Mtriangle/s', chip.megatrianglesPerSecond),
    rate('DRAM', dramBytesOf(frame.counters) / frame.timeNs, 'GB/s', chip.dramGbPerSecond),
    ui.tile('Overdraw', format.digits(frame.overdraw), 'fragments a pixel'),
    ui.tile('Vertex reuse', format.digits(frame.vertexReuse), 'corners a vertex'),
    ui.tile('Quad efficiency', format.percent(frame.quadEfficiency), 'of lanes covered'));
  return ui.set(el('section', tiles), {id: 'overview'});
}

function stagesSection({stages, timeNs, binningShare}) {
  const most = Math.max(...stages.map(stage => stage.share));
  const {vertexSms, sms} = data.chip;
  return ui.half(ui.section('stages', 'Time per stage',
    'The time that each stage\'s work takes at its full rate. Stages work at once, so no frame is shorter than the longest.',
    ui.table([
      {title: 'Stage', cell: stage => stage.label},
      {title: '', kind: 'wide', cell: stage => ui.meter(stage.share, stage.share === most ? charts.colour(1) : undefined)},
      {title: 'Busy', kind: 'number', cell: stage => format.time(Math.round(stage.share * timeNs))},
      {title: 'Of the frame', kind: 'number', cell: stage => format.percent(stage.share)},
    ], stages.filter(stage => stage.name !== 'binner' || isKnown(binningShare))),
    el('p.remark',
      vertexSms > 0 ? `Vertices have ${format.counted(vertexSms, 'SM')} of their own, and pixels ${sms - vertexSms}.`
        : 'Vertices and pixels share the SMs, so those two add up.',
      isKnown(binningShare) && ` Binning takes the first ${format.percent(binningShare)} of the time, and tiles the rest.`)));
}

function trafficSection({traffic, width, height, frames}) {
  const total = sum(Object.values(traffic));
  const parts = trafficKinds.filter(kind => traffic[kind.name] > 0).map(kind =>
    ({...kind, bytes: traffic[kind.name], share: traffic[kind.name] / total, title: kind.label}));
  const stack = ui.stack(parts);
  stack.classList.add('large');
  return ui.half(ui.section('traffic', 'DRAM traffic by kind',
    `${format.bytes(total)} read and written. Other is code, constants, local memory and page tables.`, stack,
    ui.table([
      {title: 'Kind', cell: part => [ui.swatch(part.colour), part.label]},
      {title: '', kind: 'wide', cell: part => ui.stack([part])},
      {title: 'Bytes', kind: 'number', cell: part => format.bytes(part.bytes)},
      {title: 'Share', kind: 'number', cell: part => format.percent(part.share)},
      {title: 'A pixel', kind: 'number', cell: part => `${(part.bytes / width / height / frames).toFixed(2)} B`},
    ], parts)));
}

function funnelSection({counters: c}) {
  const ifAny = (label, count) => count > 0 && [label, count];
  const groups = [
    [['Corners of primitives', c.assembled_vertices], ['Vertices shaded', c.shaded_vertices]],
    [['Primitives assembled', c.assembled_primitives], ifAny('Made by geometry shaders', c.emitted_primitives),
      ifAny('Culled', c.culled_primitives), ifAny('Clipped', c.clipped_primitives), ifAny('Entries in tiles\' lists', c.bin_entries)],
    [['Fragments rasterised', c.rasterised_fragments], ['Past the early tests', c.rasterised_fragments - c.early_rejected_fragments],
      ['Shaded', c.shaded_fragments], ifAny('Discarded', c.discarded_fragments), ['Written', c.written_fragments]],
  ];
  const rows = groups.map(group => group.filter(Boolean)).flatMap((group, index) => group.map(([label, count]) =>
    ({label, count, colour: charts.colour([2, 1, 0][index]), share: count / Math.max(1, ...group.map(row => row[1]))})));
  return ui.half(ui.section('funnel', 'From primitives to pixels', 'Bars of one colour share a scale.',
    ui.table([
      {title: 'What', cell: row => row.label},
      {title: '', kind: 'wide', cell: row => ui.stack([row])},
      {title: 'Count', kind: 'number', cell: row => format.exact(row.count)},
    ], rows),
    el('p.remark',
      c.hidden_blocks > 0 && `The hierarchical depth test dropped ${format.counted(c.hidden_blocks, 'block')} of pixels first. `,
      c.removed_fragments > 0 && `In their tiles, ${format.counted(c.removed_fragments, 'fragment')} got hidden before shading.`)));
}
