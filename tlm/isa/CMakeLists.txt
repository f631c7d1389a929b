warploom_library(isa
  SOURCES
    table.cpp
  PRIVATE fmt::fmt)
