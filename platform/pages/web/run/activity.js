// Activity over time: three charts on one time axis.
/* global charts, data, el, format, stalls, ui */
/* exported activitySection */

function activityCharts({series: {endNs, means}}) {
  if (endNs.length === 0) return el('p.note', 'No time passed.');
  const unit = charts.unitFor(endNs[endNs.length - 1], ['ns', 'µs', 'ms', 's']);
  const times = [0, ...endNs].map(ns => ns / unit.size);
  // A mean holds from the start of its interval to the next point.
  const line = (name, label, colour, scale = 1) => ({
    label, borderColor: colour, backgroundColor: colour, borderWidth: 1.5, pointRadius: 0, stepped: 'before',
    data: times.map((x, i) => ({x, y: means[name] ? scale * means[name][Math.min(i, endNs.length - 1)] : 0})),
  });
  const chart = (title, suffix, datasets, y, isLast = false) => charts.make(`${title} over time`, {
    type: 'line',
    data: {datasets},
    options: {
      interaction: {mode: 'index', intersect: false},
      scales: {
        x: {type: 'linear', min: 0, max: times[times.length - 1], ticks: {includeBounds: false},
          title: {display: isLast, text: `simulated time, ${unit.name}`}},
        y: charts.axis(title, {min: 0, afterFit: axis => { axis.width = 60; }, ...y}),
      },
      plugins: {tooltip: {filter: item => item.raw.y > 0, callbacks: {
        title: items => (items.length > 0 ? format.time(Math.round(items[0].raw.x * unit.size)) : ''),
        label: item => `${item.dataset.label}: ${format.digits(item.raw.y)}${suffix}`,
      }}},
    },
  }, y.stacked || isLast ? 'div.chart.middling' : 'div.chart.low');

  const slots = stalls.causes.filter(cause => means[cause.name] && cause.name !== 'cycles_idle').map((cause, index) =>
    ({...line(cause.name, cause.label, cause.colour, 100), borderWidth: 0, fill: index === 0 ? 'origin' : '-1'}));
  const traffic = [['dramRead', 'DRAM read'], ['dramWrite', 'DRAM write'], ['linkToDevice', 'link to the GPU'],
    ['linkToHost', 'link to the host'], ['dramCpu', 'the CPU\'s part of DRAM\'s']]
    .map(([name, label], index) => means[name] && line(name, label, charts.colour(index)));
  return [
    chart('issue slots, %', '%', slots, {stacked: true, max: 100}),
    chart('warp slots, %', '%', [line('warps', `resident warps, of ${data.chip.warps} an SM`, '#5c6878', 100)],
      {max: 100, ticks: {stepSize: 50}}),
    chart('GB/s', ' GB/s', traffic.filter(Boolean), {}, true),
  ];
}

function activitySection(stretches) {
  return ui.section('activity', 'Activity over time',
    'Means over the whole chip. Issue slots left blank had no warp to run.',
    charts.switchable('activity-stretch', 'During', stretches.map(stretch => stretch.timeLabel), 0,
      index => activityCharts(stretches[index].of)));
}
