#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "platform/riscv/debug_port.hpp"

namespace warploom::test {

// Has one CSR, a little RAM, and a device whose two registers answer only to whole words.
struct FakeCpu : riscv::DebugPort {
  static constexpr unsigned kMscratch = 0x340;
  static constexpr std::uint32_t kRam = 0x1000;
  static constexpr std::uint32_t kDevice = 0x2000;

  void attach(StopHandler /*handler*/) override {}
  void detach() override {}
  void requestStop() override { ++stopRequests; }

  [[nodiscard]] std::uint32_t pc() const override { return counter; }
  void setPc(std::uint32_t value) override { counter = value; }
  [[nodiscard]] std::uint32_t readRegister(unsigned index) const override { return x.at(index); }
  void writeRegister(unsigned index, std::uint32_t value) override { x.at(index) = value; }
  [[nodiscard]] std::optional<std::uint32_t> readCsr(unsigned number) const override {
    return number == kMscratch ? std::optional(mscratch) : std::nullopt;
  }
  bool writeCsr(unsigned number, std::uint32_t value) override {
    if (number == kMscratch) mscratch = value;
    return number == kMscratch;
  }

  std::size_t readMemory(std::uint32_t address, std::span<std::uint8_t> bytes) override {
    if ((address == kDevice || address == kDevice + 4) && bytes.size() == 4) {
      for (unsigned at = 0; at < 4; ++at) bytes[at] = 0xd0 + address - kDevice + at;
      return 4;
    }
    const std::span held = ramFrom(address, bytes.size());
    std::ranges::copy(held, bytes.begin());
    return held.size();
  }
  std::size_t writeMemory(std::uint32_t address, std::span<const std::uint8_t> bytes) override {
    const std::span held = ramFrom(address, bytes.size());
    std::copy_n(bytes.begin(), held.size(), held.begin());
    return held.size();
  }

  void addBreakpoint(std::uint32_t address) override { breakpoints.push_back(address); }
  void removeBreakpoint(std::uint32_t address) override { std::erase(breakpoints, address); }
  void addWatchpoint(const riscv::Watchpoint& point) override { watchpoints.push_back(point); }
  void removeWatchpoint(const riscv::Watchpoint& point) override { std::erase(watchpoints, point); }

  std::span<std::uint8_t> ramFrom(std::uint32_t address, std::size_t length) {
    if (address - kRam >= ram.size()) return {};
    const std::span rest = std::span(ram).subspan(address - kRam);
    return rest.first(std::min(length, rest.size()));
  }

  std::array<std::uint32_t, 32> x{};
  std::uint32_t counter = 0;
  std::uint32_t mscratch = 0;
  std::array<std::uint8_t, 8> ram{};
  std::vector<std::uint32_t> breakpoints;
  std::vector<riscv::Watchpoint> watchpoints;
  int stopRequests = 0;
};

}  // namespace warploom::test
