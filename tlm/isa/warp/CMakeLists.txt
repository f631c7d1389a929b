warploom_library(warp
  SOURCES access.cpp divergence.cpp execute.cpp interpolation.cpp interpreter.cpp program.cpp residents.cpp
    ../texture/fetch.cpp ../texture/sampler.cpp ../texture/texel_format.cpp
    ../texture/untimed_fetch.cpp
  PUBLIC warploom_isa Boost::boost)
