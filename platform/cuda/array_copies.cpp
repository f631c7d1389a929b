#include "platform/cuda/array_copies.hpp"

#include <algorithm>
#include <vector>

#include "platform/cuda/error.hpp"
#include "tlm/isa/alignment.hpp"

namespace warploom::cuda {
namespace {

using Bytes = std::vector<std::uint8_t>;

// The part of an array that a copy touches: a box, of whose bytes it may leave some out at each
// end.
struct Region {
  Extent box;
  cudaPos corner{};
  std::uint64_t skipped = 0;
  std::uint64_t bytes = 0;
};

Region boxIn(const Array& array, const cudaPos& at, Extent extent) {
  const WlTexture& texels = array.texels;
  if (!fits(at.x, extent.width, array.rowBytes()) || !fits(at.y, extent.height, texels.height) ||
      !fits(at.z, extent.depth, texels.depth)) {
    fail(cudaErrorInvalidValue,
         "{} bytes x {} x {} at ({}, {}, {}) do not fit in an array of {} bytes x {} x {}",
         extent.width, extent.height, extent.depth, at.x, at.y, at.z, array.rowBytes(),
         texels.height, texels.depth);
  }
  return {extent, at, 0, extent.volume()};
}

Region runIn(const Array& array, const cudaPos& at, std::uint64_t bytes) {
  const std::uint64_t row = array.rowBytes();
  if (at.x >= row || at.y >= array.texels.height ||
      bytes > (array.texels.height - at.y) * row - at.x) {
    fail(cudaErrorInvalidValue, "{} bytes at ({}, {}) do not fit in an array of {} bytes x {}",
         bytes, at.x, at.y, row, array.texels.height);
  }
  return {{row, roundUp(at.x + bytes, row) / row}, {0, at.y, 0}, at.x, bytes};
}

// The host's copy of the bands that hold a region.
class Bands {
 public:
  Bands(const Array& array, const Region& region) : array_(array), region_(region) {
    const auto& [box, corner, skipped, bytes] = region;
    const std::uint64_t band = array.bandRows();
    const std::uint64_t first = array.rowOf(corner.y, corner.z) / band * band;
    const std::uint64_t end = array.rowOf(corner.y + box.height, corner.z + box.depth - 1);
    start_ = first * array.texels.pitch;
    image_.resize((roundUp(end, band) - first) * array.texels.pitch);
  }

  void move(Transfers& transfers, cudaMemcpyKind kind, OptionalStream stream) {
    const Extent all{image_.size()};
    const Rows onHost = packedRows(image_.data(), all);
    const Rows onDevice{array_.texels.address + start_, all.width};
    const bool isUpload = kind == cudaMemcpyHostToDevice;
    transfers.copy(isUpload ? onDevice : onHost, isUpload ? onHost : onDevice, all, kind, stream);
  }

  // Whether they hold no other texels.
  [[nodiscard]] bool areFilled() const {
    const auto& [box, corner, skipped, bytes] = region_;
    const std::uint64_t end = corner.y + box.height;
    const bool reachesEnd = end == array_.texels.height;
    const bool isAligned =
        corner.y % array_.bandRows() == 0 && (reachesEnd || end % array_.bandRows() == 0);
    return bytes == box.volume() && box.width == array_.rowBytes() && isAligned &&
           (box.depth == 1 || box.height == array_.texels.height);
  }

  // Calls visit(pointer, position in the region, bytes) for each contiguous piece.
  template <class Visit>
  void forEachPiece(Visit visit) {
    const auto& [box, corner, skipped, bytes] = region_;
    for (std::uint64_t done = 0; done < bytes;) {
      const std::uint64_t row = (skipped + done) / box.width;
      const std::uint64_t column = (skipped + done) % box.width;
      const std::uint64_t x = corner.x + column;
      const std::uint64_t length =
          std::min({bytes - done, box.width - column, WL_SECTOR_WIDTH - x % WL_SECTOR_WIDTH});
      const std::uint64_t offset = array_.offsetOf(
          x, array_.rowOf(corner.y + row % box.height, corner.z + row / box.height));
      visit(&image_[offset - start_], done, length);
      done += length;
    }
  }

 private:
  const Array& array_;
  Region region_;
  std::uint64_t start_ = 0;
  Bytes image_;
};

void checkKind(const ArrayCopy& copy) {
  const cudaMemcpyKind kind = copy.kind;
  if (kind == cudaMemcpyDefault || kind == cudaMemcpyDeviceToDevice ||
      (kind == cudaMemcpyHostToDevice && !copy.from.array) ||
      (kind == cudaMemcpyDeviceToHost && !copy.to.array)) {
    return;
  }
  fail(cudaErrorInvalidMemcpyDirection, "an array is on the device, which kind {} does not say",
       static_cast<int>(kind));
}

// The kind of the copy between the program's linear memory and the host's buffer.
cudaMemcpyKind linearKindOf(const ArrayCopy& copy) {
  if (copy.kind == cudaMemcpyDefault) return cudaMemcpyDefault;
  if (copy.kind != cudaMemcpyDeviceToDevice) return cudaMemcpyHostToHost;
  return copy.to.array ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
}

template <class RegionIn>
void perform(Transfers& transfers, const ArrayCopy& copy, Extent extent, RegionIn regionIn) {
  checkKind(copy);
  if (extent.isEmpty()) return;
  const auto bandsOf = [&](const CopyEnd& end) -> std::optional<Bands> {
    if (!end.array) return std::nullopt;
    return Bands(*end.array, regionIn(*end.array, end.at));
  };
  std::optional<Bands> to = bandsOf(copy.to);
  std::optional<Bands> from = bandsOf(copy.from);
  Bytes packed(extent.volume());
  const Rows staged = packedRows(packed.data(), extent);

  if (from) {
    from->move(transfers, cudaMemcpyDeviceToHost, copy.stream);
    from->forEachPiece([&](const std::uint8_t* piece, std::uint64_t position, std::uint64_t bytes) {
      std::copy_n(piece, bytes, &packed[position]);
    });
  } else {
    transfers.copy(staged, copy.from.linear, extent, linearKindOf(copy), copy.stream);
  }
  if (to) {
    if (!to->areFilled()) to->move(transfers, cudaMemcpyDeviceToHost, copy.stream);
    to->forEachPiece([&](std::uint8_t* piece, std::uint64_t position, std::uint64_t bytes) {
      std::copy_n(&packed[position], bytes, piece);
    });
    to->move(transfers, cudaMemcpyHostToDevice, copy.stream);
  } else {
    transfers.copy(copy.to.linear, staged, extent, linearKindOf(copy), copy.stream);
  }
}

}  // namespace

void copyArrayBox(Transfers& transfers, const ArrayCopy& copy, Extent extent) {
  perform(transfers, copy, extent,
          [&](const Array& array, const cudaPos& at) { return boxIn(array, at, extent); });
}

void copyArrayRun(Transfers& transfers, const ArrayCopy& copy, std::uint64_t bytes) {
  perform(transfers, copy, {bytes},
          [&](const Array& array, const cudaPos& at) { return runIn(array, at, bytes); });
}

}  // namespace warploom::cuda
