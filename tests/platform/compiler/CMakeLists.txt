warploom_test(compiler
  SOURCES compiler_test.cpp makefile_test.cpp nvcc_test.cpp
  LIBRARIES warploom_command_test warploom_compiler warploom_fat_binaries)

find_program(WARPLOOM_NVCC nvcc PATHS /usr/local/cuda/bin DOC "NVIDIA's nvcc 13, for a few tests")
target_compile_definitions(compiler_test PRIVATE WARPLOOM_NVCC="${WARPLOOM_NVCC}")
