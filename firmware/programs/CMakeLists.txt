# The ladder, built as a user's firmware is. Each program is left as build/firmware/<name>.elf.
if(NOT WARPLOOM_HAS_FIRMWARE)
  add_custom_target(warploom_ladder ALL VERBATIM
    COMMAND ${CMAKE_COMMAND} -E echo "${WARPLOOM_WHY_NO_FIRMWARE}")
  return()
endif()

get_target_property(kit_files warploom_firmware_kit FILES)
get_target_property(cuda_headers warploom_cuda_headers FILES)
set(gcc_flags ${WARPLOOM_FIRMWARE_WARNINGS})
list(TRANSFORM gcc_flags PREPEND --gcc-flag=)

set(programs)
macro(rung name)
  set(elf ${PROJECT_BINARY_DIR}/firmware/${name}.elf)
  set(sources ${name}.c ${ARGN})
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  add_custom_command(OUTPUT ${elf} VERBATIM
    COMMAND warploom firmware ${sources} ${gcc_flags} -o ${elf}
    DEPENDS ${sources} ${kit_files} ${cuda_headers}
      warploom_compiler warploom_config warploom_shaders warploom_toolchain)
  list(APPEND programs ${elf})
endmacro()

rung(identify)
rung(reset)
rung(memory by_hand.c)
rung(dma by_hand.c)
rung(fence by_hand.c)
rung(launch launch.cu)
rung(channels)
rung(fault fault.cu)
rung(timeout timeout.cu)
rung(triangle triangle.vert triangle.frag)

add_custom_target(warploom_ladder ALL DEPENDS ${programs})
add_dependencies(warploom_ladder warploom warploom_firmware_kit)
