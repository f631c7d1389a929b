# The targets that need no peer.
include "runs";
include "format";

def growth($target):
  rows("growth")
  | map(. as $row
        | .cases as [$small, $large]
        | ($large.instructions / $small.instructions) as $work
        | (($large.runs | seconds) / ($small.runs | seconds)) as $time
        | (($large.runs | mib) - ($small.runs | mib)) as $memory
        | (.size | map(pow(.; $row.dimensions // 1)) | (.[1] - .[0]) * $row.element_bytes / 1048576) as $data
        | ["\(.program) \($small.size) to \($large.size)", .gpu, .mode, (.cases[].runs | seconds | fixed(3)),
           ($work, $time | fixed(1) + "x"), ($time <= $work * $target.time_over_work | verdict),
           ($data, $memory | fixed(1)), ($memory <= $data + $target.slack_mib | verdict)])
  | table("Ten times the work: at most \($target.time_over_work * 10)x the time for 10x, and memory grows by the data, "
          + "within \($target.slack_mib) MiB";
          ["program", "chip", "mode", "small s", "large s", "work", "time", "target", "data +MiB",
           "peak +MiB", "target"]);

def launches($target):
  rows("launches") | select(length > 0)
  | "", "Launches, timed",
    (.[] | select(.size == null) | (.cases[0].runs | seconds * 1e3) as $ms
     | "  Start-up and an empty kernel on \(.gpu): \($ms | fixed(0)) ms, "
       + "target under \($target.start_up_ms): \($ms < $target.start_up_ms | verdict)"),
    (.[] | select(.size) | .cases as [$few, $many]
     | ($many.runs | seconds * 1e3 / $many.size) as $ms
     | (($many.runs | mib) - ($few.runs | mib)) as $grown
     | "  Each of \($many.size) tiny launches on \(.gpu): \($ms | fixed(3)) ms, "
       + "target under \($target.each_ms): \($ms < $target.each_ms | verdict)",
       "  Their peak memory: \($many.runs | mib | fixed(1)) MiB, and \($few.runs | mib | fixed(1)) for \($few.size), "
       + "target within \($target.slack_mib): \($grown <= $target.slack_mib | verdict)");

def frames($limits):
  rows("frames")
  | map(.cases[0] as $case | ($case.runs | seconds) as $seconds
        | [.program, .gpu, .mode, ($seconds | fixed(3)), ($case.instructions / $seconds / 1e6 | fixed(2)),
           ($case.runs | mib | fixed(1)), "\($limits[.mode])", ($seconds < $limits[.mode] | verdict)])
  | table("Rendered frames"; ["scene", "chip", "mode", "seconds", "M instr./s", "MiB", "under s", "target"]);

def rates($least):
  rows("rates")
  | map(.cases[0] as $case | ($case.runs | seconds) as $seconds
        | ($case.instructions / $seconds) as $rate
        | ["\(.program) \(.size // "")", .mode, ($seconds | fixed(3)), ($case.runs | mib | fixed(1)),
           ($rate, $least[.mode] | fixed(0)), ($rate >= $least[.mode] | verdict)])
  | table("Warp instructions with --sp rtl on every SM, and the instructions of the board's CPU";
          ["program", "mode", "seconds", "MiB", "instr./s", "at least", "target"]);

def scale($target):
  rows("scale")
  | map(.cases[1].runs as $largest
        | (.cases | map((.runs | seconds) / .instructions * 1e9)) as $ns
        | ["\(.program) \(.size)", (.cases[].runs | seconds | fixed(3)), ($largest | mib | fixed(1))]
          + if .small then
              ["-", "-", "-", ($largest | seconds < $target.small_seconds and mib < $target.small_mib | verdict)]
            else
              [($ns[] | fixed(1)), ($ns[1] / $ns[0] | fixed(2), (. <= $target.ratio | verdict))]
            end)
  | table("h100, timed: the small kernel under \($target.small_seconds) s and \($target.small_mib) MiB, "
          + "and an instruction within \($target.ratio)x g80's time";
          ["program", "g80 s", "h100 s", "h100 MiB", "g80 ns/i", "h100 ns/i", "ratio", "target"]);
