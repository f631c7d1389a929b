#include "tlm/isa/async/bulk_copy.hpp"

#include <algorithm>
#include <cstring>

#include "tlm/isa/async/mbarrier.hpp"
#include "tlm/isa/cluster/peers.hpp"

namespace warploom::isa {
namespace {

constexpr unsigned kChunk = TensorMap::kChunkBytes;
constexpr unsigned kLine = CopyPiece::kLineBytes;

// What the chips put into each half of an element for a NaN: 0x7ff7.
constexpr std::array<std::uint8_t, 2> kNanBytes{0xf7, 0x7f};

// To the nearest value with 10 bits of mantissa, and ties to even.
void roundToTf32(std::uint8_t* bytes, unsigned length) {
  constexpr unsigned kDropped = 13;
  constexpr std::uint32_t kExponent = 0x7f80'0000;
  for (unsigned at = 0; at < length; at += 4) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, bytes + at, 4);
    if ((bits & kExponent) == kExponent) continue;
    bits = (bits + (1U << (kDropped - 1)) - 1 + (bits >> kDropped & 1)) >> kDropped << kDropped;
    std::memcpy(bytes + at, &bits, 4);
  }
}

}  // namespace

Fault BulkCopy::start(const Decoded& decoded, const Warp& warp, unsigned ofLane) {
  const Block& block = *warp.block;
  const auto b = [&](unsigned word) { return wordOf(decoded, warp, 1, ofLane, word); };
  const CopyControl control = CopyControl::unpack(b(2));
  *this = {.transfer = decoded.instruction.modifiers.transfer,
           .atomic = decoded.instruction.modifiers.atomic,
           .format = control.format,
           .lane = ofLane,
           .address = addressOf(decoded, warp, ofLane),
           .shared = b(0),
           .mbarrier = b(1),
           .isTensor = decoded.instruction.opcode == Opcode::Tma,
           .rank = control.rank};
  if (const Fault fault = isLoad() ? findTargets(block, b(2)) : Fault{}) return fault;

  if (!isTensor) {
    bytes = b(3);
    if (address % kChunk != 0) return faultAt(FaultKind::Misaligned, address, isStore());
    if (bytes % kChunk != 0 || format >= Format::Count) return faultAt(FaultKind::BadCopy, address);
    if (transfer == Transfer::BetweenBlocks && sharedBytesAt(block, address, bytes) == nullptr)
      return faultAt(FaultKind::SharedOutOfRange, address);
    return checkShared(block, kChunk, bytes);
  }
  for (unsigned i = 0; i < corner.size(); ++i)
    corner[i] = static_cast<std::int32_t>(i < 4 ? wordOf(decoded, warp, 2, lane, i) : b(3));
  if (address - kSharedWindow < kWindowBytes) {
    const std::uint8_t* packed = sharedBytesAt(block, address - kSharedWindow, TensorMap::kBytes);
    if (packed == nullptr) return faultAt(FaultKind::BadTensorMap, address);
    return takeMap(std::span<const std::uint8_t, TensorMap::kBytes>(packed, TensorMap::kBytes),
                   block);
  }
  if (address - kLocalWindow < kWindowBytes) return faultAt(FaultKind::BadTensorMap, address);
  return address % TensorMap::kAlignment == 0 ? Fault{} : faultAt(FaultKind::Misaligned, address);
}

// All blocks have as much shared memory, so what fits in this one fits in its peers.
Fault BulkCopy::findTargets(const Block& block, std::uint16_t multicastMask) {
  const auto rankOf = [&](std::uint32_t place) -> std::uint64_t {
    return place == offsetInBlock(place) ? block.rank : rankIn(place);
  };
  const unsigned blocks = block.cluster != nullptr ? block.cluster->size : 1;
  if (rankOf(shared) >= blocks) return faultAt(FaultKind::SharedOutOfRange, shared, true);
  const bool isMulticast = transfer == Transfer::Multicast;
  if (isMulticast ? rankOf(mbarrier) >= blocks : rankOf(mbarrier) != rankOf(shared))
    return faultAt(FaultKind::BadMbarrier, mbarrier);
  const std::uint32_t targets = isMulticast ? multicastMask : bit(rankOf(shared));
  shared = offsetInBlock(shared);
  mbarrier = offsetInBlock(mbarrier);
  if (targets >> blocks != 0) {
    const unsigned absent = std::min(blocks + lowestBit(targets >> blocks), kLastRank);
    return faultAt(FaultKind::SharedOutOfRange, addressInRank(absent, shared), true);
  }
  landsHere = (targets & bit(block.rank)) != 0;
  peers = targets & ~bit(block.rank);
  const Fault fault = landsHere ? checkMbarrier(block, mbarrier) : Fault{};
  return fault ? faultAt(fault.kind, fault.address) : Fault{};
}

