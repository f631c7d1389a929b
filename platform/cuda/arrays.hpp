// CUDA arrays: video memory in the texture units' layout, which only copies and fetches reach.
#pragma once

#include <texture_types.h>

#include <cstdint>
#include <map>

#include "firmware/include/warploom/texture.h"
#include "platform/cuda/current_device.hpp"
#include "platform/cuda/memory.hpp"
#include "tlm/isa/alignment.hpp"

namespace warploom::cuda {

struct Array {
  // As the program gave them.
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;

  WlTexture texels;

  [[nodiscard]] std::uint64_t texelBytes() const { return texels.channels * texels.channelBytes; }
  [[nodiscard]] std::uint64_t rowBytes() const { return texels.width * texelBytes(); }
  // Rows are laid out in bands, each of which is contiguous.
  [[nodiscard]] std::uint64_t bandRows() const {
    return texels.layout == WL_TEXTURE_TILED ? WL_TILE_HEIGHT : 1;
  }
  // Counted on through the slices.
  [[nodiscard]] std::uint64_t rowOf(std::uint64_t y, std::uint64_t slice) const {
    return slice * roundUp(texels.height, bandRows()) + y;
  }
  [[nodiscard]] std::uint64_t offsetOf(std::uint64_t byte, std::uint64_t row) const {
    return bandRows() == 1 ? row * texels.pitch + byte : wlTiledOffset(texels.pitch, byte, row);
  }
};

class Arrays {
 public:
  Arrays(unsigned device, Memory& memory, const Config& config)
      : device_(device), memory_(memory), limits_(config.limits) {}

  cudaArray_t create(const cudaChannelFormatDesc& format, const cudaExtent& extent, unsigned flags);
  void destroy(cudaArray_const_t array);
  void destroyAll() { arrays_.clear(); }
  // A copy, since another thread may free the array while this one waits for the GPU.
  [[nodiscard]] Array find(cudaArray_const_t array) const;

 private:
  unsigned device_;
  Memory& memory_;
  const Config::Limits& limits_;
  std::map<cudaArray_const_t, Array> arrays_;
  std::uint64_t nextHandle_ = firstHandleOf(device_);
};

}  // namespace warploom::cuda
