# From the user's files to a scene in memory. It needs no SystemC, and knows no chip.
find_package(glm REQUIRED)
pkg_check_modules(SceneFormats REQUIRED IMPORTED_TARGET assimp libpng stb)

set(vertex ${CMAKE_CURRENT_SOURCE_DIR}/shaders/default.vert)
set(fragment ${CMAKE_CURRENT_SOURCE_DIR}/shaders/default.frag)
set(embed ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
add_custom_command(OUTPUT shaders.inc DEPENDS ${embed} ${vertex} ${fragment} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=shaders.inc
    "-DASSETS=kVertexShader;${vertex};kFragmentShader;${fragment}" -P ${embed})

# These run once, and are slow to compile with optimisation.
set(unoptimised
  default_shaders.cpp
  file/document.cpp
  file/field.cpp
  file/meshes.cpp
  file/placement.cpp
  file/programs.cpp
  file/scene_file.cpp
  file/state.cpp
  file/textures.cpp
  files.cpp
  load.cpp
  model/child_import.cpp
  model/gltf_check.cpp
  model/import.cpp
  model/materials.cpp)
set_source_files_properties(${unoptimised} PROPERTIES COMPILE_OPTIONS -O0)

warploom_library(scene
  SOURCES
    ${CMAKE_CURRENT_BINARY_DIR}/shaders.inc
    ${unoptimised}
    binding.cpp
    camera.cpp
    geometry.cpp
    image.cpp
    model/meshes.cpp
    model/wavefront.cpp
    model/staging.cpp
    patterns.cpp
    shapes.cpp
    stage.cpp
  PUBLIC warploom_io
  PRIVATE fmt::fmt glm::glm nlohmann_json::nlohmann_json PkgConfig::SceneFormats tomlplusplus::tomlplusplus)
target_include_directories(warploom_scene PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
