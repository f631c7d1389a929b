// The 128 bytes that describe a tensor to the TMA, and what the other operands of a copy hold.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

// In the order of CUtensorMapDataType.
enum class Format : std::uint8_t {
  U8,
  U16,
  U32,
  S32,
  U64,
  S64,
  F16,
  F32,
  F64,
  Bf16,
  F32Ftz,
  Tf32,
  Tf32Ftz,
  Count
};

constexpr Type typeOf(Format format) {
  using enum Type;
  constexpr std::array kTypes{U8, U16, U32, S32, U64, S64, F16, F32, F64, Bf16, F32, F32, F32};
  return kTypes[static_cast<std::size_t>(format)];
}

// Whether the TMA can reduce such elements in that way.
constexpr bool canReduce(Atomic operation, Format format) {
  const Type type = typeOf(format);
  if (operation == Atomic::Inc || operation == Atomic::Dec) return type == Type::U32;
  if (type == Type::F16 || type == Type::Bf16) return operation <= Atomic::Max;
  if (format >= Format::F16) return operation == Atomic::Add;
  return bytesOf(type) >= 4;
}

// The third word of a Bulk's or a Tma's b. Its low half names the blocks of a multicast.
struct CopyControl {
  static constexpr unsigned kRankShift = 16;
  static constexpr unsigned kFormatShift = 20;

  unsigned rank = 0;           // of a Tma; 0 only fetches the map
  Format format = Format::U8;  // of a Bulk that reduces

  [[nodiscard]] constexpr std::uint32_t pack() const {
    return rank << kRankShift | static_cast<unsigned>(format) << kFormatShift;
  }
  static constexpr CopyControl unpack(std::uint32_t word) {
    return {word >> kRankShift & 0xf, static_cast<Format>(word >> kFormatShift & 0xf)};
  }
};

// Dimension 0 is the one whose elements adjoin.
struct TensorMap {
  static constexpr unsigned kBytes = 128;
  static constexpr unsigned kAlignment = 64;
  static constexpr unsigned kMostDimensions = 5;
  static constexpr unsigned kChunkBytes = 16;  // the unit of alignments, and of swizzles

  using Bytes = std::array<std::uint8_t, kBytes>;
  template <class T>
  using ByDimension = std::array<T, kMostDimensions>;

  std::uint64_t address = 0;
  unsigned rank = 0;
  Format format = Format::U8;
  unsigned swizzleBytes = 0;  // 0, 32, 64 or 128
  bool fillsWithNan = false;
  ByDimension<std::uint64_t> sizes{};
  ByDimension<std::uint64_t> strides{};  // in bytes; the first is unused
  ByDimension<std::uint32_t> box{};
  ByDimension<std::uint32_t> steps{};  // between the elements that are copied; the first is unused

  [[nodiscard]] unsigned elementBytes() const { return bytesOf(typeOf(format)); }
  [[nodiscard]] unsigned rowBytes() const { return box[0] * elementBytes(); }
  // In shared memory a row takes the whole width of a swizzle.
  [[nodiscard]] unsigned pitch() const { return swizzleBytes != 0 ? swizzleBytes : rowBytes(); }
  [[nodiscard]] unsigned countAlong(unsigned dimension) const {
    return (box[dimension] + steps[dimension] - 1) / steps[dimension];
  }
  [[nodiscard]] std::uint64_t rows() const;

  // It names the fields as cuTensorMapEncodeTiled does.
  [[nodiscard]] std::optional<std::string> whyInvalid() const;
  [[nodiscard]] Bytes pack() const;  // of a valid one
  static std::optional<TensorMap> unpack(std::span<const std::uint8_t, kBytes> bytes);
};

}  // namespace warploom::isa
