# shellcheck shell=bash disable=SC2034  # the other parts of ./dev use these variables
WARPLOOM=build/bin/warploom
JOBS=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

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
