warploom_library(compiler
  SOURCES
    architecture.cpp
    bare_spins.cpp
    chevrons.cpp
    clang.cpp
    cluster_directives.cpp
    compiler.cpp
    elf_file.cpp
    embedded_ptx.cpp
    fat_binary.cpp
    features.cpp
    firmware.cpp
    flag_edits.cpp
    flags.cpp
    image_reader.cpp
    grid_constants.cpp
    ir_edits.cpp
    kernel_image.cpp
    listing.cpp
    options.cpp
    ptx_container.cpp
    relocatable.cpp
    resource_usage.cpp
    shader_files.cpp
    shader_tool.cpp
    source_compiler.cpp
    source_lines.cpp
    vector_copies.cpp
    words.cpp
  PUBLIC warploom_io
  PRIVATE
    Boost::headers fmt::fmt PkgConfig::Compression PkgConfig::Elf
    warploom_config warploom_driver warploom_statistics warploom_toolchain)
add_dependencies(warploom_compiler warploom_cuda_headers)
set_source_files_properties(compiler.cpp PROPERTIES
  COMPILE_DEFINITIONS
    "WARPLOOM_VERSION=\"${PROJECT_VERSION}\";WARPLOOM_SANITIZER_FLAGS=\"${WARPLOOM_SANITIZER_FLAGS}\"")

# A folder in the shape of NVIDIA's toolkit, for Makefiles that take a CUDA_PATH. Its links are
# relative, so that an installation can move.
set(toolkit ${PROJECT_BINARY_DIR}/lib/warploom/cuda)
file(MAKE_DIRECTORY ${toolkit}/bin ${toolkit}/lib64)
file(CREATE_LINK ../../../../bin/warploom ${toolkit}/bin/nvcc SYMBOLIC)
file(CREATE_LINK ../../../share/warploom/include ${toolkit}/include SYMBOLIC)
file(CREATE_LINK lib64 ${toolkit}/lib SYMBOLIC)
# The linker goes by what a file holds, not by its name.
foreach(library libcuda.so libcudadevrt.a libcudart.so libcudart_static.a)
  file(CREATE_LINK ../../../libwarploom_cudart.so ${toolkit}/lib64/${library} SYMBOLIC)
endforeach()
