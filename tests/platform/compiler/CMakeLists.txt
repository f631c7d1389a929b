warploom_test(compiler
  SOURCES ../cli/command.cpp compiler_test.cpp
  LIBRARIES warploom_compiler)
add_dependencies(compiler_test warploom)
target_compile_definitions(compiler_test PRIVATE WARPLOOM_COMMAND="$<TARGET_FILE:warploom>")
