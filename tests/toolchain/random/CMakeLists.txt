set(program ${CMAKE_CURRENT_SOURCE_DIR}/program)
set(harness ${CMAKE_CURRENT_BINARY_DIR}/harness.o)
get_target_property(headers warploom_cuda_headers FILES)
add_custom_command(OUTPUT ${harness} VERBATIM
  COMMAND warploom cc -std c++20 -O1 -Xcompiler -fPIC -I ${PROJECT_SOURCE_DIR}
    -c ${program}/harness.cpp -o ${harness}
  DEPENDS ${headers} ${program}/harness.cpp ${program}/harness.hpp ${PROJECT_SOURCE_DIR}/tests/support/dice.hpp)
add_custom_target(random_kernels_harness DEPENDS ${harness})
add_dependencies(random_kernels_harness warploom)

add_executable(random_kernels
  batch.cpp expressions.cpp kernel_source.cpp main.cpp settings.cpp statements.cpp)
add_dependencies(random_kernels random_kernels_harness)
target_link_libraries(random_kernels PRIVATE warploom_spawn)
target_compile_definitions(random_kernels PRIVATE
  WARPLOOM_COMMAND="$<TARGET_FILE:warploom>"
  WARPLOOM_HARNESS="${harness}"
  WARPLOOM_PRELUDE="${program}"
  WARPLOOM_VARIANTS="${PROJECT_SOURCE_DIR}/examples/variants")

warploom_test(random SOURCES random_test.cpp LIBRARIES warploom_command_test)
add_dependencies(random_test random_kernels)
target_compile_definitions(random_test PRIVATE
  WARPLOOM_RANDOM_KERNELS="$<TARGET_FILE:random_kernels>")
