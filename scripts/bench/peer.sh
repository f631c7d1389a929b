# shellcheck shell=bash
# Another simulator, behind the command that tests/bench/README.md describes.

# Before anything slow, so that a wrong command costs nothing.
greet_peer() {
  command -v -- "$PEER" >/dev/null || fail "the peer '$PEER' is not a command that can be run"
  if ! PEER_NAME=$("$PEER" name) || [[ -z $PEER_NAME ]]; then
    fail "the peer must answer '$PEER name' with its name; see tests/bench/README.md"
  fi
}

# prepare_peer PROGRAM
prepare_peer() {
  local executable=$BENCH_WORK/peer/$1
  [[ ! -e $executable ]] || return 0
  mkdir -p "$BENCH_WORK/peer"
  if ! "$PEER" prepare "$PWD/tests/bench/$1.cu" "$executable" >&2 || [[ ! -e $executable ]]; then
    fail "the peer could not prepare tests/bench/$1.cu"
  fi
}

# sample_peer CONFIGURATION PROGRAM SIZE: in an empty folder, as simulators leave files about.
sample_peer() (
  cd "$(mktemp --directory "$BENCH_WORK/peer/run.XXXXXX")" || exit
  sample "$PEER" run "$1" "$BENCH_WORK/peer/$2" "$3"
  require_pass "$2" "the peer's $2 $3 on $1"
)

# The machine's speed now, by which a recorded figure is scaled.
calibrate() {
  command -v python3 >/dev/null || return 0
  sample python3 -c "$(jq --raw-output .calibration "$BENCH_BASELINE")" >>"$BENCH_WORK/calibration"
}
