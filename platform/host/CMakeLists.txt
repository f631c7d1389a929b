warploom_library(host
  SOURCES host_cpu.cpp host_memory.cpp native_host.cpp other_threads.cpp
  PUBLIC warploom_driver warploom_gpu
  PRIVATE warploom_simulation fmt::fmt)
