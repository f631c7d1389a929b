warploom_test(spa SYSTEMC
  SOURCES rules_test.cpp sm_bench.cpp sm_semantics_test.cpp sm_timing_test.cpp
  LIBRARIES warploom_spa)
