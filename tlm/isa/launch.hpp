#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  bool operator==(const Dim3&) const = default;
  [[nodiscard]] std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
};

enum class Stage : std::uint8_t { Compute, Vertex, Geometry, Fragment };

constexpr const char* stageName(Stage stage) {
  constexpr std::array kNames{"compute", "vertex", "geometry", "fragment"};
  return kNames.at(static_cast<std::size_t>(stage));
}

// What the SMs know of a running kernel, or of one shader of a draw. Addresses are virtual.
struct Launch {
  std::uint64_t serial = 0;  // differs from launch to launch, and is never 0
  Dim3 grid{};
  Dim3 block{};

  std::uint64_t codeAddress = 0;  // aligned to 256 bytes, and readable to the next such boundary
  std::uint32_t codeWords = 0;
  unsigned registersPerThread = 0;

  unsigned sharedBytes = 0;  // header, arguments, static and dynamic variables
  unsigned dynamicSharedBytes = 0;
  std::vector<std::uint8_t> parameters;

  // localBytesPerThread, a multiple of 4, for every thread that the chip can hold at once.
  std::uint64_t localAddress = 0;
  unsigned localBytesPerThread = 0;

  std::uint64_t constantsAddress = 0;  // aligned and readable like the code
  unsigned constantsBytes = 0;
  std::uint64_t globalsAddress = 0;
  Stage stage = Stage::Compute;

  Dim3 cluster{};  // in blocks; the grid is made of whole ones
  // What an SM keeps for shared memory while it runs this; its L1 may borrow the rest.
  unsigned smSharedBytes = kAllSharedBytes;
  static constexpr unsigned kAllSharedBytes = ~0U;

  // Local memory set aside for each thread, if that is more than it uses. Kernels that share the
  // memory at once must agree on it.
  unsigned localStride = 0;
  unsigned priority = 0;  // the highest hands out its blocks first
  unsigned channel = 0;
};

enum class FaultKind : std::uint8_t {
  None,
  Unmapped,
  WriteProtected,
  Misaligned,
  SharedOutOfRange,
  LocalOutOfRange,
  ConstantOutOfRange,
  IllegalInstruction,
  Trap,
  BusError,    // the host or a DRAM refused the access
  BadTexture,  // the address is that of the descriptor
  BadTensorMap,
  BadMbarrier,
  BadCopy,
};

// Why and where a kernel was stopped.
struct Fault {
  FaultKind kind = FaultKind::None;
  std::uint64_t address = 0;
  bool isWrite = false;
  Pc pc = 0;
  unsigned sm = 0;
  Dim3 block{0, 0, 0};
  unsigned thread = 0;       // counted through the block, x first
  std::uint64_t launch = 0;  // its serial

  explicit operator bool() const { return kind != FaultKind::None; }
};

}  // namespace warploom::isa
