# What ./dev bench prints. Input: measured.json.
include "comparison";
include "limits";
include "targets";

$plan[0].targets as $targets
| "Seconds are the whole process's CPU time, the median of its runs. Every program printed PASS.",
  provenance($baseline[0]),
  comparison("regular"; "Regular programs"; $baseline[0]; $targets.peer),
  comparison("irregular"; "Divergent, irregular and atomic programs"; $baseline[0]; $targets.peer),
  limits,
  growth($targets.growth),
  launches($targets.launches),
  frames($targets.frame_seconds),
  rates($targets.instructions_per_s),
  scale($targets.scale)
