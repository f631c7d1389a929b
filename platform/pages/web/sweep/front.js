// The Pareto fronts of time against estimated area and energy.
/* global charts, el, metricAxis, study, ui */
/* exported frontSection */

function frontPanel(view, cost, id) {
  const {baseline} = view;
  const entries = study.tradeOff(view, cost);
  const x = metricAxis(cost, entries.map(entry => entry.cost));
  const y = metricAxis(study.time, entries.map(entry => entry.time));
  const dataset = (label, some, colour, style) => ({
    label, borderColor: colour, backgroundColor: colour, ...style,
    data: some.map(entry => ({entry, x: entry.cost / x.size, y: entry.time / y.size})),
  });
  const isBaseline = entry => study.keyOf(entry.design) === study.keyOf(baseline);
  const front = entries.filter(entry => entry.isOnFront);
  const chart = charts.make(`Time against ${cost.name}`, {
    type: 'scatter',
    data: {datasets: [
      dataset('baseline', entries.filter(isBaseline), charts.colour(1), {pointRadius: 9, backgroundColor: 'transparent', borderWidth: 2}),
      dataset('front', front, charts.colour(0), {pointRadius: 4, showLine: true, stepped: 'before', borderWidth: 1.5}),
      dataset('beaten', entries.filter(entry => !entry.isOnFront), '#b4bdc9', {pointRadius: entries.length > 200 ? 2 : 3.5}),
    ].filter(some => some.data.length > 0)},
    options: {
      scales: {x: charts.axis(x.title, {grace: '4%'}), y: charts.axis(y.title, {grace: '4%'})},
      plugins: {tooltip: {callbacks: {label: ({raw: {entry}}) =>
        `${study.describe(entry.design)}: ${study.time.show(entry.time)}, ${cost.show(entry.cost)}`}}},
    },
  });
  const table = ui.table([
    ...study.varied.map(axis => ({title: axis.name, cell: entry => axis.values[entry.design[axis.index]]})),
    {title: 'time', kind: 'number', cell: entry => study.time.show(entry.time)},
    {title: cost.name, kind: 'number', cell: entry => cost.show(entry.cost)},
  ], front, (row, entry) => row.classList.toggle('chosen', isBaseline(entry)));
  return ui.set(el('div', el('h3', `Time against ${cost.name}`), chart, el('div.scroll.short', table)), {id});
}

function frontSection(view) {
  return ui.section('front', 'Pareto fronts',
    'A design is on a front, and in the table under it, unless another is as fast and as cheap, and better in one.',
    el('div.panels', frontPanel(view, study.area, 'area-front'), frontPanel(view, study.energy, 'energy-front')));
}
