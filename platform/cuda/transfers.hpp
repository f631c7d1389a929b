// Copies and fills. One that involves pageable memory is over when its call returns; any other is
// only queued.
#pragma once

#include <driver_types.h>

#include <cstdint>

#include "platform/cuda/memory.hpp"

namespace warploom::cuda {

struct Rows {
  std::uint64_t address;
  std::uint64_t pitch;
};

struct Extent {
  std::uint64_t width;  // bytes
  std::uint64_t height = 1;
};

enum class Blocking { No, IfHostIsInvolved };

class Transfers {
 public:
  Transfers(Device& device, const Memory& memory) : device_(device), memory_(memory) {}

  void copy(Rows to, Rows from, Extent extent, cudaMemcpyKind kind, Blocking blocking);
  void fill(Rows to, std::uint8_t value, Extent extent, Blocking blocking);

 private:
  [[nodiscard]] Place placeOf(const char* role, Rows rows, Extent extent) const;
  void copyRow(Place toPlace, std::uint64_t to, Place fromPlace, std::uint64_t from,
               std::uint64_t bytes);

  Device& device_;
  const Memory& memory_;
};

}  // namespace warploom::cuda
