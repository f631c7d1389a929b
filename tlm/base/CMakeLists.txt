warploom_library(base
  SOURCES clock_domain.cpp clocked.cpp memory_protocol.cpp
  PUBLIC warploom_config warploom_isa PkgConfig::SystemC Boost::boost)
