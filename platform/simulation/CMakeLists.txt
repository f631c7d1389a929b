# What the native host and the board share.
warploom_library(simulation
  SOURCES huge_pages.cpp kernel.cpp memory_access.cpp
  PUBLIC PkgConfig::SystemC)

warploom_library(rtl_sps
  SOURCES rtl_sps.cpp
  PUBLIC warploom_statistics
  PRIVATE warploom_cosimulation)
