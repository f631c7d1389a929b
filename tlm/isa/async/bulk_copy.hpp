// What one lane of a Bulk or a Tma asks for, and how its bytes enter and leave shared memory.
#pragma once

#include "tlm/isa/async/tensor_map.hpp"
#include "tlm/isa/warp/decoded.hpp"

namespace warploom::isa {

// Adjoining bytes of one row, within one aligned line of global memory.
struct CopyPiece {
  static constexpr unsigned kLineBytes = 128;

  std::uint64_t address = 0;
  std::uint32_t offset = 0;  // from the copy's shared address, before any swizzle
  unsigned bytes = 0;
  bool isOutside = false;  // of the tensor: a load fills it, and a store leaves it out
};

constexpr bool writesGlobalMemory(Transfer transfer) {
  return transfer == Transfer::Store || transfer == Transfer::Reduce;
}

struct BulkCopy {
  Transfer transfer = Transfer::Load;
  Atomic atomic = Atomic::Add;
  Format format = Format::U8;
  unsigned lane = 0;
  std::uint64_t address = 0;  // in global memory, of a shared source, or the generic one of the map
  std::uint32_t shared = 0;
  std::uint32_t mbarrier = 0;
  std::uint32_t bytes = 0;  // that the mbarrier is told of; a Tma's are known with its map

  // Where a load lands. `shared` and `mbarrier` then hold in each of these blocks.
  bool landsHere = true;
  std::uint32_t peers = 0;  // a bit for each rank

  bool isTensor = false;
  unsigned rank = 0;
  TensorMap::ByDimension<std::int32_t> corner{};
  std::optional<TensorMap> map{};

  // Faults have the lane as their thread. A map among the kernel's arguments is taken at once.
  Fault start(const Decoded& decoded, const Warp& warp, unsigned ofLane);
  [[nodiscard]] bool lacksMap() const { return isTensor && !map; }
  Fault takeMap(std::span<const std::uint8_t, TensorMap::kBytes> packed, const Block& block);

  [[nodiscard]] bool isLoad() const { return !isStore() && transfer != Transfer::Prefetch; }
  [[nodiscard]] bool isStore() const { return writesGlobalMemory(transfer); }
  // Of a Tma: it only asks for its map, and does not look at it.
  [[nodiscard]] bool prefetchesMap() const { return rank == 0 && transfer == Transfer::Prefetch; }
  [[nodiscard]] Fault faultAt(FaultKind kind, std::uint64_t where, bool isWrite = false) const {
    return {.kind = kind, .address = where, .isWrite = isWrite, .thread = lane};
  }

  // The shared address of the byte at that offset.
  [[nodiscard]] std::uint32_t placeOf(std::uint32_t offset) const;
  // Calls visit(shared address, bytes of the piece before it, bytes) for each adjoining part.
  void forEachPart(const CopyPiece& piece, auto visit) const {
    const bool isSwizzled = map && map->swizzleBytes != 0;
    for (unsigned done = 0, length = 0; done < piece.bytes; done += length) {
      const unsigned inChunk =
          TensorMap::kChunkBytes - (piece.offset + done) % TensorMap::kChunkBytes;
      length = isSwizzled ? std::min(inChunk, piece.bytes - done) : piece.bytes;
      visit(placeOf(piece.offset + done), done, length);
    }
  }
  // `data` is not read for a piece that is outside.
  void writeShared(Block& block, const CopyPiece& piece, const std::uint8_t* data) const;
  void readShared(const Block& block, const CopyPiece& piece, std::uint8_t* data) const;

 private:
  Fault findTargets(const Block& block, std::uint16_t multicastMask);
  [[nodiscard]] Fault checkShared(const Block& block, unsigned alignment,
                                  std::uint64_t extent) const;
};

// The pieces of a copy that has its map, in the order of shared memory.
class CopyPieces {
 public:
  CopyPieces() = default;
  explicit CopyPieces(const BulkCopy& copy);

  [[nodiscard]] bool areOver() const { return row_ == rows_; }
  CopyPiece next();

 private:
  void enterRow();

  const BulkCopy* copy_ = nullptr;
  std::uint32_t rows_ = 0;
  std::uint32_t rowBytes_ = 0;
  std::uint32_t pitch_ = 0;

  std::uint32_t row_ = 0;
  std::uint32_t done_ = 0;
  std::uint64_t rowAddress_ = 0;
  std::uint32_t insideFrom_ = 0;  // the bytes of the row that lie in the tensor
  std::uint32_t insideTo_ = 0;
};

}  // namespace warploom::isa
