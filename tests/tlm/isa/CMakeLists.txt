warploom_test(isa
  SOURCES encoding_test.cpp float_lanes_test.cpp integer_lanes_test.cpp mipmap_test.cpp
    row_moves_test.cpp sampler_test.cpp
  LIBRARIES warploom_lane_bench warploom_texture_image warploom_warp)
