set(examples ${PROJECT_SOURCE_DIR}/examples)
file(GLOB sources CONFIGURE_DEPENDS ${examples}/*.cu)
get_target_property(headers warploom_cuda_headers FILES)

# Programs carry PTX and load the model as a shared library, so a changed model rebuilds none.
set(programs)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name})
  list(APPEND programs ${program})
  add_custom_command(OUTPUT ${program} VERBATIM
    COMMAND warploom cc ${source} -o ${program}
    DEPENDS ${source} ${examples}/example.hpp ${headers} warploom_compiler)
endforeach()
add_custom_target(example_programs DEPENDS ${programs})
add_dependencies(example_programs warploom)

list(TRANSFORM sources REPLACE "^.*/(.*)\\.cu$" "\"\\1\"" OUTPUT_VARIABLE names)
list(JOIN names "," names)

warploom_test(examples
  SOURCES ../platform/cli/command.cpp examples_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(examples_test example_programs)
target_compile_definitions(examples_test PRIVATE
  WARPLOOM_COMMAND="$<TARGET_FILE:warploom>"
  WARPLOOM_EXAMPLES=${names}
  WARPLOOM_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}"
  WARPLOOM_VARIANTS="${examples}/variants")
