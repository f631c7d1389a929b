# The baseline with the rows that the peer has just run. Input: measured.json.
include "runs";

def rounded($scale): if . then . * $scale | round / $scale else . end;
def key: [.configuration, .program, .size];

$baseline[0] as $old
| (.calibration | seconds | rounded(100)) as $calibration_seconds
| [.rows[] | select(.peer)
   | {configuration: .peer, program, size, seconds: (.peer_runs | seconds | rounded(100)),
      peak_mib: (.peer_runs | mib | rounded(10)), runs: (.peer_runs | length), $calibration_seconds}] as $new
| ([$plan[0].groups[][] | [.peer, .program, .size]] - ($new | map(key))) as $unmeasured
| (if .peer == $old.simulator then $old.rows | map(select(key | IN($unmeasured[]))) else [] end) as $kept
| "{",
  "  \"simulator\": \(.peer | tojson),",
  "  \"calibration\": \($old.calibration | tojson),",
  "  \"rows\": [",
  ($kept + $new | map("    \(tojson)") | join(",\n")),
  "  ]",
  "}"
