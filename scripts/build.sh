# shellcheck shell=bash

# configure [CMAKE_ARGUMENTS]: in build/, or the folder that BUILD names.
# With Debian 12's compiler warnings are always errors, so that every command uses the same objects
# and lint compiles nothing twice. Another compiler's new warnings must not stop a user's build.
configure() {
  local werror=OFF log
  if is_debian_12; then werror=ON; fi
  log=$(cmake -S . -B "$BUILD" -G Ninja -DWARPLOOM_WERROR=$werror "$@" 2>&1) || {
    printf '%s\n' "$log" >&2
    say "error: cmake could not configure $BUILD/"
    return 1
  }
}

# build_product [MORE_TARGETS]
build_product() {
  # A new build folder starts without the tests, whose packages may be missing.
  if [[ -f build/build.ninja ]]; then configure; else configure -DWARPLOOM_TESTS=OFF; fi
  cmake --build build --parallel "$JOBS" --target warploom "$@" >&2
}

# build_everything [CMAKE_ARGUMENTS]
build_everything() {
  configure -DWARPLOOM_TESTS=ON "$@" && cmake --build build --parallel "$JOBS" >&2
}

# After build_product.
make_package() {
  cpack --config build/CPackConfig.cmake -B build/package >&2
  say "to install it: sudo apt install ./$(echo build/package/*.deb)"
}
