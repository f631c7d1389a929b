cmake_minimum_required(VERSION 3.25)
project(Warploom VERSION 0.1.0 LANGUAGES C CXX)

option(WARPLOOM_TESTS "Build the tests" ON)
option(WARPLOOM_WERROR "Treat compiler warnings as errors" OFF)
option(WARPLOOM_SANITIZE "Build with ASan and UBSan, and build the fuzzer; needs clang 19" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Firmware.cmake)

add_subdirectory(io)
add_subdirectory(firmware)
add_subdirectory(tlm)
add_subdirectory(rtl)
add_subdirectory(traces)
add_subdirectory(toolchain)
add_subdirectory(platform)
add_subdirectory(firmware/programs firmware-parts/programs)  # built by the command line
include(cmake/Install.cmake)
include(cmake/Package.cmake)

if(WARPLOOM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
