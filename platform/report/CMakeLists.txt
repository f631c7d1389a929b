# What the command line shares with the runtime; it needs no SystemC.
warploom_library(run_options
  SOURCES names.cpp run_options.cpp
  PUBLIC warploom_config
  PRIVATE Boost::boost)

warploom_library(report
  SOURCES names.cpp
  PUBLIC warploom_run_options)
