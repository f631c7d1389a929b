warploom_test(frontend SYSTEMC
  SOURCES bench.cpp channels_test.cpp commands_test.cpp host_interface_test.cpp
  LIBRARIES warploom_frontend)
