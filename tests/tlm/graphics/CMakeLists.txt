warploom_test(graphics
  SOURCES bench.cpp pipeline_test.cpp stages_test.cpp
  LIBRARIES warploom_graphics warploom_gpu warploom_host)
