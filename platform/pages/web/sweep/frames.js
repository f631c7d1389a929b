// For scenes: DRAM traffic by kind and the use of the SMs, as stacked bars along each axis.
/* global charts, data, el, format, isKnown, study, sum, trafficKinds, ui */
/* exported frameSections */

// The bars of a panel: for each scene, or each value of an axis of names, those along one axis.
function barsAlong({subject, baseline}, axis, across) {
  const scenes = subject.programs.length > 1 ? subject.parts : [subject];
  const designs = across ? across.order.map(value => study.moved(baseline, across, value)) : [baseline];
  const groups = scenes.flatMap(scene => designs.map(through => axis.order.map(value => ({
    label: [scenes.length > 1 && scene.label, across && across.values[through[across.index]], axis.values[value]]
      .filter(Boolean).join(', '),
    frame: study.totalsOf(study.pointAt(scene.programs[0], study.moved(through, axis, value))).frame,
  })))).filter(group => group.some(bar => isKnown(bar.frame.time_ns)));
  return groups.flatMap((group, index) => (index > 0 ? [{label: '', frame: {}}, ...group] : group));
}

// A part is {label, colour, of(frame)}.
function stackedPanels(view, name, parts, {unitFor, show, max}) {
  const across = study.varied.length > 1 && study.varied.find(axis => !axis.isNumeric && !axis.isAlone && axis.values.length <= 3);
  return el('div.panels', study.varied.filter(axis => axis !== across).map(axis => {
    const bars = barsAlong(view, axis, across);
    const unit = unitFor(Math.max(0, ...bars.map(bar => sum(parts.map(part => part.of(bar.frame)))).filter(isKnown)));
    const chart = charts.make(`${name} against ${axis.name}`, {
      type: 'bar',
      data: {
        labels: bars.map(bar => charts.shortened(bar.label, 40)),
        datasets: parts.filter(part => bars.some(bar => part.of(bar.frame) > 0)).map(part => ({
          label: part.label, backgroundColor: part.colour, categoryPercentage: 0.9,
          data: bars.map(bar => (isKnown(part.of(bar.frame)) ? part.of(bar.frame) / unit.size : null)),
        })),
      },
      options: {
        indexAxis: 'y',
        scales: {x: charts.axis(`${name}, ${unit.name}`, {stacked: true, max}),
          y: {stacked: true, grid: {display: false}, ticks: {autoSkip: false}}},
        plugins: {tooltip: {callbacks: {label: item => `${item.dataset.label}: ${show(item.raw * unit.size)}`}}},
      },
    });
    return el('div', el('h3', axis.name), ui.styled(chart, {height: `${90 + 20 * bars.length}px`}));
  }));
}

function frameSections(view) {
  if (!data.points.some(point => view.subject.programs.includes(point.program) && isKnown(study.totalsOf(point).frame.time_ns))) return [];
  const held = study.varied.length > 1 ? ' Other axes stay at the baseline.' : '';
  const traffic = trafficKinds.map(kind => ({...kind, of: frame => frame[`dram_bytes_by_kind.${kind.name}`]}));
  const uses = [
    {label: 'vertex shading', colour: charts.colour(2), of: frame => frame['sm_share.vertex']},
    {label: 'pixel shading', colour: charts.colour(0), of: frame => frame['sm_share.pixel']},
    {label: 'waiting', colour: '#e9b949', of: frame => frame['sm_share.waiting']},
    {label: 'no warp to run', colour: '#dde1e7', of: frame => frame['sm_share.idle']},
  ];
  return [
    ui.section('traffic', 'DRAM traffic by kind', `Bytes read and written for one frame.${held}`,
      stackedPanels(view, 'traffic', traffic, {unitFor: largest => charts.unitFor(largest, ['B', 'kB', 'MB', 'GB']), show: format.bytes})),
    ui.section('sms', 'How the SMs were used', `Every cycle of every SM during the frame.${held}`,
      stackedPanels(view, 'SM cycles', uses, {unitFor: () => ({name: '%', size: 0.01}), show: format.percent, max: 100})),
  ];
}
