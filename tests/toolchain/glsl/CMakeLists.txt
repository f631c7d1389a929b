find_package(glm REQUIRED)

warploom_test(glsl
  SOURCES language_test.cpp shader_warp.cpp stages_test.cpp
  LIBRARIES warploom_glsl warploom_warp fmt::fmt glm::glm)
