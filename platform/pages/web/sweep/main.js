// The page of a sweep.
/* global charts, curvesSection, data, el, failuresSection, findingOf, format, frameSections, frontSection, heatSection,
   isKnown, pointsSection, sensitivitySection, study, ui */

const hasValues = (subject, metric) => study.designs.filter(design => isKnown(subject.value(design, metric)));
const metrics = study.metrics.filter(metric => study.subjects.some(subject => hasValues(subject, metric).length > 0));
const view = {metric: metrics[0] || study.time};
view.subject = study.subjects.find(subject => hasValues(subject, view.metric).length > 0) || study.subjects[0];
const chosenPart = el('div.sections');

function showView() {
  ui.byId('headline').textContent = findingOf(view);
  const known = hasValues(view.subject, view.metric).length;
  const hasBaseline = isKnown(view.subject.value(view.baseline, view.metric));
  const canCompare = study.varied.length > 0 && known > 0 && (hasBaseline || !view.metric.isRelative);
  charts.replace(chosenPart,
    study.varied.length > 0 && metrics.length > 0 && !hasBaseline &&
      el('p.notice', `The baseline has no ${view.metric.name} for ${view.subject.label}. Choose another above.`),
    canCompare && [curvesSection(view), ...frameSections(view), study.varied.length > 1 && heatSection(view), sensitivitySection(view)],
    study.tradeOff(view, study.area).length > 1 && frontSection(view));
}

function showControls() {
  const choice = (id, label, options, chosen, take) => ui.select(id, label, options, chosen, index => {
    take(index);
    showView();
  });
  ui.byId('controls').append(
    choice('subject', 'Measure', study.subjects.map(subject => subject.label), study.subjects.indexOf(view.subject),
      index => { view.subject = study.subjects[index]; }),
    choice('metric', 'by', metrics.map(metric => metric.name), 0, index => { view.metric = metrics[index]; }),
    ...study.varied.map((axis, position) =>
      choice(`baseline-${axis.index}`, position === 0 ? `from the baseline ${axis.name}` : axis.name, axis.values,
        view.baseline[axis.index], index => { view.baseline = study.moved(view.baseline, axis, index); })));
}

function showCounts() {
  const withStatus = test => data.points.filter(point => test(point.status)).length;
  const pending = withStatus(status => status === 'pending');
  const failed = data.points.length - pending - withStatus(status => status === 'ok');
  ui.byId('subtitle').textContent = [format.counted(data.programs.length, 'program'),
    format.counted(study.designs.length, 'design'), format.counted(data.points.length, 'point')].join(', ');
  if (pending > 0) ui.notice(`Partial: ${pending} of ${data.points.length} points did not run yet.`);
  if (failed > 0) {
    ui.notice([`${failed} of ${data.points.length} points failed. `, ui.set(el('a', 'See why.'), {href: '#failures'})]);
  }
  if (data.points.some(point => point.mode === 'mixed')) ui.notice('Times and energies are those of the timed launches alone.');
}

showCounts();
ui.byId('sections').append(chosenPart, ...[pointsSection(), failuresSection()].filter(Boolean));
if (view.subject) {
  view.baseline = hasValues(view.subject, view.metric)[0] || study.axes.map(() => 0);
  if (metrics.length > 0) showControls();
  showView();
} else {
  ui.byId('headline').textContent = 'This sweep has no programs.';
}
