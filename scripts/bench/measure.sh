# shellcheck shell=bash
# One row of the plan. It has a case for each of its sizes and chips, and these take turns with each
# other and with the peer, since a machine's speed drifts.
BENCH_LOG=$BENCH_WORK/log
ROW=$BENCH_WORK/row
compared_rows=0

fail_with_log() {
  tail -n 20 "$BENCH_LOG" >&2
  fail "$*; its whole output is in $BENCH_LOG"
}

# require_pass PROGRAM DESCRIPTION
require_pass() {
  grep -q "^$1 PASS" "$BENCH_LOG" || fail_with_log "$2 did not print '$1 PASS'"
}

# sample COMMAND...: prints its CPU seconds and peak memory as JSON. GNU time knows the memory, but
# only the shell counts milliseconds.
sample() {
  local LC_ALL=C TIMEFORMAT='"user": %3U, "system": %3S' seconds
  seconds=$({ time /usr/bin/time --format %M --output "$BENCH_WORK/peak" "$@" \
    </dev/null >"$BENCH_LOG" 2>&1; } 2>&1) || fail_with_log "'$*' failed"
  echo "{$seconds, \"peak_kib\": $(<"$BENCH_WORK/peak")}"
}

# sample_case 'PROGRAM MODE GPU [SIZE]' [OPTIONS...]: the mode rtl is timed, with --sp rtl.
sample_case() {
  local program mode gpu size
  read -r program mode gpu size <<<"$1"
  local options=(--gpu "$gpu" "${@:2}")
  case $mode in
    rtl) options+=(--sp rtl) ;;
    timed | fast) options+=(--mode "$mode") ;;
  esac
  if [[ -f examples/scenes/$program.toml ]]; then
    sample "$WARPLOOM" render "${options[@]}" "examples/scenes/$program.toml" -o "$BENCH_WORK/frame.png"
    return
  elif [[ $mode == boot ]]; then
    sample "$WARPLOOM" boot "${options[@]}" "$BENCH_WORK/$program.elf"
  else
    sample "$WARPLOOM" run "${options[@]}" "$BENCH_WORK/$program" ${size:+"$size"}
  fi
  require_pass "$program" "$1"
}

# count_case CASE: a run apart, since writing statistics takes time. It also warms the caches.
count_case() {
  sample_case "$1" --stats "$BENCH_WORK/stats.json" >/dev/null
  jq --arg cpu "$(sed -n 's/^cpu PASS //p' "$BENCH_LOG")" '{
      instructions: (if $cpu == "" then .total.warp_instructions else $cpu | tonumber end),
      wake_ups: .host.wake_ups, edges: .host.clock_edges}' "$BENCH_WORK/stats.json"
}

# sample_host_share CASE: the part of a run's time that is the program's own code. Every CUDA call
# of the program is wrapped, so one that host_share.cpp lacks fails to link.
sample_host_share() {
  local program mode gpu size calls
  read -r program mode gpu size <<<"$1"
  local executable=$BENCH_WORK/$program-clocked
  if [[ ! -e $executable ]]; then
    calls=$(nm --dynamic --undefined-only "$BENCH_WORK/$program" |
      sed -n 's/^ *U \(cuda[[:alnum:]]*\).*/,--wrap=\1/p' | tr -d '\n')
    "$WARPLOOM" cc -O2 "tests/bench/$program.cu" "$BENCH_WORK/host_share.o" \
      -Xlinker "--wrap=main$calls" -o "$executable"
  fi
  sample "$WARPLOOM" run --gpu "$gpu" --mode "$mode" "$executable" "$size" >"$BENCH_WORK/clocked"
  require_pass "$program" "$1"
  jq --argjson host "$(sed -n 's/^host seconds //p' "$BENCH_LOG")" '$host / (.user + .system)' \
    "$BENCH_WORK/clocked"
}

# take_turns CONFIGURATION ROUNDS CASES...
take_turns() {
  local configuration=$1 rounds=$2 cases=("${@:3}") round index
  for ((round = 0; round < rounds; round++)); do
    for index in "${!cases[@]}"; do
      sample_case "${cases[index]}" | jq --argjson index "$index" '{$index} + .' >>"$ROW/runs"
    done
    if [[ $configuration == functional ]]; then sample_host_share "${cases[0]}" >>"$ROW/host_shares"; fi
  done
}

# measure_limits PROGRAM SIZE MODE
measure_limits() {
  for _ in 1 2 3 4 5; do
    "$BENCH_WORK/native" "$1" "$2" >>"$ROW/native_seconds"
    [[ $3 == timed ]] || continue
    SC_COPYRIGHT_MESSAGE=DISABLE "$BENCH_WORK/bare_edges" >>"$ROW/edge_ns"
  done
}

# measure_row ROW: prints the row with its measurements.
measure_row() {
  local row=$1 cases each group configuration rounds program mode size run
  mapfile -t cases < <(jq -L scripts/bench --raw-output \
    'include "runs"; . as $row | cases[] | "\($row.program) \($row.mode) \(.gpu) \(.size // "")"' <<<"$row")
  read -r group rounds configuration < <(jq --raw-output '"\(.group) \(.rounds // 5) \(.peer // "")"' <<<"$row")
  read -r program mode _ size <<<"${cases[0]}"
  rm -rf "$ROW"
  mkdir "$ROW"
  touch "$ROW"/{peer_runs,host_shares,native_seconds,edge_ns}

  for each in "${cases[@]}"; do
    say "$group: $each"
    count_case "$each" >>"$ROW/counts"
  done
  take_turns "$configuration" "$rounds" "${cases[@]}"
  [[ $group != regular ]] || measure_limits "$program" "$size" "$mode"
  if [[ -n $PEER && -n $configuration ]]; then
    prepare_peer "$program"
    for ((run = 1; run <= PEER_RUNS; run++)); do
      say "$group: the peer on $configuration, run $run of $PEER_RUNS"
      sample_peer "$configuration" "$program" "$size" >>"$ROW/peer_runs"
      take_turns "$configuration" "$rounds" "${cases[@]}"
    done
  fi
  if [[ -n $configuration ]] && ((compared_rows++ % 3 == 1)); then calibrate; fi

  jq -L scripts/bench --compact-output --slurpfile runs "$ROW/runs" --slurpfile counts "$ROW/counts" \
    --slurpfile peer_runs "$ROW/peer_runs" --slurpfile host_shares "$ROW/host_shares" \
    --slurpfile native_seconds "$ROW/native_seconds" --slurpfile edge_ns "$ROW/edge_ns" \
    'include "runs"; . + {$peer_runs, $host_shares, $native_seconds, $edge_ns, cases: [
       cases | to_entries[] | .key as $index
       | .value + $counts[$index] + {runs: [$runs[] | select(.index == $index) | del(.index)]}]}' <<<"$row"
}
