warploom_library(hart
  SOURCES csrs.cpp decode.cpp hart.cpp hart_direct.cpp memory.cpp trap.cpp
  PRIVATE fmt::fmt)

warploom_library(riscv
  SOURCES cpu.cpp debug_unit.cpp socket_memory.cpp
  PUBLIC warploom_hart PkgConfig::SystemC)
