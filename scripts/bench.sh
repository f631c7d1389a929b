# shellcheck shell=bash
# The simulator's own speed. tests/bench/README.md has the method.
BENCH_PLAN=tests/bench/plan.json
BENCH_BASELINE=tests/bench/baseline.json
BENCH_RESULTS=build/bench
BENCH_MEASURED=build/bench/measured.json
BENCH_WORK=$PWD/build/bench/work

source scripts/bench/peer.sh
source scripts/bench/measure.sh

# read_bench_options CALLERS_FOLDER ARGUMENTS...: sets PEER, PEER_RUNS and BENCH_GROUPS.
read_bench_options() {
  local folder=$1 known
  shift
  known=$(jq --raw-output '.groups | keys_unsorted | join(", ")' "$BENCH_PLAN")
  PEER='' PEER_RUNS='' BENCH_GROUPS=()
  while (($# > 0)); do
    [[ $1 =~ ^--(peer|peer-runs|only)$ ]] || fail "bench has no option '$1'; see ./dev help"
    [[ -n ${2:-} ]] || fail "$1 needs a value; see ./dev help"
    case $1 in
      --peer) if [[ $2 == [!/]*/* ]]; then PEER=$folder/$2; else PEER=$2; fi ;;
      --peer-runs)
        [[ $2 =~ ^[1-9][0-9]?$ ]] || fail "--peer-runs takes a number from 1 to 99, not '$2'"
        PEER_RUNS=$2
        ;;
      --only)
        jq --exit-status --arg name "$2" '.groups | has($name)' "$BENCH_PLAN" >/dev/null ||
          fail "there is no group '$2'; the groups are $known"
        BENCH_GROUPS+=("$2")
        ;;
    esac
    shift 2
  done
  [[ -n $PEER || -z $PEER_RUNS ]] || fail "--peer-runs needs --peer"
  : "${PEER_RUNS:=1}"
  [[ -z $PEER ]] || greet_peer
}

# The rows of the chosen groups, one JSON object a line.
chosen_rows() {
  jq --compact-output '$ARGS.positional as $chosen | .groups | to_entries[] | .key as $group
    | select($chosen == [] or ($chosen | index($group))) | {$group} + .value[]' \
    "$BENCH_PLAN" --args "${BENCH_GROUPS[@]}"
}

build_benchmarks() {
  local source systemc
  say "compiling the benchmarks"
  for source in tests/bench/*.cu; do
    "$WARPLOOM" cc -O2 "$source" -o "$BENCH_WORK/$(basename "$source" .cu)"
  done
  "$WARPLOOM" firmware tests/bench/cpu.c -o "$BENCH_WORK/cpu.elf"
  g++ -std=c++20 -O2 -I. -c tests/bench/limits/host_share.cpp -o "$BENCH_WORK/host_share.o"
  g++ -std=c++20 -O2 -I. tests/bench/limits/native.cpp -o "$BENCH_WORK/native"
  read -r -a systemc < <(pkg-config --cflags --libs systemc)
  g++ -std=c++20 -O2 -I. -DSC_CPLUSPLUS=201703L tests/bench/limits/bare_edges.cpp "${systemc[@]}" \
    -o "$BENCH_WORK/bare_edges"
}

# from_measurements JQ_PROGRAM
from_measurements() {
  jq -L scripts/bench --raw-output --slurpfile plan "$BENCH_PLAN" --slurpfile baseline "$BENCH_BASELINE" \
    --from-file "scripts/bench/$1.jq" "$BENCH_MEASURED"
}

run_bench() {
  local row
  rm -rf "$BENCH_WORK"
  mkdir -p "$BENCH_WORK"
  touch "$BENCH_WORK/calibration"
  build_benchmarks
  while read -r -u 3 row; do
    measure_row "$row" >>"$BENCH_WORK/rows"
  done 3< <(chosen_rows)

  jq --slurp --arg peer "${PEER_NAME:-}" --slurpfile calibration "$BENCH_WORK/calibration" \
    '{peer: (if $peer == "" then null else $peer end), $calibration, rows: .}' \
    "$BENCH_WORK/rows" >"$BENCH_MEASURED"
  [[ -z $PEER ]] || from_measurements renew >"$BENCH_RESULTS/baseline.json"
  from_measurements report
  say "every run is in $BENCH_MEASURED"
  [[ -z $PEER ]] || say "to record the peer's figures: cp $BENCH_RESULTS/baseline.json $BENCH_BASELINE"
}
