# The kit that programs are built from: the board's code and the driver as one library, the headers,
# the memory layout and the compiler's flags.
set(kit ${WARPLOOM_FIRMWARE_KIT})

foreach(file board.ld compile.flags link.flags)
  configure_file(${file} ${kit}/${file} COPYONLY)
endforeach()

get_target_property(driver_sources warploom_driver SOURCES)
list(TRANSFORM driver_sources PREPEND ${PROJECT_SOURCE_DIR}/firmware/)
warploom_firmware_objects(objects ${CMAKE_CURRENT_BINARY_DIR}/objects
  SOURCES c_library.c interrupts.c timer.c traps.c ${driver_sources})
add_custom_command(OUTPUT ${kit}/libboard.a
  COMMAND ${CMAKE_COMMAND} -E rm -f ${kit}/libboard.a
  COMMAND ${WARPLOOM_RISCV_AR} rcsD ${kit}/libboard.a ${objects}
  DEPENDS ${objects} VERBATIM)
add_custom_target(warploom_firmware_kit ALL DEPENDS ${kit}/libboard.a)
