#include "tlm/isa/warp/access.hpp"

#include <algorithm>

#include "tlm/isa/cluster/peers.hpp"

namespace warploom::isa {
namespace {

std::uint64_t wideValue(const Access& access, const std::uint32_t* rows, unsigned lane) {
  const std::uint64_t high = bytesOf(access.type) == 8 ? rows[access.lanes + lane] : 0;
  return high << 32 | rows[lane];
}

}  // namespace

FaultKind Accesses::resolve(const Decoded& decoded, Warp& warp, LaneMask mask) {
  const Instruction& instruction = decoded.instruction;
  Access& access = parts_[0];
  access.opcode = instruction.opcode;
  access.type = instruction.modifiers.type;
  access.atomic = instruction.modifiers.atomic;
  access.mask = mask;
  access.result = decoded.resultIn(warp);
  access.data = decoded.sources[1].in(warp);
  access.swap = decoded.sources[2].in(warp);
  return place(decoded, 0, warp);
}

FaultKind Accesses::resolveOperand(const Decoded& decoded, unsigned position, Warp& warp,
                                   LaneMask mask, std::uint32_t* row) {
  Access& access = parts_[0];
  access.opcode = Opcode::Ld;
  access.type = Type::U32;
  access.mask = mask;
  access.result = row;
  const FaultKind fault = place(decoded, position, warp);
  if (fault != FaultKind::None || atPeers_ == 0) return fault;
  return fail(access, FaultKind::SharedOutOfRange, lowestBit(atPeers_));
}

FaultKind Accesses::place(const Decoded& decoded, unsigned position, const Warp& warp) {
  Access& access = parts_[0];
  access.space = decoded.instruction.src[position].kind;
  access.lanes = warp.lanes;
  count_ = 1;
  atPeers_ = 0;
  if (access.mask == 0) [[unlikely]] {
    count_ = access.space == OperandKind::Generic ? 0 : 1;
    return FaultKind::None;
  }
  const unsigned size = bytesOf(access.type);
  const LaneAddresses addresses = decoded.addressesOf(position, warp, access.mask);
  const AddressSurvey survey =
      rowMoves().survey(addresses, size, warp.block->shared.size(), access.address.data());
  access.layout = survey.layout;
  for (const unsigned lane : BitsOf(survey.areAligned ? 0 : access.mask)) {
    if (access.address[lane] % size != 0) return fail(access, FaultKind::Misaligned, lane);
  }
  if (access.space == OperandKind::Global ||
      (access.space == OperandKind::Shared && survey.areInRange && !addresses.isWide)) {
    return FaultKind::None;
  }
  return access.space == OperandKind::Generic ? splitByWindow(warp) : confine(warp);
}

FaultKind Accesses::splitByWindow(const Warp& warp) {
  const Access generic = parts_[0];
  LaneMask left = generic.mask;
  count_ = 0;
  for (const auto& [space, start] : {std::pair{OperandKind::Shared, kSharedWindow},
                                     {OperandKind::Local, kLocalWindow},
                                     {OperandKind::Global, 0}}) {
    LaneMask inside = 0;
    for (const unsigned lane : BitsOf(left)) {
      if (space == OperandKind::Global || generic.address[lane] - start < kWindowBytes)
        inside |= bit(lane);
    }
    if (inside == 0) continue;
    left &= ~inside;
    Access& part = parts_[count_++] = generic;
    part.space = space;
    part.mask = inside;
    for (const unsigned lane : BitsOf(inside)) part.address[lane] -= start;
    if (const FaultKind fault = confine(warp); fault != FaultKind::None) return fault;
  }
  return FaultKind::None;
}

// Checks the latest part against its space, and turns offsets into virtual addresses.
FaultKind Accesses::confine(const Warp& warp) {
  Access& access = parts_[count_ - 1];
  const Launch& launch = *warp.block->launch;
  FaultKind fault = FaultKind::None;
  if (access.space == OperandKind::Shared) {
    fault = checkRange(access, warp.block->shared.size(), FaultKind::SharedOutOfRange);
    if (fault != FaultKind::None) fault = confineToCluster(access, *warp.block);
  } else if (access.space == OperandKind::Constant) {
    fault = checkRange(access, launch.constantsBytes, FaultKind::ConstantOutOfRange);
    for (unsigned lane = 0; lane < access.lanes; ++lane)
      access.address[lane] += launch.constantsAddress;
  } else if (access.space == OperandKind::Local) {
    if (access.opcode == Opcode::Atom)
      return fail(access, FaultKind::IllegalInstruction, lowestBit(access.mask));
    fault = checkRange(access, launch.localBytesPerThread, FaultKind::LocalOutOfRange);
    interleaveLocal(warp);
  }
  return fault;
}

// All blocks have as much shared memory.
FaultKind Accesses::confineToCluster(Access& access, const Block& block) {
  access.layout = Layout::Unknown;
  for (const unsigned lane : BitsOf(access.mask)) {
    const std::uint64_t address = withoutRank(block.rank, access.address[lane]);
    const bool isAtPeer = isOfPeer(block, address);
    if ((isAtPeer ? offsetInBlock(address) : address) + bytesOf(access.type) > block.shared.size())
      return fail(access, FaultKind::SharedOutOfRange, lane);
    access.address[lane] = address;
    atPeers_ |= isAtPeer ? bit(lane) : 0;
  }
  return FaultKind::None;
}

FaultKind Accesses::checkRange(const Access& access, std::uint64_t bytes, FaultKind kind) {
  const unsigned size = bytesOf(access.type);
  const LaneMask distinct =
      access.layout == Layout::Uniform ? access.mask & -access.mask : access.mask;
  for (const unsigned lane : BitsOf(distinct)) {
    if (access.address[lane] + size > bytes) return fail(access, kind, lane);
  }
  return FaultKind::None;
}

// The same word of every lane lies side by side, so that a warp's access coalesces.
void Accesses::interleaveLocal(const Warp& warp) {
  Access& first = parts_[count_ - 1];
  const unsigned rowBytes = first.lanes * 4;
  first.layout = Layout::Unknown;
  for (unsigned lane = 0; lane < first.lanes; ++lane) {
    const std::uint64_t offset = first.address[lane];
    first.address[lane] = warp.localAddress + offset / 4 * rowBytes + lane * 4 + offset % 4;
  }
  const unsigned words = bytesOf(first.type) / 4;
  if (words > 1) first.type = Type::U32;
  for (unsigned word = 1; word < words; ++word) {
    Access& part = parts_[count_++] = first;
    part.result += word * first.lanes;
    part.data += word * first.lanes;
    for (unsigned lane = 0; lane < first.lanes; ++lane) part.address[lane] += word * rowBytes;
  }
}

FaultKind Accesses::fail(const Access& access, FaultKind kind, unsigned lane) {
  fault_ = access.faultAt(kind, lane);
  return kind;
}

void updateAtomically(const Access& access, unsigned lane, std::uint8_t* bytes) {
  const unsigned size = bytesOf(access.type);
  if (size == 4) {
    access.result[lane] =
        updateWord(access.atomic, access.type, bytes, access.data[lane], access.swap[lane]);
    return;
  }
  std::uint64_t old = 0;
  std::memcpy(&old, bytes, size);
  const std::uint64_t updated =
      applyAtomic(access.atomic, access.type, old, wideValue(access, access.data, lane),
                  wideValue(access, access.swap, lane));
  std::memcpy(bytes, &updated, size);
  access.result[lane] = static_cast<std::uint32_t>(old);
  if (size == 8) access.result[access.lanes + lane] = static_cast<std::uint32_t>(old >> 32);
}

void performShared(const Access& access, Block& block) {
  if (access.opcode == Opcode::Ld && bytesOf(access.type) == 4) {
    rowMoves().gather(sharedWindowOf(block), access.address.data(), access.lanes, access.mask,
                      access.result);
    return;
  }
  performLanes(access, access.mask,
               [base = block.shared.data()](std::uint64_t address) { return base + address; });
}

}  // namespace warploom::isa
