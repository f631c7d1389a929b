warploom_library(toolchain
  SOURCES
    ir/builder.cpp
    ir/printer.cpp
  PUBLIC warploom_isa warploom_config
  PRIVATE Boost::headers fmt::fmt)

add_subdirectory(expand)
add_subdirectory(ptx)
add_subdirectory(cuda)
