// The page of a run.
/* global activitySection, charts, chipSection, codeSection, costSection, countersSection, data, frameOverviewSection,
   funnelSection, imageSection, isKnown, occupancySection, overdrawSection, overviewSection, partitionsSection, rooflineSection,
   stagesSection, stallSection, stalls, trafficSection, ui */

const wholeRun = data.whole ? [{label: 'the whole run', timeLabel: 'the whole run, with copies', of: data.whole}] : [];

const entries = [...data.frames, ...data.kernels];

function sectionsOfFrame(frame) {
  const first = [frameOverviewSection(frame), imageSection(frame), overdrawSection(frame)];
  if (!isKnown(frame.timeNs)) {
    return [...first, funnelSection(frame), ui.half(costSection(null)), codeSection(frame), countersSection(frame)];
  }
  const own = {label: 'this frame', timeLabel: frame.frames > 1 ? 'the longest of these frames' : 'this frame', of: frame};
  return [...first, stagesSection(frame), trafficSection(frame), funnelSection(frame), stallSection(frame),
    chipSection([own, ...wholeRun]), activitySection([own, ...wholeRun]), codeSection(frame), costSection(own), countersSection(frame)];
}

function sectionsOfKernel(kernel) {
  const overview = overviewSection(kernel, index => showEntry(data.frames.length + index));
  if (!isKnown(kernel.timeNs)) {
    return [overview, ui.half(costSection(null)), occupancySection(kernel), codeSection(kernel), countersSection(kernel)];
  }
  const own = {label: 'this kernel', timeLabel: kernel.launches > 1 ? 'this kernel\'s longest launch' : 'this kernel', of: kernel};
  return [overview, chipSection([own, ...wholeRun]), rooflineSection(kernel), stallSection(kernel), occupancySection(kernel),
    partitionsSection(kernel), activitySection([own, ...wholeRun]), codeSection(kernel), costSection(own),
    countersSection(kernel)];
}

function showEntry(index) {
  const entry = entries[index];
  ui.byId('kernel').selectedIndex = index;
  ui.byId('headline').textContent = entry.sentence;
  charts.replace(ui.byId('sections'), entry.frames ? sectionsOfFrame(entry) : sectionsOfKernel(entry));
}

ui.byId('subtitle').textContent = data.subtitle;
data.notices.forEach(ui.notice);
if (data.frames.length > 0) stalls.causes.find(cause => cause.name === 'cycles_idle').label = 'no warp to run';
if (entries.length > 0) {
  const names = entries.map(entry => entry.name + (isKnown(entry.timeNs) ? '' : ' (fast mode)'));
  const label = data.frames.length === 0 ? 'Kernel' : data.kernels.length === 0 ? 'Frame' : 'Frame or kernel';
  ui.byId('controls').append(ui.select('kernel', label, names, 0, showEntry));
  showEntry(0);
} else {
  charts.replace(ui.byId('sections'), data.whole && [chipSection(wholeRun), activitySection(wholeRun)], costSection(wholeRun[0]));
}
