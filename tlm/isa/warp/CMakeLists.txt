warploom_library(warp
  SOURCES access.cpp decoder.cpp divergence.cpp exchange.cpp execute.cpp independent_threads.cpp
    interpolation.cpp interpreter.cpp interpreter_plain.cpp program.cpp residents.cpp

    ../async/bulk_copy.cpp ../async/lane_copies.cpp ../async/mbarrier.cpp
    ../async/untimed_bulk.cpp ../async/untimed_copies.cpp

    ../cluster/barrier.cpp ../cluster/peers.cpp

    ../matrix/matrix_engine.cpp ../matrix/product.cpp ../matrix/shared_rows.cpp
    ../matrix/slice_queue.cpp ../matrix/untimed_matrices.cpp ../matrix/wide_factor.cpp

    ../texture/astc_blocks.cpp ../texture/astc_codec.cpp ../texture/bilinear_quad.cpp
    ../texture/descriptor_rules.cpp ../texture/fetch.cpp ../texture/filter.cpp
    ../texture/level_of_detail.cpp ../texture/sampler.cpp ../texture/sampler_cache.cpp
    ../texture/texel_format.cpp ../texture/untimed_fetch.cpp
  PUBLIC warploom_isa Boost::boost
  PRIVATE ${CMAKE_DL_LIBS})

# Loaded when first needed, so that programs without ASTC start no slower for it.
target_include_directories(warploom_warp PRIVATE
  $<TARGET_PROPERTY:astcenc::astcenc,INTERFACE_INCLUDE_DIRECTORIES>)
set_property(SOURCE ../texture/astc_codec.cpp PROPERTY COMPILE_DEFINITIONS ASTCENC_DYNAMIC_LIBRARY
  WARPLOOM_ASTCENC="$<TARGET_SONAME_FILE:astcenc::astcenc>")
