set(programs vector_add histogram convolution black_scholes rotate compaction kepler hash_table
  wmma mma_sync wgmma fp8 cp_async mbarrier tma cluster_histogram)
list(JOIN programs "\",\"" quoted)

add_library(warploom_fuzz_targets STATIC binaries.cpp gdb.cpp packets.cpp ptx.cpp spirv.cpp target.cpp)
target_link_libraries(warploom_fuzz_targets PUBLIC
  warploom_board_devices warploom_compiler warploom_fat_binaries warploom_frontend warploom_gdb_protocol
  warploom_glsl warploom_gpu warploom_host warploom_toolchain)
target_compile_definitions(warploom_fuzz_targets PUBLIC
  WARPLOOM_PROGRAMS="${WARPLOOM_PROGRAMS}"
  WARPLOOM_SEED_PROGRAMS="${quoted}"
  WARPLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
list(TRANSFORM programs APPEND _program)
add_dependencies(warploom_fuzz_targets ${programs})

warploom_test(fuzz SOURCES fuzz_test.cpp LIBRARIES warploom_fuzz_targets)

# Compiled in every build, so that warnings and the linter reach it.
add_library(warploom_fuzzer_entry OBJECT fuzzer.cpp)
target_link_libraries(warploom_fuzzer_entry PUBLIC warploom_fuzz_targets)
if(WARPLOOM_SANITIZE)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE warploom_fuzzer_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  # Only these tell libFuzzer where an input went: doing so slows the simulation.
  foreach(part board_devices compiler driver frontend gdb_protocol glsl isa toolchain)
    target_compile_options(warploom_${part} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
