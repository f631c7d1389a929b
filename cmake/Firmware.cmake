# Programs for the RISC-V board. Everything that they are built from is laid out in one folder, and
# the compiler's flags are files there, which `warploom firmware` reads too.
set(WARPLOOM_FIRMWARE_KIT ${PROJECT_BINARY_DIR}/share/warploom/firmware)

find_program(WARPLOOM_RISCV_GCC riscv64-unknown-elf-gcc)
find_program(WARPLOOM_RISCV_AR riscv64-unknown-elf-ar)
set(WARPLOOM_HAS_FIRMWARE OFF)
if(WARPLOOM_RISCV_GCC AND WARPLOOM_RISCV_AR)
  execute_process(COMMAND ${WARPLOOM_RISCV_GCC} -print-file-name=picolibc.specs
    OUTPUT_VARIABLE specs OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(IS_ABSOLUTE "${specs}")
    set(WARPLOOM_HAS_FIRMWARE ON)
  endif()
endif()
if(NOT WARPLOOM_HAS_FIRMWARE)
  string(CONCAT WARPLOOM_WHY_NO_FIRMWARE "Firmware is not built: it needs the packages "
    "gcc-riscv64-unknown-elf and picolibc-riscv64-unknown-elf")
  message(STATUS ${WARPLOOM_WHY_NO_FIRMWARE})
endif()

set(WARPLOOM_FIRMWARE_WARNINGS -Wall -Wextra -Wshadow)
if(WARPLOOM_WERROR)
  list(APPEND WARPLOOM_FIRMWARE_WARNINGS -Werror)
endif()

# Compiles C or assembly for the board into `folder`, and lists the objects in `result`.
function(warploom_firmware_objects result folder)
  cmake_parse_arguments(ARG "" "" "SOURCES;OPTIONS" ${ARGN})
  set(flags ${PROJECT_SOURCE_DIR}/firmware/board/compile.flags)
  file(MAKE_DIRECTORY ${folder})
  set(objects)
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME parent)
    cmake_path(GET source FILENAME name)
    set(object ${folder}/${parent}_${name}.o)
    add_custom_command(OUTPUT ${object}
      COMMAND ${WARPLOOM_RISCV_GCC} @${flags} ${WARPLOOM_FIRMWARE_WARNINGS} ${ARG_OPTIONS}
        -I${PROJECT_SOURCE_DIR} -MMD -MF ${object}.d -c ${source} -o ${object}
      DEPENDS ${source} ${flags} DEPFILE ${object}.d VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

# warploom_firmware(<target> OUTPUT file.elf SOURCES ... [OPTIONS ...]) builds a program without
# kernels, and without waiting for the command line to be built. Call it if WARPLOOM_HAS_FIRMWARE.
function(warploom_firmware target)
  cmake_parse_arguments(ARG "" "OUTPUT" "SOURCES;OPTIONS" ${ARGN})
  set(kit ${WARPLOOM_FIRMWARE_KIT})
  cmake_path(ABSOLUTE_PATH ARG_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  cmake_path(GET ARG_OUTPUT PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  warploom_firmware_objects(objects ${CMAKE_CURRENT_BINARY_DIR}/${target}.objects
    SOURCES ${ARG_SOURCES} OPTIONS ${ARG_OPTIONS})
  add_custom_command(OUTPUT ${ARG_OUTPUT}
    COMMAND ${WARPLOOM_RISCV_GCC} @${kit}/compile.flags ${ARG_OPTIONS} ${objects}
      -L${kit} @${kit}/link.flags -o ${ARG_OUTPUT}
    DEPENDS ${objects} ${kit}/libboard.a ${kit}/board.ld ${kit}/link.flags VERBATIM)
  add_custom_target(${target} ALL DEPENDS ${ARG_OUTPUT})
  add_dependencies(${target} warploom_firmware_kit)
endfunction()
