# Not called libcudart, so that NVIDIA's on LD_LIBRARY_PATH can never stand in for it unnoticed.
add_library(warploom_cudart SHARED
  address_space.cpp
  api/array_calls.cpp
  api/cluster_calls.cpp
  api/copy_calls.cpp
  api/device_calls.cpp
  api/function_calls.cpp
  api/kernel_calls.cpp
  api/limit_calls.cpp
  api/memory_calls.cpp
  api/nvcc_calls.cpp
  api/per_thread_calls.cpp
  api/stream_calls.cpp
  api/tensor_map_calls.cpp
  api/texture_calls.cpp
  api/unsupported_calls.cpp
  array_copies.cpp
  arrays.cpp
  card.cpp
  clusters.cpp
  context.cpp
  device.cpp
  error.cpp
  events.cpp
  fault_message.cpp
  host_functions.cpp
  image.cpp
  launcher.cpp
  limits.cpp
  log_reader.cpp
  memory.cpp
  mirrors.cpp
  module.cpp
  peer_copies.cpp
  properties.cpp
  queues.cpp
  range_allocator.cpp
  record_text.cpp
  registry.cpp
  runtime.cpp
  services.cpp
  set_up.cpp
  streams.cpp
  texture_description.cpp
  textures.cpp
  transfers.cpp
  trap_message.cpp
  vigil.cpp
  wishes.cpp)
target_include_directories(warploom_cudart PRIVATE
  ${PROJECT_SOURCE_DIR}/toolchain/cuda/include)
target_link_libraries(warploom_cudart PRIVATE
  warploom_check warploom_compiler warploom_host warploom_report warploom_toolchain warploom_tracing
  fmt::fmt Boost::headers warploom_rtl_sps warploom_warp)

# It stays loaded, since its exit handler must run.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(warploom_cudart PRIVATE
  LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_property(TARGET warploom_cudart PROPERTY LINK_DEPENDS ${exports})

add_subdirectory(stand_in)
