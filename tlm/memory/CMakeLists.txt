warploom_library(memory
  SOURCES crossbar.cpp
  PUBLIC warploom_base)
