// Memory instructions: which bytes each lane means, and how data moves between them and registers.
#pragma once

#include <cstring>
#include <span>

#include "tlm/isa/warp/bits.hpp"
#include "tlm/isa/warp/decoded.hpp"

namespace warploom::isa {

// One warp's access to one space. Its addresses are aligned and, unless Global, in range.
struct Access {
  OperandKind space = OperandKind::Global;  // never Generic
  Opcode opcode = Opcode::Ld;
  Type type = Type::U32;
  Atomic atomic = Atomic::Add;
  Layout layout = Layout::Unknown;
  LaneMask mask = 0;
  unsigned lanes = 0;  // words in a row
  std::uint32_t* result = nullptr;
  const std::uint32_t* data = nullptr;
  const std::uint32_t* swap = nullptr;
  // Shared: within the block's shared memory, or with the rank of a peer. Other spaces: virtual.
  std::array<std::uint64_t, kMaxLanes> address{};

  [[nodiscard]] Fault faultAt(FaultKind kind, unsigned lane) const {
    return {
        .kind = kind, .address = address[lane], .isWrite = opcode != Opcode::Ld, .thread = lane};
  }
};

// The accesses that one instruction makes. A Generic operand may reach three spaces, and local
// memory interleaves the lanes word by word, so a wide access to it is several.
class Accesses {
 public:
  // For a Ld, St or Atom.
  FaultKind resolve(const Decoded& decoded, Warp& warp, LaneMask mask);
  // For a memory operand of arithmetic, to be read into `row`.
  FaultKind resolveOperand(const Decoded& decoded, unsigned position, Warp& warp, LaneMask mask,
                           std::uint32_t* row);

  // After a failure: its address and lane.
  [[nodiscard]] const Fault& fault() const { return fault_; }
  // Otherwise. A Shared access comes first, and only a Generic operand can leave none.
  [[nodiscard]] std::span<const Access> all() const { return {parts_.data(), count_}; }
  // Those of the Shared access whose addresses are in other blocks of the cluster.
  [[nodiscard]] LaneMask lanesAtPeers() const { return atPeers_; }

 private:
  FaultKind place(const Decoded& decoded, unsigned position, const Warp& warp);
  FaultKind splitByWindow(const Warp& warp);
  FaultKind confine(const Warp& warp);
  FaultKind confineToCluster(Access& access, const Block& block);
  FaultKind checkRange(const Access& access, std::uint64_t bytes, FaultKind kind);
  void interleaveLocal(const Warp& warp);
  FaultKind fail(const Access& access, FaultKind kind, unsigned lane);

  std::array<Access, 2 + kWidestOperand> parts_;
  std::size_t count_ = 0;
  LaneMask atPeers_ = 0;
  Fault fault_;
};

// The functions below take `locate(address)`, which gives the host's pointer to those bytes or
// nullptr. They stop at such a lane, and return the lanes not done.

namespace detail {

template <class Locate, class Move>
LaneMask forEachLane(const Access& access, LaneMask mask, Locate& locate, Move move) {
  for (; mask != 0; mask &= mask - 1) {
    const std::size_t lane = lowestBit(mask);
    auto* bytes = locate(access.address[lane]);
    if (bytes == nullptr) break;
    move(lane, bytes);
  }
  return mask;
}

// Calls `with` on a value of the type that memory holds.
template <class With>
LaneMask withElement(Type type, With with) {
  switch (type) {
    case Type::U8: return with(std::array<std::uint8_t, 1>{});
    case Type::S8: return with(std::array<std::int8_t, 1>{});
    case Type::U16:
    case Type::Bf16:
    case Type::F16: return with(std::array<std::uint16_t, 1>{});
    case Type::S16: return with(std::array<std::int16_t, 1>{});
    case Type::U64:
    case Type::S64:
    case Type::F64: return with(std::array<std::uint32_t, 2>{});
    case Type::B128: return with(std::array<std::uint32_t, 4>{});
    default: return with(std::array<std::uint32_t, 1>{});
  }
}

}  // namespace detail

template <class Locate>
LaneMask loadLanes(const Access& access, LaneMask mask, Locate locate) {
  return detail::withElement(access.type, [&](auto element) {
    return detail::forEachLane(access, mask, locate,
                               [element, rows = access.result, stride = access.lanes](
                                   std::size_t lane, const std::uint8_t* bytes) mutable {
                                 std::memcpy(element.data(), bytes, sizeof element);
                                 for (std::size_t row = 0; row < element.size(); ++row) {
                                   rows[row * stride + lane] =
                                       static_cast<std::uint32_t>(+element[row]);
                                 }
                               });
  });
}

template <class Locate>
LaneMask storeLanes(const Access& access, const std::uint32_t* rows, LaneMask mask, Locate locate) {
  return detail::withElement(access.type, [&](auto element) {
    return detail::forEachLane(
        access, mask, locate,
        [element, rows, stride = access.lanes](std::size_t lane, std::uint8_t* bytes) mutable {
          for (std::size_t row = 0; row < element.size(); ++row)
            element[row] = rows[row * stride + lane];
          std::memcpy(bytes, element.data(), sizeof element);
        });
  });
}

void updateAtomically(const Access& access, unsigned lane, std::uint8_t* bytes);

template <class Locate>
LaneMask performLanes(const Access& access, LaneMask mask, Locate locate) {
  if (access.opcode == Opcode::Ld) return loadLanes(access, mask, locate);
  if (access.opcode == Opcode::St) return storeLanes(access, access.data, mask, locate);
  return detail::forEachLane(access, mask, locate, [&](std::size_t lane, std::uint8_t* bytes) {
    updateAtomically(access, lane, bytes);
  });
}

inline Window sharedWindowOf(Block& block) {
  return {block.shared.data(), 0, static_cast<std::uint32_t>(block.shared.size())};
}

void performShared(const Access& access, Block& block);

}  // namespace warploom::isa
