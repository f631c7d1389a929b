# shellcheck shell=bash
# Sanitizers, fuzzing and random chips. docs/robustness.md has the method.
SANITIZED=build/sanitized
FUZZ_TARGETS=(ptx fat_binary spirv kernel_image elf packets gdb)

# build_sanitized TARGET: also sets the environment in which to run it.
build_sanitized() {
  BUILD=$SANITIZED configure -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
    -DWARPLOOM_SANITIZE=ON
  # SystemC's threads have stacks of their own, and the model lives until exit.
  export ASAN_OPTIONS=detect_stack_use_after_return=0:detect_leaks=0:verify_asan_link_order=0:allocator_may_return_null=1
  export UBSAN_OPTIONS=print_stacktrace=1
  cmake --build "$SANITIZED" --parallel "$JOBS" --target thread_stacks "$1" >&2
  export LD_PRELOAD=$PWD/$SANITIZED/tests/libthread_stacks.so
}

# run_sanitized_tests [CTEST_ARGUMENTS]
run_sanitized_tests() {
  build_sanitized all
  ctest --test-dir "$SANITIZED" --parallel "$JOBS" --output-on-failure --no-tests=error "$@"
}

# fuzz_one TARGET SECONDS
fuzz_one() {
  local folder=build/fuzz/$1
  mkdir -p "$folder/corpus"
  if WARPLOOM_FUZZ=$1 WARPLOOM_FUZZ_CORPUS=$folder/corpus "$SANITIZED/tests/bin/fuzzer" \
    -max_total_time="$2" -timeout=30 -max_len=8192 -close_fd_mask=2 -artifact_prefix="$folder/" \
    "$folder/corpus" >"$folder/log" 2>&1; then
    say "$1: no finding; $(tail -n 1 "$folder/log")"
  else
    say "$1: FAILED; see $folder/log. $(grep --only-matching 'Test unit written.*' "$folder/log")"
    return 1
  fi
}

# run_fuzzers [--seconds N] [TARGET...]
run_fuzzers() {
  local seconds=600 target
  if [[ ${1:-} == --seconds ]]; then
    [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || fail "--seconds takes a number from 1 up"
    seconds=$2
    shift 2
  fi
  (($# > 0)) || set -- "${FUZZ_TARGETS[@]}"
  for target in "$@"; do
    [[ " ${FUZZ_TARGETS[*]} " == *" $target "* ]] ||
      fail "there is no target '$target'; the targets are ${FUZZ_TARGETS[*]}"
  done
  build_sanitized fuzzer
  export SANITIZED
  export -f fuzz_one say
  printf '%s\n' "$@" | xargs -P "$JOBS" -I TARGET bash -c "fuzz_one TARGET $seconds" ||
    fail "the fuzzer found something"
}

# run_random_chips [COUNT [FIRST_SEED]]
run_random_chips() {
  [[ ${1:-1} =~ ^[1-9][0-9]*$ && ${2:-0} =~ ^[0-9]+$ && $# -le 2 ]] ||
    fail "verify-chips takes a count, and perhaps the first seed"
  configure -DWARPLOOM_TESTS=ON
  cmake --build build --parallel "$JOBS" --target configurations_test >&2
  seq 0 $((JOBS - 1)) |
    WARPLOOM_CHIPS=${1:-1000} WARPLOOM_FIRST_CHIP=${2:-0} GTEST_TOTAL_SHARDS=$JOBS \
      xargs -P "$JOBS" -I {} env GTEST_SHARD_INDEX={} build/tests/bin/configurations_test \
      --gtest_brief=1 || fail "a chip went wrong"
}
