warploom_test(gdb_protocol
  SOURCES channel_view_test.cpp protocol_test.cpp LIBRARIES warploom_gdb_protocol)

find_program(WARPLOOM_GDB gdb-multiarch)
if(NOT WARPLOOM_GDB OR NOT WARPLOOM_HAS_FIRMWARE)
  message(STATUS "Sessions of gdb are not tested: they need gdb-multiarch, and firmware")
  return()
endif()

set(debuggee ${WARPLOOM_PROGRAMS}/debuggee.elf)
set(sources ${CMAKE_CURRENT_SOURCE_DIR}/debuggee.c ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)
get_target_property(kit_files warploom_firmware_kit FILES)
add_custom_command(OUTPUT ${debuggee} VERBATIM
  COMMAND warploom firmware ${sources} --gcc-flag=-O0 -o ${debuggee}
  DEPENDS ${sources} ${kit_files} warploom_compiler warploom_toolchain)
add_custom_target(debuggee_program DEPENDS ${debuggee})
add_dependencies(debuggee_program warploom)

warploom_test(gdb_sessions SOURCES sessions_test.cpp)
target_compile_definitions(gdb_sessions_test PRIVATE WARPLOOM_COMMAND="$<TARGET_FILE:warploom>"
  WARPLOOM_DEBUGGEE="${debuggee}" WARPLOOM_GDB="${WARPLOOM_GDB}"
  WARPLOOM_LADDER="${PROJECT_BINARY_DIR}/firmware")
add_dependencies(gdb_sessions_test debuggee_program warploom_ladder)
