# shellcheck shell=bash disable=SC2034  # the other parts of ./dev use these variables
BUILD=build
WARPLOOM=build/bin/warploom
JOBS=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# CMake's tools and GCC do not know NO_COLOR.
if [[ -n ${NO_COLOR:-} ]]; then export CLICOLOR=0 GCC_COLORS='' GTEST_COLOR=no; fi

say() {
  printf 'dev: %s\n' "$*" >&2
}

fail() {
  say "error: $*"
  exit 1
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}
