// Addresses and words of a whole warp at a time, between its rows and the host's memory.
#pragma once

#include <cstdint>

#include "tlm/isa/lanes/lanes.hpp"

namespace warploom::isa {

// What is known of the active lanes' addresses. It holds for any subset of them, and after all have
// moved by the same distance.
enum class Layout : std::uint8_t {
  Unknown,
  Near,        // words or wider, all within kNearBytes
  UnitStride,  // lane n has the nth element
  Uniform
};
inline constexpr unsigned kNearBytes = 128;

// A memory operand: each lane's base, which takes two rows if it is wide, plus an offset.
struct LaneAddresses {
  const std::uint32_t* base;
  std::uint32_t offset;  // signed, if wide
  bool isWide;
  unsigned lanes;
  LaneMask mask;  // not empty

  [[nodiscard]] std::uint64_t of(unsigned lane) const {
    if (!isWide) return base[lane] + offset;
    return (std::uint64_t{base[lanes + lane]} << 32 | base[lane]) +
           static_cast<std::int32_t>(offset);
  }
};

// The host's bytes behind some consecutive addresses.
struct Window {
  static constexpr std::uint32_t kMaxBytes = 1U << 30;

  std::uint8_t* bytes = nullptr;
  std::uint64_t first = 0;  // a multiple of four
  std::uint32_t size = 0;
};

struct AddressSurvey {
  Layout layout;
  bool areAligned;
  bool areInRange;  // for wide addresses, by their lower half
};

struct RowMoves {
  void (*fill)(std::uint32_t* row, std::uint32_t value, unsigned lanes);
  // Writes every lane's address, and tests those of the active ones against `rangeBytes`.
  AddressSurvey (*survey)(const LaneAddresses& operand, unsigned elementBytes,
                          std::uint32_t rangeBytes, std::uint64_t* addresses);
  // Reads words from a window that starts at 0. The addresses have been checked.
  void (*gather)(const Window& window, const std::uint64_t* addresses, unsigned lanes,
                 LaneMask mask, std::uint32_t* row);
  // These two do nothing, and return false, unless every active lane's word is aligned and lies in
  // the window. Of lanes that store to one word, the last wins.
  bool (*load)(const Window& window, const LaneAddresses& operand, std::uint32_t* row);
  bool (*store)(const Window& window, const LaneAddresses& operand, const std::uint32_t* row);
};

const RowMoves& rowMoves(HostVectors vectors);

inline const RowMoves& rowMoves() {
  static const RowMoves& fastest = rowMoves(availableHostVectors().back());
  return fastest;
}

}  // namespace warploom::isa
