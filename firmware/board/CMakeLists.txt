# The kit that programs are built from: the board's code and the driver as one library, the headers,
# the memory layout and the compiler's flags.
set(kit ${WARPLOOM_FIRMWARE_KIT})

set(files ${kit}/libboard.a)
foreach(file board.ld compile.flags link.flags)
  configure_file(${file} ${kit}/${file} COPYONLY)
  list(APPEND files ${kit}/${file})
endforeach()

# The ladder's headers too, so that a copy of one of its programs builds anywhere.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/firmware/include/warploom/*.h ${PROJECT_SOURCE_DIR}/firmware/programs/*.h)
foreach(header firmware/board/board.h firmware/board/gpu.h firmware/board/pci.h ${headers})
  add_custom_command(OUTPUT ${kit}/include/${header} DEPENDS ${PROJECT_SOURCE_DIR}/${header} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${header} ${kit}/include/${header})
  list(APPEND files ${kit}/include/${header})
endforeach()

# The installed package's names work here too, so that one source can serve the board and a host.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/firmware/include
  ${PROJECT_SOURCE_DIR}/firmware/include/warploom/*.h)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${kit}/include/${header} CONTENT "#include \"firmware/include/${header}\"\n")
endforeach()

get_target_property(driver_sources warploom_driver SOURCES)
list(TRANSFORM driver_sources PREPEND ${PROJECT_SOURCE_DIR}/firmware/)
# The library is installed, so it must not say where it was built.
warploom_firmware_objects(objects ${CMAKE_CURRENT_BINARY_DIR}/objects
  SOURCES c_library.c gpu.c interrupts.c pci.c timer.c traps.c ${driver_sources}
  OPTIONS -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -ffile-prefix-map=${CMAKE_CURRENT_BINARY_DIR}=.)
add_custom_command(OUTPUT ${kit}/libboard.a
  COMMAND ${CMAKE_COMMAND} -E rm -f ${kit}/libboard.a
  COMMAND ${WARPLOOM_RISCV_AR} rcsD ${kit}/libboard.a ${objects}
  DEPENDS ${objects} VERBATIM)
add_custom_target(warploom_firmware_kit ALL DEPENDS ${files})
# For rules that must run again when the kit changes.
set_target_properties(warploom_firmware_kit PROPERTIES FILES "${files}")
