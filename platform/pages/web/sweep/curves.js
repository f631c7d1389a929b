// The metric along each axis, and over each pair of axes.
/* global charts, el, format, isKnown, study, ui */
/* exported curvesSection, heatSection, metricAxis */

function metricAxis(metric, values) {
  const unit = metric.unit(Math.max(0, ...values.filter(isKnown)));
  return {size: unit.size, title: unit.name ? `${metric.name}, ${unit.name}` : metric.name};
}

// At most as many as there are colours, spread evenly, with the first and the last.
function thinned(items) {
  if (items.length <= charts.colours) return items;
  return Array.from({length: charts.colours}, (_, i) => items[Math.round(i * (items.length - 1) / (charts.colours - 1))]);
}

// A line is {label, subject, through}: the design that it varies.
const valuesAlong = (view, axis, lines) => lines.map(line => axis.order.map(value =>
  study.shown({...view, subject: line.subject}, study.moved(line.through, axis, value))));

// `everything` holds the values of all the charts, which share one scale.
function curve(view, axis, lines, everything) {
  const rows = valuesAlong(view, axis, lines);
  const {size, title} = metricAxis(view.metric, everything);
  const numbers = axis.order.map(value => axis.numbers[value]);
  const isWide = numbers[0] > 0 && numbers[numbers.length - 1] >= 16 * numbers[0];
  const along = axis.isNumeric
    ? {type: isWide ? 'logarithmic' : 'linear', min: numbers[0], max: numbers[numbers.length - 1],
      ticks: {callback: String}, afterBuildTicks(scale) { scale.ticks = numbers.map(value => ({value})); }}
    : {type: 'category', grid: {display: false}};
  return el('div', el('h3', axis.name), charts.make(`${view.metric.name} against ${axis.name}`, {
    type: axis.isNumeric ? 'line' : 'bar',
    data: {
      labels: axis.isNumeric ? numbers : axis.values.map(value => charts.shortened(value)),
      datasets: lines.map((line, i) => ({
        label: charts.shortened(line.label), data: rows[i].map(value => (isKnown(value) ? value / size : null)),
        borderColor: charts.colour(i), backgroundColor: charts.colour(i), borderWidth: axis.isNumeric ? 2 : 0,
        pointRadius: numbers.length > 50 ? 1 : 3, maxBarThickness: 56, clip: 8,
      })),
    },
    options: {
      interaction: {mode: 'index', intersect: false},
      scales: {x: charts.axis(axis.name, along), y: charts.axis(title, {beginAtZero: true, suggestedMax: Math.max(...everything) / size})},
      plugins: {
        legend: {display: lines.length > 1},
        tooltip: {callbacks: {
          title: items => (items.length > 0 ? `${axis.name} = ${axis.values[axis.order[items[0].dataIndex]]}` : ''),
          label: item => `${item.dataset.label}: ${view.metric.show(rows[item.datasetIndex][item.dataIndex])}`,
        }},
      },
    },
  }));
}

function curvesSection(view) {
  const {subject, baseline} = view;
  const alone = [{label: subject.label, subject, through: baseline}];
  const longestFirst = (a, b) => (b.value(baseline, study.time) || 0) - (a.value(baseline, study.time) || 0);
  const parts = subject.parts.length > charts.colours
    ? [...subject.parts].sort(longestFirst).slice(0, charts.colours) : subject.parts;
  const byPart = {
    label: `one for each ${subject.programs.length > 1 ? 'program' : 'kernel'}` +
      (parts.length < subject.parts.length ? `: the ${parts.length} longest` : ''),
    lines: () => parts.map(part => ({label: part.shortLabel || part.label, subject: part, through: baseline})),
  };
  const byAxis = other => ({
    label: `one for each ${other.name}` + (other.values.length > charts.colours ? `: ${charts.colours} of them` : ''),
    lines: axis => (axis === other ? alone : thinned(other.order).map(value =>
      ({label: `${other.name} = ${other.values[value]}`, subject, through: study.moved(baseline, other, value)}))),
  });
  const families = [
    ...(parts.length > 0 ? [byPart] : []),
    ...(study.varied.length > 1 ? study.varied.filter(axis => !axis.isAlone).map(byAxis) : []),
    {label: 'just one', lines: () => alone},
  ];
  const draw = ({lines}) => {
    const everything = study.varied.flatMap(axis => valuesAlong(view, axis, lines(axis)).flat()).filter(isKnown);
    return el('div.panels', study.varied.map(axis => curve(view, axis, lines(axis), everything)));
  };
  return ui.section('curves', 'Along each axis',
    (study.varied.length > 1 ? 'Other axes stay at the baseline. ' : '') + 'A gap is a point without a result.',
    charts.switchable('lines', 'Curves', families.map(family => family.label), 0, index => draw(families[index])));
}

const designsOver = ({baseline}, [down, across]) =>
  down.order.map(row => across.order.map(column => study.moved(study.moved(baseline, down, row), across, column)));

function heatMap(view, [down, across], {low, range}) {
  const {subject, metric, baseline} = view;
  const cell = design => {
    const value = study.shown(view, design);
    if (!isKnown(value)) return el('td.hole', study.whyMissing(subject, design));
    const level = range > 0 ? (value - low) / range : 0.5;
    const element = el(study.keyOf(design) === study.keyOf(baseline) ? 'td.baseline' : 'td', metric.show(value));
    element.title = `${study.describe(design)}; an estimated ${format.area(subject.value(design, study.area))}`;
    return ui.styled(element, ui.heat(0.85 * (metric.moreIsBetter ? level : 1 - level)));
  };
  return el('div', el('h3', `${down.name} (down) and ${across.name} (across)`), el('div.scroll', el('table.heat',
    el('thead', el('tr', el('th'), across.order.map(column => el('th', across.values[column])))),
    el('tbody', designsOver(view, [down, across]).map((row, i) =>
      el('tr', el('th', down.values[down.order[i]]), row.map(cell)))))));
}

function heatSection(view) {
  const pairs = study.varied.flatMap((a, i) => study.varied.slice(i + 1).filter(b => !a.isAlone || !b.isAlone).map(b =>
    (b.values.length > Math.max(a.values.length, 8) ? [b, a] : [a, b])));
  const known = pairs.flatMap(pair => designsOver(view, pair).flat()).map(design => study.shown(view, design)).filter(isKnown);
  const scale = {low: Math.min(...known), range: Math.max(...known) - Math.min(...known)};
  return pairs.length > 0 && ui.section('heat', 'Pairs of axes',
    `Darker is ${view.metric.moreIsBetter ? 'more' : 'less'} ${view.metric.name}. The baseline has a frame` +
    (study.varied.length > 2 ? ', and other axes stay at it.' : '.'),
    el('div.panels', pairs.map(pair => heatMap(view, pair, scale))));
}
