// Copies and fills. One that involves pageable memory is over when its call returns; any other is
// only queued.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <functional>
#include <optional>

#include "platform/cuda/memory.hpp"
#include "platform/cuda/streams.hpp"

namespace warploom::cuda {

struct Rows {
  std::uint64_t address;
  std::uint64_t pitch;
  std::uint64_t layerPitch = 0;  // from one layer of rows to the next
};

struct Extent {
  std::uint64_t width;  // bytes
  std::uint64_t height = 1;
  std::uint64_t depth = 1;

  [[nodiscard]] bool isEmpty() const { return width == 0 || height == 0 || depth == 0; }
  [[nodiscard]] std::uint64_t volume() const { return width * height * depth; }
};

// A box that lies in the host's memory without gaps.
inline Rows packedRows(const void* start, Extent extent) {
  return {addressOf(start), extent.width, extent.width * extent.height};
}

// Whether `length` from `start` stays within `limit`, however large they are.
constexpr bool fits(std::uint64_t start, std::uint64_t length, std::uint64_t limit) {
  return start <= limit && length <= limit - start;
}

// A call with no stream is the blocking form: it uses the null stream, and waits if the host's
// memory is involved.
using OptionalStream = std::optional<cudaStream_t>;

// All of a program's copies and fills come through here.
class Transfers {
 public:
  Transfers(Device& device, const Memory& memory, Streams& streams)
      : device_(device), memory_(memory), streams_(streams) {}

  void copy(Rows to, Rows from, Extent extent, cudaMemcpyKind kind, OptionalStream stream);
  void fill(Rows to, std::uint8_t value, Extent extent, OptionalStream stream);

  std::function<Transfers*(std::uint64_t address)> neighbourAt;  // null unless it is another's

 private:
  using RowWork = std::function<WlStatus(std::uint64_t row)>;

  [[nodiscard]] Location locate(const char* role, Rows rows, Extent extent) const;
  Mark queueRows(cudaStream_t stream, Extent extent, const RowWork& work);
  [[nodiscard]] Transfers* peerWithVideoMemoryAt(std::uint64_t address) const;
  void copyWithPeers(Rows to, Rows from, Extent extent, cudaStream_t stream);

  Device& device_;
  const Memory& memory_;
  Streams& streams_;
};

}  // namespace warploom::cuda
