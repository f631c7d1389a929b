// The sweep's figures. A design is one value of each axis, given as their indices; a subject is what
// is measured on it: a kernel, a program, or the geometric mean of the programs.
/* global charts, data, format, isKnown, sum */
/* exported study */

const study = (() => {
  const axes = data.axes.map((axis, index) => {
    const numbers = axis.values.map(value => (value.trim() === '' ? NaN : Number(value)));
    const isNumeric = numbers.every(isKnown);
    const order = axis.values.map((_, i) => i);
    if (isNumeric && !axis.isCumulative) order.sort((a, b) => numbers[a] - numbers[b]);
    return {...axis, index, numbers, isNumeric, order};
  });
  const keyOf = design => design.join();
  const points = new Map(data.points.map(point => [`${point.program}/${keyOf(point.values)}`, point]));
  const designs = [...new Map(data.points.map(point => [keyOf(point.values), point.values])).values()];
  const pointAt = (program, design) => points.get(`${program}/${keyOf(design)}`);
  const densities = new Map(data.points.filter(point => point.density).map(point => [keyOf(point.values), point.density]));
  const geometricMean = values => Math.exp(sum(values.map(Math.log)) / values.length);

  // What is not known is NaN, here and in all that follows from it.
  function totalsOf(point, kernelName) {
    const kernels = ((point && point.kernels) || []).filter(kernel => kernelName === undefined || kernel.name === kernelName);
    const timed = kernels.filter(kernel => kernel.timeNs > 0);
    const add = (some, field) => (some.length > 0 ? sum(some.map(kernel => kernel[field])) : NaN);
    return {
      area: point && point.areaMm2 > 0 ? point.areaMm2 : NaN,
      instructions: add(kernels, 'instructions'),
      time: add(timed, 'timeNs'),
      joules: add(timed, 'joules'),
      operations: add(timed, 'operations'),
      dramBytes: add(timed, 'dramBytes'),
      frame: (kernels.find(kernel => kernel.frame) || {frame: {}}).frame,
      slots: Object.fromEntries(data.causes.map((cause, i) => [cause.name, sum(timed.map(kernel => kernel.slots[i]))])),
    };
  }

  function subjectOf(label, program, kernelName) {
    const totals = new Map();
    return {label, programs: [program], parts: [], value(design, metric) {
      const key = keyOf(design);
      if (!totals.has(key)) totals.set(key, totalsOf(pointAt(program, design), kernelName));
      return metric.of(totals.get(key));
    }};
  }

  const programs = data.programs.map((label, program) => {
    const names = new Set(data.points.filter(point => point.program === program)
      .flatMap(point => (point.kernels || []).map(kernel => kernel.name)));
    const parts = [...names].map(name =>
      ({...subjectOf(`${label}: ${data.kernelNames[name]}`, program, name), shortLabel: data.kernelNames[name]}));
    return {...subjectOf(label, program), parts: parts.length > 1 ? parts : []};
  });
  const subjects = programs.flatMap(program => [program, ...program.parts]);
  if (programs.length > 1) {
    subjects.unshift({
      label: 'all programs (geometric mean)', programs: programs.map((_, i) => i), parts: programs,
      value: (design, metric) => geometricMean(programs.map(program => program.value(design, metric))),
    });
  }

  const plain = name => () => ({name, size: 1});
  const withUnit = unit => value => (isKnown(value) ? `${format.digits(value)} ${unit}` : '–');
  const time = {name: 'time', of: totals => totals.time, show: format.time,
    unit: largest => charts.unitFor(largest, ['ns', 'µs', 'ms', 's'])};
  const energy = {name: 'estimated energy', of: totals => totals.joules, show: format.energy,
    unit: largest => charts.unitFor(largest, ['nJ', 'µJ', 'mJ', 'J'], 1e-9)};
  const area = {name: 'estimated area', of: totals => totals.area, show: format.area, unit: plain('mm²')};
  const more = {moreIsBetter: true};
  const relative = {...more, isRelative: true, show: format.factor, unit: plain('× the baseline')};
  const metrics = [
    {name: 'speed', ...relative, of: totals => 1 / totals.time},
    time, energy, area,
    {name: 'speed per estimated mm²', ...relative, of: totals => 1 / totals.time / totals.area},
    {name: 'estimated energy × time', ...relative, moreIsBetter: false, of: totals => totals.joules * totals.time},
    {name: 'estimated power', of: totals => 1e9 * totals.joules / totals.time, show: format.watts, unit: plain('W')},
    {name: 'fp32 rate', ...more, of: totals => totals.operations / totals.time, show: withUnit('GFLOP/s'), unit: plain('GFLOP/s')},
    {name: 'DRAM traffic', ...more, of: totals => totals.dramBytes / totals.time, show: withUnit('GB/s'), unit: plain('GB/s')},
    {name: 'warp instructions', of: totals => totals.instructions, show: format.quantity,
      unit: largest => charts.unitFor(largest, ['', 'thousands', 'millions', 'billions'])},
    {name: 'DRAM bytes of a frame', of: ({frame}) => frame.dram_bytes, show: format.bytes,
      unit: largest => charts.unitFor(largest, ['B', 'kB', 'MB', 'GB'])},
    {name: 'frame rate', ...more, of: ({frame}) => frame.frames_per_s, show: withUnit('frames/s'), unit: plain('frames/s')},
    {name: 'fill rate', ...more, of: ({frame}) => frame.gpixels_per_s, show: withUnit('Gpixel/s'), unit: plain('Gpixel/s')},
    {name: 'triangle rate', ...more, of: ({frame}) => frame.mtriangles_per_s, show: withUnit('Mtriangle/s'), unit: plain('Mtriangle/s')},
    {name: 'overdraw', of: ({frame}) => frame.overdraw, show: format.digits, unit: plain('')},
  ];

  const moved = (design, axis, value) => design.map((old, index) => (index === axis.index ? value : old));

  // By what factor `to` is better than `from`.
  function improvement(subject, metric, from, to) {
    const ratio = subject.value(to, metric) / subject.value(from, metric);
    return metric.moreIsBetter ? ratio : 1 / ratio;
  }

  function stepOf({subject, metric, baseline}, axis, from, to) {
    const [origin, design] = [from, to].map(value => moved(baseline, axis, value));
    const gain = improvement(subject, metric, origin, design) - 1;
    const addedArea = subject.value(design, area) - subject.value(origin, area);
    // Another process shrinks the whole die, which says nothing of what the change costs.
    const isPriced = addedArea > 1e-6 && densities.get(keyOf(design)) === densities.get(keyOf(origin));
    const previous = moved(baseline, axis, axis.order[axis.order.indexOf(to) - 1]);
    const everywhere = designs.filter(peer => peer[axis.index] === from)
      .map(peer => improvement(subject, metric, peer, moved(peer, axis, to))).filter(isKnown);
    return {
      axis, gain, addedArea,
      text: axis.isCumulative ? `+ ${axis.values[to]}` : `${axis.values[from]} → ${axis.values[to]}`,
      gainPerMm2: isPriced && metric !== area ? gain / addedArea : NaN,
      energyChange: subject.value(design, energy) / subject.value(origin, energy) - 1,
      gainOnPrevious: improvement(subject, metric, previous, design) - 1,
      meanGain: geometricMean(everywhere) - 1,
    };
  }

  // Each single change that has a result: from the baseline or, on a cumulative axis, from the value before.
  function stepsFrom(view) {
    return axes.flatMap(axis => {
      if (axis.isCumulative) return axis.order.slice(1).map(to => stepOf(view, axis, to - 1, to));
      const from = view.baseline[axis.index];
      return axis.order.filter(to => to !== from).map(to => stepOf(view, axis, from, to));
    }).filter(step => isKnown(step.gain));
  }

  // Designs compete only on the same work.
  const rivalsOf = baseline =>
    designs.filter(design => axes.every(axis => !axis.isOfScene || design[axis.index] === baseline[axis.index]));

  // Every rival with a time and that cost, cheapest first. One is on the front unless another is as
  // good in both and better in one.
  function tradeOff({subject, baseline}, cost) {
    const all = rivalsOf(baseline).map(design => ({design, time: subject.value(design, time), cost: subject.value(design, cost)}))
      .filter(entry => isKnown(entry.time) && isKnown(entry.cost))
      .sort((a, b) => a.cost - b.cost || a.time - b.time);
    let best = {time: Infinity};
    for (const entry of all) {
      entry.isOnFront = entry.time < best.time || (entry.time === best.time && entry.cost === best.cost);
      if (entry.isOnFront) best = entry;
    }
    return all;
  }

  const varied = axes.filter(axis => axis.values.length > 1);
  return {
    axes, varied, designs, subjects, metrics, time, energy, area, keyOf, moved, pointAt, rivalsOf, stepsFrom, totalsOf, tradeOff,

    // As the page shows it.
    shown: ({subject, metric, baseline}, design) =>
      subject.value(design, metric) / (metric.isRelative ? subject.value(baseline, metric) : 1),

    describe: design => (varied.length > 0 ? varied : axes)
      .map(axis => `${axis.name} = ${axis.values[design[axis.index]]}`).join(', '),

    whyMissing(subject, design) {
      const statuses = subject.programs.map(program => pointAt(program, design)).map(point => (point ? point.status : 'not run'));
      return statuses.find(status => status !== 'ok') || '–';
    },
  };
})();
