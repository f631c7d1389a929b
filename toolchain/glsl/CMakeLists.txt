find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(SPIRV-Tools-link REQUIRED)
find_package(glslang REQUIRED)

# Apart from the rest of the toolchain, so that the CUDA runtime does not carry glslang.
warploom_library(glsl
  SOURCES
    ../spirv/constant_memory.cpp
    ../spirv/control_flow.cpp
    ../spirv/indexing.cpp
    ../spirv/maths.cpp
    ../spirv/module.cpp
    ../spirv/operation.cpp
    ../spirv/operations/common_functions.cpp
    ../spirv/operations/composites.cpp
    ../spirv/operations/decisions.cpp
    ../spirv/operations/floats.cpp
    ../spirv/operations/geometric_functions.cpp
    ../spirv/operations/halves.cpp
    ../spirv/operations/integers.cpp
    ../spirv/operations/matrices.cpp
    ../spirv/operations/packing_functions.cpp
    ../spirv/operations/textures.cpp
    ../spirv/operations/transcendental_functions.cpp
    ../spirv/translator.cpp
    ../spirv/variables.cpp
    fragment_stage.cpp
    geometry_stage.cpp
    parser.cpp
    ports.cpp
    shaders.cpp
    source_text.cpp
    stage.cpp
    support.cpp
    uniforms.cpp
    vertex_stage.cpp
  PUBLIC warploom_toolchain
  PRIVATE fmt::fmt glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)

# glslang's classes are laid out by this, and its package does not pass it on.
if(TARGET glslang::HLSL)
  target_compile_definitions(warploom_glsl PRIVATE ENABLE_HLSL)
endif()
if(WARPLOOM_SANITIZE)
  target_compile_options(warploom_glsl PRIVATE -fno-sanitize=vptr)  # glslang has no RTTI
endif()
