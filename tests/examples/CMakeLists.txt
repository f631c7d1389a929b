set(examples ${PROJECT_SOURCE_DIR}/examples)
file(GLOB sources CONFIGURE_DEPENDS ${examples}/*.cu)
add_custom_target(example_programs)
foreach(source IN LISTS sources)
  warploom_cuda_program(${source} ${examples}/example.hpp)
  cmake_path(GET source STEM name)
  add_dependencies(example_programs ${name}_program)
endforeach()

list(TRANSFORM sources REPLACE "^.*/(.*)\\.cu$" "\"\\1\"" OUTPUT_VARIABLE names)
list(JOIN names "," names)

warploom_test(examples SOURCES examples_test.cpp LIBRARIES warploom_command_test)
target_compile_definitions(examples_test PRIVATE
  WARPLOOM_EXAMPLES=${names}
  WARPLOOM_VARIANTS="${examples}/variants")
