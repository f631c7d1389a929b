warploom_library(compiler
  SOURCES
    clang.cpp
    compiler.cpp
    files.cpp
    firmware.cpp
    image_reader.cpp
    ir_edits.cpp
    kernel_image.cpp
    options.cpp
    ptx_container.cpp
    temporary_directory.cpp
    tool.cpp
  PRIVATE Boost::headers warploom_config warploom_driver warploom_statistics warploom_toolchain)
add_dependencies(warploom_compiler warploom_cuda_headers)
