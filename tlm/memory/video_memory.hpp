#pragma once

#include <cstdint>

namespace warploom {

// The contents of all DRAM, by physical address. It starts as zeros, and takes host memory only
// where it is touched.
class VideoMemory {
 public:
  explicit VideoMemory(std::uint64_t bytes);
  ~VideoMemory();
  VideoMemory(const VideoMemory&) = delete;
  VideoMemory& operator=(const VideoMemory&) = delete;

  [[nodiscard]] std::uint8_t* data() { return data_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::uint8_t* data_;
  std::uint64_t size_;
};

}  // namespace warploom
