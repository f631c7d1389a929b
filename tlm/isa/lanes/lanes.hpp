// The arithmetic of the SP, SFU and double unit, a whole warp at a time. Both simulation modes
// and the toolchain's constant folding use it.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

using LaneMask = std::uint64_t;
inline constexpr unsigned kMaxLanes = 64;
inline constexpr unsigned kUsualLanes = 32;  // which some short cuts are for

constexpr LaneMask firstLanes(unsigned count) {
  return count >= kMaxLanes ? ~LaneMask{0} : (LaneMask{1} << count) - 1;
}

// A register is a row of `lanes` words; the upper word of a 64-bit value lies in the next row.
// The result may be the same row as a source. Lanes outside `mask` hold arbitrary bits.
struct LaneOperands {
  std::array<const std::uint32_t*, 3> source{};  // by position, before negate and absolute
  std::array<LaneMask, 3> predicate{};           // by position, after negate
  std::uint32_t* result = nullptr;               // written under `mask` only
  LaneMask predicateResult = 0;                  // meaningful under `mask` only
  LaneMask mask = 0;
  unsigned lanes = 0;  // 16, 32 or 64
};

// Expects the host's default floating-point environment; see ScopedFloatEnvironment.
using LaneFunction = void (*)(const Instruction&, LaneOperands&);

// The code paths, which all give the same bits.
enum class HostVectors : std::uint8_t { Baseline, Avx2, Avx512 };

// Those that this processor can run, the fastest last.
std::span<const HostVectors> availableHostVectors();

// For any legal instruction of the Sp, Sfu or Dp unit.
LaneFunction laneFunction(const Instruction& instruction,
                          HostVectors vectors = availableHostVectors().back());

// What an Atom leaves in memory that held `old`. Narrow values are zero-extended.
std::uint64_t applyAtomic(Atomic operation, Type type, std::uint64_t old, std::uint64_t b,
                          std::uint64_t c);

// Applies that to 32 bits of memory, and returns what they held.
inline std::uint32_t updateWord(Atomic operation, Type type, std::uint8_t* bytes, std::uint32_t b,
                                std::uint32_t c) {
  std::uint32_t old = 0;
  std::memcpy(&old, bytes, sizeof old);
  const bool counts = operation == Atomic::Add && (type == Type::U32 || type == Type::S32);
  const std::uint32_t updated = counts ? old + b : applyAtomic(operation, type, old, b, c);
  std::memcpy(bytes, &updated, sizeof updated);
  return old;
}

}  // namespace warploom::isa
