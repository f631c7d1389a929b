#pragma once

#include <span>

#include "tlm/isa/warp/interpreter.hpp"

namespace warploom::test {

// For an interpreter without SystemC: these bytes, and nothing else mapped.
class FlatMemory : public isa::GlobalMemory {
 public:
  static constexpr std::uint64_t kFirstAddress = 0x1000'0000;

  explicit FlatMemory(std::span<std::uint8_t> bytes) : bytes_(bytes) {}

  isa::Fault perform(const isa::Access& access) override {
    const isa::LaneMask left = isa::performLanes(access, access.mask, [&](std::uint64_t address) {
      return address - kFirstAddress < bytes_.size() ? &bytes_[address - kFirstAddress] : nullptr;
    });
    return left == 0 ? isa::Fault{}
                     : access.faultAt(isa::FaultKind::Unmapped, isa::lowestBit(left));
  }

 private:
  std::span<std::uint8_t> bytes_;
};

}  // namespace warploom::test
