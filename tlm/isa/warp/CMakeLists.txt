warploom_library(warp
  SOURCES access.cpp divergence.cpp execute.cpp interpreter.cpp program.cpp residents.cpp
  PUBLIC warploom_isa Boost::boost)
