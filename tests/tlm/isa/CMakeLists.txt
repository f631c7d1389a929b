pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr>=4.2)

warploom_test(isa
  SOURCES encoding_test.cpp float_lanes_test.cpp integer_lanes_test.cpp lane_bench.cpp
  LIBRARIES warploom_isa PkgConfig::MPFR)
# It moves millions of lanes, and has few assertions to compile.
set_source_files_properties(lane_bench.cpp PROPERTIES COMPILE_OPTIONS -O1)
