// Threads, accesses and addresses as messages name them.
#pragma once

#include <optional>
#include <string>

#include "platform/check/atlas.hpp"
#include "platform/check/step.hpp"

namespace warploom::check {

// A stretch of one space that an address may belong to.
struct Region {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
  const Allocation* allocation = nullptr;
  const Object* object = nullptr;  // with neither, it is all of its space

  [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t length = 1) const {
    return address - start < bytes && length <= bytes - (address - start);
  }
  [[nodiscard]] bool isFreed() const { return allocation != nullptr && allocation->isFreed; }
};

// The memory that one launch sees.
struct Surroundings {
  // Nothing if that object cannot be reached through `space`.
  [[nodiscard]] std::optional<Region> regionOf(const Object& object, isa::OperandKind space) const;
  [[nodiscard]] std::optional<Region> variableHolding(Address address) const;
  // All of shared, local or constant memory.
  [[nodiscard]] Region whole(isa::OperandKind space) const;
  [[nodiscard]] std::optional<std::uint64_t> pointerAmongArguments(unsigned offset) const;

  // "shared 0x58: offset 40 of the shared variable tile (1024 bytes)", or how far outside `region`
  // it is. By default that is the nearest.
  [[nodiscard]] std::string describe(Address address, unsigned bytes,
                                     std::optional<Region> region = std::nullopt) const;

  const Atlas& atlas;
  const KernelView& kernel;
  const isa::Launch& launch;
};

std::string nameOf(const isa::Dim3& index);                      // "(1, 0, 0)"
std::string threadName(const isa::Dim3& size, unsigned thread);  // "thread (1, 0, 0)"
// "block (1, 0, 0), thread (5, 0, 0), at sum.cu:12"
std::string whoAndWhere(const Step& step, unsigned thread, isa::Pc pc);
// "warp 3", "warps 0-2, 5". Bit 0 stands for `first`.
std::string numbered(std::string_view noun, std::uint64_t mask, unsigned first = 0);

}  // namespace warploom::check
