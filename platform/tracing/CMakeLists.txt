find_package(Threads REQUIRED)
warploom_library(tracing
  SOURCES interruption_guard.cpp trace_session.cpp waveforms.cpp
  PUBLIC warploom_statistics
  PRIVATE warploom_timeline warploom_waves fmt::fmt Threads::Threads)
