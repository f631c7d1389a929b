// The sentence with which the page opens. It is about time, whatever metric the charts show.
/* global data, format, isKnown, study */
/* exported findingOf */

function bestBuy(view) {
  const steps = study.stepsFrom({...view, metric: study.time});
  const buys = steps.filter(step => isKnown(step.gainPerMm2));
  if (buys.length === 0 || steps.length === 1) return '';
  const best = buys.reduce((most, step) => (step.gainPerMm2 > most.gainPerMm2 ? step : most));
  if (best.gain < 0.005) return ' From the baseline, no single change that adds area gains half a per cent.';
  return ` Area is best spent on ${best.axis.name}: ${best.text} gives ${format.change(best.gain)} speed ` +
    `for an estimated ${format.area(best.addedArea)}.`;
}

function findingOf(view) {
  const {subject, baseline} = view;
  const timeOf = design => subject.value(design, study.time);
  const areaOf = design => subject.value(design, study.area);
  const timed = study.rivalsOf(baseline).filter(design => isKnown(timeOf(design)));
  if (!data.points.some(point => point.status === 'ok')) return 'No point of this sweep has a result.';
  if (timed.length === 0) {
    return data.points.some(point => point.mode === 'timed')
      ? `No design has a time for ${subject.label}.`
      : `No design has a time for ${subject.label}: fast mode models none.`;
  }
  // Of equally fast designs, the smallest.
  const best = timed.reduce((a, b) => ((timeOf(b) - timeOf(a) || areaOf(b) - areaOf(a)) < 0 ? b : a));
  const time = format.time(timeOf(best));
  if (timed.length === 1) return `${subject.label} takes ${time}${study.axes.length > 0 ? ` with ${study.describe(best)}` : ''}.`;
  if (timed.every(design => timeOf(design) === timeOf(best))) {
    return `${subject.label} takes ${time} on all ${timed.length} designs: nothing that was varied matters to it.`;
  }
  const scene = study.varied.some(axis => axis.isOfScene) ? ', with the baseline\'s scene,' : '';
  const opening = `The fastest of ${timed.length} designs for ${subject.label}${scene} has ${study.describe(best)}`;
  if (!isKnown(timeOf(baseline))) return `${opening}, and takes ${time}. The baseline has no time.`;
  if (study.keyOf(best) === study.keyOf(baseline)) return `${opening}: the baseline itself, which takes ${time}.`;
  return `${opening}: ${format.factor(timeOf(baseline) / timeOf(best))} the baseline's speed, for ` +
    `${format.factor(areaOf(best) / areaOf(baseline))} its estimated area.${bestBuy(view)}`;
}
