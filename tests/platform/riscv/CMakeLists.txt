warploom_test(hart SOURCES hart_test.cpp LIBRARIES warploom_hart)
warploom_test(cpu SYSTEMC SOURCES cpu_test.cpp LIBRARIES warploom_riscv)

if(WARPLOOM_HAS_FIRMWARE)
  warploom_test(qemu SOURCES qemu_test.cpp random_program.cpp
    LIBRARIES warploom_command_test fmt::fmt)
  target_compile_definitions(qemu_test PRIVATE
    WARPLOOM_RISCV_GCC="${WARPLOOM_RISCV_GCC}"
    WARPLOOM_RANDOM_FRAME="${CMAKE_CURRENT_SOURCE_DIR}/programs/random_frame.S")
  foreach(name arithmetic control structures)
    foreach(level -O0 -O2 -Os)
      warploom_firmware(riscv_${name}${level} OUTPUT ${WARPLOOM_PROGRAMS}/riscv/${name}${level}.elf
        SOURCES programs/${name}.c OPTIONS ${level})
      add_dependencies(qemu_test riscv_${name}${level})
    endforeach()
  endforeach()
endif()
