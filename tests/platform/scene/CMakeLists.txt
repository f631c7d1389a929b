warploom_test(scene SOURCES model_test.cpp scene_file_test.cpp LIBRARIES warploom_mesa_renderer)
target_compile_definitions(scene_test PRIVATE
  WARPLOOM_SCENES="${PROJECT_SOURCE_DIR}/examples/scenes")
if(WARPLOOM_SANITIZE)
  target_compile_definitions(scene_test PRIVATE WARPLOOM_SANITIZE)
endif()
