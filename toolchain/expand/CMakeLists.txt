target_sources(warploom_toolchain PRIVATE
  approximate.cpp
  bits.cpp
  emitter.cpp
  exact.cpp
  float_format.cpp
  integer_division.cpp)
