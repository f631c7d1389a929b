set(WARPLOOM_PROGRAM_PREFIX bench_)  # the examples have a histogram too
foreach(program bfs collatz histogram reduce saxpy sgemm)
  warploom_cuda_program(${program}.cu)
endforeach()

warploom_test(budgets SOURCES budgets_test.cpp LIBRARIES warploom_command_test)
target_compile_definitions(budgets_test PRIVATE
  WARPLOOM_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
# Valgrind cannot run a sanitizer, and the budgets are for GCC's optimised code on x86-64.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_COMPILER_ID STREQUAL GNU
   AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_compile_definitions(budgets_test PRIVATE WARPLOOM_COUNTS_HOST_INSTRUCTIONS)
endif()
