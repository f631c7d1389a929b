warploom_cuda_program(every_unit.cu)
warploom_test(waves
  SOURCES frames_test.cpp layout_test.cpp signals_test.cpp
  LIBRARIES warploom_command_test warploom_vcd_reader)
target_compile_definitions(waves_test PRIVATE WARPLOOM_DOCS="${PROJECT_SOURCE_DIR}/docs"
  WARPLOOM_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")
