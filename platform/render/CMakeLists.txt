warploom_library(texture_image
  SOURCES texture_image.cpp
  PRIVATE warploom_warp fmt::fmt)
