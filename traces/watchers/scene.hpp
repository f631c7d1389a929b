#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tlm/gpu.hpp"
#include "traces/dump.hpp"
#include "traces/find_units.hpp"
#include "traces/watchers/instruction_texts.hpp"
#include "traces/watchers/transaction_ids.hpp"

namespace warploom {

class RtlSignals;

inline constexpr unsigned kDrawBits = 32;

// The first things that the dump recorded, for a viewer to open on. Times are in SystemC's units.
struct Focus {
  struct Trip {
    std::uint32_t id = 0;
    unsigned sm = 0;
    unsigned partition = 0;
    unsigned bank = 0;
    std::uint64_t sentAt = 0;
    std::uint64_t backAt = 0;  // 0 while it is under way
  };

  [[nodiscard]] bool follows(std::uint32_t id) const { return trip && trip->id == id; }

  std::optional<std::uint64_t> kernelAt;
  std::optional<std::uint64_t> issueAt;
  std::optional<std::uint64_t> frameAt;
  std::optional<std::uint64_t> frameEndAt;
  std::optional<Trip> trip;  // of an LSU's transaction
  bool anySmWillDo = true;   // unless some LSU is in the dump
};

// What the watchers of one GPU share.
struct Scene {
  Gpu& gpu;
  Dump& dump;
  bool showsGraphics;
  TransactionIds ids{};
  InstructionTexts texts{};
  Focus focus{};
};

inline std::string numbered(const std::string& name, std::size_t number) {
  return name + std::to_string(number);
}

// Blocks are counted through the grid, x first.
inline std::uint64_t numberOf(const isa::Dim3& block, const isa::Dim3& grid) {
  return block.x + grid.x * (block.y + std::uint64_t{grid.y} * block.z);
}

// Each declares the signals of one part of the GPU, and attaches to that part's probes.
void watchFrontEnd(Scene& scene);
void watchSpa(Scene& scene);
void watchRtl(Scene& scene, const RtlSignals& rtl, const ClockDomain& clock,
              const std::string& scope);
void watchGraphics(Scene& scene);
void watchMemory(Scene& scene);
void watchDram(Scene& scene);

}  // namespace warploom
