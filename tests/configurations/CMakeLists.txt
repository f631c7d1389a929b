warploom_test(configurations
  SOURCES configurations_test.cpp random_chip.cpp
  LIBRARIES warploom_command_test warploom_config)
get_directory_property(names DIRECTORY ../examples DEFINITION names)
target_compile_definitions(configurations_test PRIVATE
  WARPLOOM_EXAMPLES=${names}
  WARPLOOM_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
add_dependencies(configurations_test example_programs)
