warploom_cuda_program(sample.cu)
warploom_test(cli SOURCES commands_test.cpp help_test.cpp inputs_test.cpp run_test.cpp LIBRARIES warploom_command_test)
target_compile_definitions(cli_test PRIVATE
  WARPLOOM_SAMPLE="${WARPLOOM_PROGRAMS}/sample"
  WARPLOOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
