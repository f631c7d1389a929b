warploom_test(backend
  SOURCES code_quality_test.cpp execution_test.cpp random_program.cpp reference.cpp
  LIBRARIES warploom_toolchain warploom_kernel_runner)
