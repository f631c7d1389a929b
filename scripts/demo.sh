# shellcheck shell=bash

run_demo() {
  local statistics=build/demo.json
  say "running: $WARPLOOM run --gpu g80 --stats $statistics examples/matmul.cu"
  "$WARPLOOM" run --gpu g80 --stats "$statistics" examples/matmul.cu
  echo
  jq --raw-output --from-file scripts/demo.jq "$statistics" | fmt --width=100
}
