// The table of all points, and that of the points without a result.
/* global data, el, format, isKnown, stalls, study, sum, ui */
/* exported failuresSection, pointsSection */

const hasFailed = point => point.status !== 'ok' && point.status !== 'pending';

function placeColumns() {
  return [
    {title: 'program', kind: 'words', cell: ({point}) => data.programs[point.program], rank: ({point}) => point.program},
    ...study.axes.map(axis => ({
      title: axis.name,
      cell: ({point}) => axis.values[point.values[axis.index]],
      rank: ({point}) => (axis.isNumeric ? axis.numbers[point.values[axis.index]] : point.values[axis.index]),
    })),
    {title: 'status', cell: ({point}) => point.status, rank: ({point}) => (point.status === 'ok' ? 1 : 0)},
  ];
}

// Always a relative address, whatever the folder is called.
const linkTo = (text, path) => ui.set(el('a', text), {href: `./${path.split('/').map(encodeURIComponent).join('/')}`});
const folderColumn = {title: 'files',
  cell: ({point}) => point.folder !== '' && point.status !== 'pending' && linkTo('folder', `${point.folder}/`)};
const isDrawn = ({totals}) => isKnown(totals.frame.width);

function pointsSection() {
  const rows = data.points.map(point => ({point, totals: study.totalsOf(point)}));
  const figure = (title, field, show) =>
    ({title, kind: 'number', cell: ({totals}) => show(totals[field]), rank: ({totals}) => totals[field]});
  const partsOf = ({totals}) => stalls.parts(totals.slots, sum(Object.values(totals.slots)));
  const causes = stalls.causes.filter(cause => rows.some(({totals}) => totals.slots[cause.name] > 0));
  const columns = [
    ...placeColumns(),
    figure('time', 'time', format.time),
    figure('estimated energy', 'joules', format.energy),
    figure('estimated area', 'area', format.area),
    figure('warp instructions', 'instructions', format.quantity),
    ...(rows.some(({totals}) => isKnown(totals.frame.dram_bytes)) ? [{title: 'DRAM bytes', kind: 'number',
      cell: ({totals}) => format.bytes(totals.frame.dram_bytes), rank: ({totals}) => totals.frame.dram_bytes}] : []),
    ...(causes.length > 0 ? [{title: 'stall stack', kind: 'medium', cell: row => ui.stack(partsOf(row))}] : []),
    folderColumn,
    ...(rows.some(isDrawn) ? [{title: '', cell: row => isDrawn(row) && linkTo('frame', `${row.point.folder}/frame.png`)}] : []),
  ];
  const table = ui.table(columns, rows, (element, row) => { row.element = element; });
  let sortedBy = null;
  columns.forEach((column, index) => {
    if (!column.rank) return;
    const heading = table.tHead.rows[0].cells[index];
    heading.classList.add('clickable');
    heading.addEventListener('click', () => {
      const sign = sortedBy === column ? -1 : 1;
      sortedBy = sign > 0 ? column : null;
      const ranked = rows.filter(row => isKnown(column.rank(row))).sort((a, b) => sign * (column.rank(a) - column.rank(b)));
      table.tBodies[0].prepend(...ranked.map(row => row.element));
    });
  });
  return ui.section('points', 'All points', 'Each program as a whole: the sum of its kernels or frames. Click a heading to sort.',
    stalls.legend(causes), el('div.scroll', table));
}

function failuresSection() {
  const rows = data.points.filter(hasFailed).map(point => ({point}));
  const message = {title: 'message', kind: 'message', cell: ({point}) => point.message};
  return rows.length > 0 && ui.section('failures', 'Points that failed', 'They are left out of every chart.',
    el('div.scroll', ui.table([...placeColumns(), message, folderColumn], rows)));
}
