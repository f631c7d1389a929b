warploom_test(memory SYSTEMC
  SOURCES
    bench.cpp
    crossbar_test.cpp
    dram_controller_test.cpp
    dram_timing_test.cpp
    l2_test.cpp
    line_cache_test.cpp memory_traffic_test.cpp
    mmu_test.cpp
  LIBRARIES warploom_memory)
