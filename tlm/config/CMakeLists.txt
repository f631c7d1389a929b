warploom_library(config
  SOURCES keys.cpp occupancy.cpp
  PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
