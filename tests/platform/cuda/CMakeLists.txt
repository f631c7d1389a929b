get_target_property(headers warploom_cuda_headers FILES)
set(programs ${CMAKE_CURRENT_SOURCE_DIR}/programs)
set(objects)
foreach(source cases.cpp concurrency.cu control.cu failures.cu groups.cu halves.cu intrinsics.cu
    later_chips.cu maths.cu memory.cu memory_kinds.cu streams.cu textures.cu)
  add_custom_command(OUTPUT ${source}.o VERBATIM
    COMMAND warploom cc -O0 -c ${programs}/${source} -o ${source}.o
    DEPENDS warploom_compiler ${headers} ${programs}/${source} ${programs}/cases.hpp)
  list(APPEND objects ${source}.o)
endforeach()

set(cases ${CMAKE_CURRENT_BINARY_DIR}/cases)
add_custom_command(OUTPUT ${cases} VERBATIM
  COMMAND warploom cc ${objects} -lcudart -o ${cases}
  DEPENDS ${objects})
add_custom_command(OUTPUT ${cases}_globals VERBATIM
  COMMAND warploom cc ${programs}/globals.cu -o ${cases}_globals
  DEPENDS warploom_compiler ${headers} ${programs}/globals.cu)
add_custom_target(cuda_test_cases DEPENDS ${cases} ${cases}_globals)
add_dependencies(cuda_test_cases warploom_cudart)

warploom_test(cuda
  SOURCES later_chips_test.cpp runtime_test.cpp streams_test.cpp
  LIBRARIES warploom_command_test)
add_dependencies(cuda_test cuda_test_cases)
target_compile_definitions(cuda_test PRIVATE
  WARPLOOM_CASES="${cases}"
  WARPLOOM_CUDART="$<TARGET_FILE:warploom_cudart>"
  WARPLOOM_RUNTIME_MANUAL="${PROJECT_SOURCE_DIR}/docs/runtime.md"
  WARPLOOM_CASE_SOURCES="${programs}")

set(repeats ${CMAKE_CURRENT_BINARY_DIR}/repeats)
add_custom_command(OUTPUT ${repeats} VERBATIM
  COMMAND warploom cc ${programs}/repeats.cu -o ${repeats}
  DEPENDS warploom_compiler ${headers} ${programs}/repeats.cu)
add_custom_target(long_runs_program DEPENDS ${repeats})
add_dependencies(long_runs_program warploom_cudart)

warploom_test(long_runs SOURCES long_runs_test.cpp LIBRARIES warploom_command_test)
add_dependencies(long_runs_test long_runs_program)
target_compile_definitions(long_runs_test PRIVATE WARPLOOM_REPEATS="${repeats}")
