# shellcheck shell=bash

# project_files FIND_TESTS: the matching files, each ended by a zero byte.
project_files() {
  find . -mindepth 1 \( -path './.*' -o -path './build*' \) -prune -o -type f \( "$@" \) -printf '%P\0'
}

check_format() {
  project_files -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' |
    xargs -0 -n 32 -P "$JOBS" clang-format-19 --dry-run --Werror
}

check_shell() {
  project_files -name '*.sh' -o -name '*.bash' | xargs -0 shellcheck --external-sources dev .ci/run
}

# A Node.js that is not Debian's does not know where Debian keeps its modules.
check_pages() {
  project_files -name '*.js' | NODE_PATH=/usr/share/nodejs xargs -0 eslint --format unix
}

check_layers() {
  scripts/layers.sh .
}

# The build's compile commands do not list what is compiled for the board alone.
check_board_tidy() {
  local picolibc=/usr/lib/picolibc/riscv64-unknown-elf/include
  find firmware/board firmware/programs -name '*.c' -print0 |
    xargs -0 -P "$JOBS" -I FILE clang-tidy-22 --quiet FILE -- --target=riscv32-unknown-elf \
      -march=rv32imac -nostdlibinc -isystem "$picolibc" -I. -fno-caret-diagnostics
}

check_warnings_and_tidy() {
  build_everything -DWARPLOOM_WERROR=ON && scripts/tidy.sh "$JOBS"
}

# Runs every check, the quick ones first, so that one pass shows all there is to mend.
run_lint() {
  local check failed=()
  for check in format shell pages layers rtl board_tidy warnings_and_tidy; do
    say "checking ${check//_/ }"
    "check_$check" || failed+=("$check")
  done
  ((${#failed[@]} == 0)) || fail "lint failed: ${failed[*]}"
  say "lint passed"
}
