warploom_test(board SYSTEMC SOURCES devices_test.cpp pci_test.cpp LIBRARIES warploom_board_devices)

if(WARPLOOM_HAS_FIRMWARE)
  warploom_test(boot SOURCES boot_test.cpp LIBRARIES warploom_command_test fmt::fmt)
  target_compile_definitions(boot_test PRIVATE
    WARPLOOM_RISCV_GCC="${WARPLOOM_RISCV_GCC}"
    WARPLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
