warploom_library(compiler
  SOURCES
    clang.cpp
    compiler.cpp
    files.cpp
    ir_edits.cpp
    options.cpp
    ptx_container.cpp
    temporary_directory.cpp)
add_dependencies(warploom_compiler warploom_cuda_headers)
