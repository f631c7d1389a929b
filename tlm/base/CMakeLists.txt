warploom_library(base
  SOURCES clock_domain.cpp clocked.cpp
  PUBLIC warploom_config warploom_isa PkgConfig::SystemC Boost::boost)