Fault BulkCopy::takeMap(std::span<const std::uint8_t, TensorMap::kBytes> packed,
                        const Block& block) {
  if (prefetchesMap()) {
    isTensor = false;
    return {};
  }
  map = TensorMap::unpack(packed);
  if (!map || map->rank != rank) return faultAt(FaultKind::BadTensorMap, address);
  format = map->format;
  const std::int64_t start = std::int64_t{corner[0]} * map->elementBytes();
  if (start % kChunk != 0) return faultAt(FaultKind::Misaligned, map->address + start, isStore());
  const auto isNegative = [](std::int32_t coordinate) { return coordinate < 0; };
  if ((isStore() && std::any_of(corner.begin(), corner.begin() + rank, isNegative)) ||
      map->rows() * map->pitch() > kWindowBytes) {
    return faultAt(FaultKind::BadCopy, address);
  }
  bytes = map->rows() * map->rowBytes();
  // A swizzle may move the last row's chunks anywhere within its pitch.
  return checkShared(block, kLine, map->rows() * map->pitch());
}

Fault BulkCopy::checkShared(const Block& block, unsigned alignment, std::uint64_t extent) const {
  if (transfer == Transfer::Prefetch) return {};
  if (transfer == Transfer::Reduce && !canReduce(atomic, format))
    return faultAt(FaultKind::BadCopy, address);
  if (shared % alignment != 0) return faultAt(FaultKind::Misaligned, shared, isLoad());
  if (sharedBytesAt(block, shared, extent) != nullptr) return {};
  return faultAt(FaultKind::SharedOutOfRange, std::max<std::uint64_t>(shared, block.shared.size()),
                 isLoad());
}

// The number of the line of 128 bytes flips the number of the chunk within the swizzle's width.
std::uint32_t BulkCopy::placeOf(std::uint32_t offset) const {
  const std::uint32_t plain = shared + offset;
  if (!map || map->swizzleBytes == 0) return plain;
  return plain ^ plain / kLine % (map->swizzleBytes / kChunk) * kChunk;
}

void BulkCopy::writeShared(Block& block, const CopyPiece& piece, const std::uint8_t* data) const {
  forEachPart(piece, [&](std::uint32_t place, unsigned done, unsigned length) {
    std::uint8_t* to = sharedBytesAt(block, place, length);
    if (piece.isOutside) {
      const bool isNan = map && map->fillsWithNan;
      for (unsigned i = 0; i < length; ++i) to[i] = isNan ? kNanBytes[i % 2] : 0;
      return;
    }
    std::memcpy(to, data + done, length);
    if (format >= Format::Tf32) roundToTf32(to, length);
  });
}

void BulkCopy::readShared(const Block& block, const CopyPiece& piece, std::uint8_t* data) const {
  forEachPart(piece, [&](std::uint32_t place, unsigned done, unsigned length) {
    std::memcpy(data + done, sharedBytesAt(block, place, length), length);
  });
}

CopyPieces::CopyPieces(const BulkCopy& copy)
    : copy_(&copy),
      rows_(copy.map ? copy.map->rows() : std::min(copy.bytes, 1U)),
      rowBytes_(copy.map ? copy.map->rowBytes() : copy.bytes),
      pitch_(copy.map ? copy.map->pitch() : copy.bytes) {
  enterRow();
}

CopyPiece CopyPieces::next() {
  CopyPiece piece{.address = rowAddress_ + done_,
                  .offset = row_ * pitch_ + done_,
                  .isOutside = done_ < insideFrom_ || done_ >= insideTo_};
  const std::uint32_t end = done_ >= insideTo_ ? rowBytes_
                            : piece.isOutside  ? insideFrom_
                                               : insideTo_;
  piece.bytes = std::min<std::uint32_t>(end - done_, kLine - piece.address % kLine);
  done_ += piece.bytes;
  if (done_ == rowBytes_) {
    ++row_;
    enterRow();
  }
  return piece;
}

void CopyPieces::enterRow() {
  done_ = 0;
  if (!copy_->map) {
    rowAddress_ = copy_->address;
    insideTo_ = rowBytes_;
    return;
  }
  const TensorMap& map = *copy_->map;
  const std::int64_t start = std::int64_t{copy_->corner[0]} * map.elementBytes();
  const auto width = static_cast<std::int64_t>(map.sizes[0] * map.elementBytes());
  rowAddress_ = map.address + start;
  insideFrom_ = std::clamp<std::int64_t>(-start, 0, rowBytes_);
  insideTo_ = std::clamp<std::int64_t>(width - start, 0, rowBytes_);
  for (unsigned i = 1, left = row_; i < map.rank; left /= map.countAlong(i++)) {
    const std::uint64_t index =
        std::int64_t{copy_->corner[i]} + left % map.countAlong(i) * map.steps[i];
    if (index >= map.sizes[i]) insideTo_ = 0;
    rowAddress_ += index * map.strides[i];
  }
}

}  // namespace warploom::isa
