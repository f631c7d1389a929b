# Without SYSTEMC: the native host is made to run under a foreign main.
warploom_test(host SOURCES device_test.cpp native_host_test.cpp whole_gpu_test.cpp
  LIBRARIES warploom_host)
