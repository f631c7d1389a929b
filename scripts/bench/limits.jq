# How far the regular programs are from what the host could do at best.
include "runs";
include "format";

def limits($modules):
  rows("regular")
  | map((.cases[0].runs | seconds) as $seconds
        | (.native_seconds | median) as $native
        | .cases[0].wake_ups as $count
        | [$modules[] as $n | [.bare_wake_ups[] | select(.modules == $n).ns] | median] as $costs
        | ["\(.program) \(.size)", .gpu, .mode, ($native * 1e3 | fixed(3)), ($seconds / $native | times),
           (if .mode == "timed" then $count else null end | fixed(0))]
          + [$costs[] | fixed(1), (if . and $count then "\($count * . / 1e7 / $seconds | round)%" else "-" end)])
  | table("Limits: the kernel as host code, and SystemC's bare wake-ups among so many modules";
          ["program", "chip", "mode", "native ms", "slower", "wake-ups"]
          + [$modules[] | "ns among \(.)", "share"]);
