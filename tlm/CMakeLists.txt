add_subdirectory(policy)
add_subdirectory(config)
add_subdirectory(isa)
add_subdirectory(isa/warp)
add_subdirectory(base)
add_subdirectory(memory)
add_subdirectory(spa)
add_subdirectory(frontend)
add_subdirectory(graphics)

warploom_library(chosen_policy
  SOURCES chosen_policy.cpp
  PRIVATE warploom_policy PkgConfig::SystemC)

warploom_library(gpu
  SOURCES gpu.cpp
  PUBLIC warploom_base
  PRIVATE warploom_frontend warploom_graphics warploom_memory warploom_spa)
