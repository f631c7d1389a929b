warploom_library(isa
  SOURCES
    disassembler.cpp
    encoding.cpp
    legality.cpp
    table.cpp
  PRIVATE fmt::fmt)

add_subdirectory(lanes)
