warploom_test(render
  SOURCES render_test.cpp
  LIBRARIES warploom_command_test warploom_config warploom_frame_data warploom_mesa_renderer
    fmt::fmt)
target_compile_definitions(render_test PRIVATE WARPLOOM_SOURCE="${PROJECT_SOURCE_DIR}")
