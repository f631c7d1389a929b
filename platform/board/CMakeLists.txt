warploom_library(board_devices
  SOURCES
    bus.cpp
    clint.cpp
    config_space.cpp
    elf_loader.cpp
    pci_function.cpp
    peripheral.cpp
    plic.cpp
    ram.cpp
    uart.cpp
  PUBLIC warploom_simulation
  PRIVATE warploom_io PkgConfig::Elf fmt::fmt)

warploom_library(board
  SOURCES board.cpp
  PUBLIC warploom_board_devices warploom_gpu warploom_riscv)
# It only binds, and is slow to compile with optimisation.
set_source_files_properties(board.cpp PROPERTIES COMPILE_OPTIONS -O0)
