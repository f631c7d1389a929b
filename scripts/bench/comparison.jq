# Our runs against the peer's, or against the recorded baseline.
include "runs";
include "format";

def recorded($baseline; $calibration):
  . as $row
  | first($baseline.rows[]
          | select([.configuration, .program, .size] == [$row.peer, $row.program, $row.size]))
    // error("the baseline lacks \(.program) \(.size) on \(.peer); measure it with --peer")
  | if $calibration and .calibration_seconds then .seconds *= $calibration / .calibration_seconds
    else . end;

def compared($baseline; $calibration):
  (if .peer_runs == [] then recorded($baseline; $calibration)
   else .peer_runs | {seconds: seconds, peak_mib: mib} end) as $theirs
  | (.cases[0].runs | seconds) as $seconds
  | (.host_shares | median | if . then . * $seconds else null end) as $host
  | . + {$theirs, $seconds, $host, mib: (.cases[0].runs | mib), ratio: ($theirs.seconds / $seconds),
         net_ratio: (if $host then ($theirs.seconds - $host) / ($seconds - $host) else null end)};

def against($name; $target): "  \($name): \(times), target \($target)x: \(. >= $target | verdict)";

def summary($targets):
  map(select(.mode == "timed")) as $timed
  | map(select(.mode == "fast")) as $fast
  | ($timed | map(.ratio) | geometric_mean | against("Timed, geometric mean"; $targets.timed_mean)),
    ($timed | map(.ratio) | min | against("Timed, least"; $targets.timed_least)),
    ($fast | map(.ratio) | geometric_mean | against("Fast, geometric mean"; $targets.fast_mean)),
    ($fast | map(.net_ratio) | geometric_mean
     | against("Fast without host code, geometric mean"; $targets.fast_mean_without_host)),
    "  Peak memory below the peer's in every row: \(all(.mib < .theirs.peak_mib) | verdict)";

def comparison($group; $title; $baseline; $targets):
  (.calibration | seconds) as $calibration
  | rows($group) | select(length > 0) | map(compared($baseline; $calibration))
  | (map(["\(.program) \(.size)", .gpu, .mode, (.seconds | fixed(3)),
          (.cases[0].instructions / .seconds / 1e6 | fixed(2)), (.theirs.seconds | fixed(1)),
          (.ratio | times), (.host | fixed(3)), (.net_ratio | times), (.mib, .theirs.peak_mib | fixed(1))])
     | table($title; ["program", "chip", "mode", "seconds", "M instr./s", "peer s", "ratio", "host s",
                      "without", "MiB", "peer MiB"])),
    "", summary($targets);

def provenance($baseline):
  select(any(.rows[]; .peer))
  | (.calibration | seconds) as $here
  | [$baseline.rows[].calibration_seconds] as $recorded
  | if .peer then "The peer, \(.peer), ran side by side."
    else
      "The peer did not run: its figures are the recorded baseline of \($baseline.simulator).",
      if $here and all($recorded[]; .) then
        "Its seconds are scaled by a Python loop, which took \($here | fixed(1)) s here and "
        + "\($recorded | unique | map(fixed(1)) | join(" or ")) s beside the baseline."
      else "Without python3, here or beside the baseline, its seconds are not scaled to this machine."
      end
    end;
