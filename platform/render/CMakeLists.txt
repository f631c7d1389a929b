warploom_library(texture_image
  SOURCES texture_image.cpp
  PRIVATE warploom_warp fmt::fmt)

warploom_library(frame_data
  SOURCES frame_data.cpp
  PUBLIC warploom_glsl warploom_scene warploom_texture_image
  PRIVATE fmt::fmt)

# What `warploom render` starts, so that the command line itself needs no SystemC.
add_executable(warploom_render main.cpp renderer.cpp)
target_link_libraries(warploom_render PRIVATE
  warploom_check warploom_frame_data warploom_host warploom_report warploom_rtl_sps warploom_tracing
  fmt::fmt)
set_target_properties(warploom_render PROPERTIES
  OUTPUT_NAME warploom-render
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
