warploom_test(component SYSTEMC
  SOURCES bench.cpp checker_test.cpp component_test.cpp peers.cpp protocol_checker.cpp
  LIBRARIES warploom_driver warploom_gpu warploom_memory)
