# What `warploom firmware` and `warploom disasm` start for GLSL.
add_executable(warploom_shaders image_source.cpp main.cpp)
target_link_libraries(warploom_shaders PRIVATE
  warploom_compiler warploom_glsl warploom_scene fmt::fmt)
set_target_properties(warploom_shaders PROPERTIES
  OUTPUT_NAME warploom-shaders
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
