# How far the regular programs are from what the host could do at best.
include "runs";
include "format";

def limits:
  rows("regular")
  | map(.cases[0] as $case
        | ($case.runs | seconds) as $seconds
        | (.native_seconds | median) as $native
        | (.edge_ns | median) as $ns
        | ["\(.program) \(.size)", .gpu, .mode, ($native * 1e3 | fixed(3)), ($seconds / $native | times)]
          + if $ns then
              [($case.wake_ups, $case.edges | fixed(0)), ($ns | fixed(1)),
               "\($case.edges * $ns / 1e7 / $seconds | round)%"]
            else ["-", "-", "-", "-"] end)
  | table("Limits: the kernel as host code, and SystemC's bare events";
          ["program", "chip", "mode", "native ms", "slower", "wake-ups", "edges", "bare ns", "share"]);
