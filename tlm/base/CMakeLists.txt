warploom_library(base
  SOURCES agenda.cpp clock_domain.cpp clocked.cpp memory_protocol.cpp
  PUBLIC warploom_config warploom_isa PkgConfig::SystemC Boost::boost)
