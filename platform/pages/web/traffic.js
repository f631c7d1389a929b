// The kinds of a frame's DRAM traffic.
/* global data */
/* exported trafficKinds */

const trafficKinds = (() => {
  const colours = {vertex: '#3a9a72', bin: '#e9b949', texture: '#8064b5', depth: '#c2483b', colour: '#2563a8', cpu: '#4a5564'};
  return data.trafficKinds.map(kind => ({...kind, colour: colours[kind.name] || '#b4bdc9'}));
})();
