#include "platform/cuda/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "platform/cuda/dma_mapping.hpp"
#include "platform/cuda/error.hpp"

namespace warploom::cuda {
namespace {

constexpr std::uint64_t kRowsAtOnce = 100;  // as Queues::hasRoom promises

// Pinned and managed memory may stand on either side.
void checkSide(const char* role, std::uint64_t address, Place place, bool saidToBeDevice) {
  if (place == (saidToBeDevice ? Place::Pageable : Place::Video)) {
    fail(cudaErrorInvalidValue, "the {} {:#x} should be a {} pointer, but is not", role, address,
         saidToBeDevice ? "device" : "host");
  }
}

// Rows are counted on through the layers.
std::uint64_t offsetOf(Rows rows, Extent extent, std::uint64_t row) {
  return row / extent.height * rows.layerPitch + row % extent.height * rows.pitch;
}

std::uint64_t spanOf(Rows rows, Extent extent) {
  return offsetOf(rows, extent, extent.height * extent.depth - 1) + extent.width;
}

// Makes one long row of those that have no gap on either side.
Extent joinRows(Rows to, Rows from, Extent extent) {
  if (to.pitch != extent.width || from.pitch != extent.width) return extent;
  const std::uint64_t layer = extent.width * extent.height;
  if (to.layerPitch != layer || from.layerPitch != layer) return {layer, 1, extent.depth};
  return {layer * extent.depth};
}

}  // namespace

void Transfers::copy(Rows to, Rows from, Extent extent, cudaMemcpyKind kind,
                     OptionalStream stream) {
  cudaStream_t const inStream = stream.value_or(nullptr);
  streams_.find(inStream);
  if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault) {
    fail(cudaErrorInvalidMemcpyDirection, "{} is not a cudaMemcpyKind", static_cast<int>(kind));
  }
  if (extent.isEmpty()) return;
  if (peerWithVideoMemoryAt(to.address) != nullptr ||
      peerWithVideoMemoryAt(from.address) != nullptr)
    return copyWithPeers(to, from, extent, inStream);
  Location target = locate("destination", to, extent);
  Location source = locate("source", from, extent);
  if (kind != cudaMemcpyDefault) {
    const bool onDevice = kind == cudaMemcpyDeviceToDevice;
    checkSide("destination", to.address, target.place, onDevice || kind == cudaMemcpyHostToDevice);
    checkSide("source", from.address, source.place, onDevice || kind == cudaMemcpyDeviceToHost);
  }
  extent = joinRows(to, from, extent);

  if (isHosts(target.place) && isHosts(source.place)) {
    device_.wait(streams_.startOfNext(inStream));
    for (std::uint64_t row = 0; row < extent.height * extent.depth; ++row) {
      std::memmove(target.onHost + offsetOf(to, extent, row),
                   source.onHost + offsetOf(from, extent, row), extent.width);
    }
    return;
  }

  const bool toBus = target.place == Place::Pageable;
  const bool fromBus = source.place == Place::Pageable;
  std::optional<DmaMapping> pageable;
  if (toBus || fromBus) {
    Location& side = toBus ? target : source;
    pageable.emplace(device_.driver(), side.onHost, spanOf(toBus ? to : from, extent), toBus);
    side.onDevice = pageable->busAddress();
  }
  const Mark end = queueRows(inStream, extent, [&](std::uint64_t row) {
    const WlCopyPacket packet{.to = target.onDevice + offsetOf(to, extent, row),
                              .from = source.onDevice + offsetOf(from, extent, row),
                              .bytes = extent.width,
                              .toSpace = toBus ? WL_SPACE_BUS : WL_SPACE_VIRTUAL,
                              .fromSpace = fromBus ? WL_SPACE_BUS : WL_SPACE_VIRTUAL};
    return wlQueueCopy(device_.driver(), &packet);
  });
  const bool hostIsInvolved = target.place != Place::Video || source.place != Place::Video;
  if (pageable || (!stream && hostIsInvolved)) device_.wait(end);
}

void Transfers::fill(Rows to, std::uint8_t value, Extent extent, OptionalStream stream) {
  cudaStream_t const inStream = stream.value_or(nullptr);
  streams_.find(inStream);
  if (extent.isEmpty()) return;
  const Location target = locate("destination", to, extent);
  checkSide("destination", to.address, target.place, true);
  extent = joinRows(to, to, extent);

  const Mark end = queueRows(inStream, extent, [&](std::uint64_t row) {
    return wlFill(device_.driver(), target.onDevice + offsetOf(to, extent, row),
                  value * 0x0101'0101U, extent.width);
  });
  if (!stream && target.place != Place::Video) device_.wait(end);
}

Location Transfers::locate(const char* role, Rows rows, Extent extent) const {
  if (rows.address == 0) fail(cudaErrorInvalidValue, "the {} is null", role);
  if (rows.pitch < extent.width) {
    fail(cudaErrorInvalidPitchValue, "the {}'s pitch of {} is less than the width of {}", role,
         rows.pitch, extent.width);
  }
  if (extent.height > UINT64_MAX / rows.pitch) {
    fail(cudaErrorInvalidValue, "no memory holds {} rows of {} bytes", extent.height, rows.pitch);
  }
  if (extent.depth > 1 && (rows.layerPitch < rows.pitch * extent.height ||
                           extent.depth > UINT64_MAX / rows.layerPitch)) {
    fail(cudaErrorInvalidValue, "the {} cannot hold {} layers of {} rows, {} bytes apart", role,
         extent.depth, extent.height, rows.layerPitch);
  }
  return memory_.locate(rows.address, spanOf(rows, extent));
}

Mark Transfers::queueRows(cudaStream_t stream, Extent extent, const RowWork& work) {
  const std::uint64_t rows = extent.height * extent.depth;
  Mark end;
  for (std::uint64_t row = 0; row < rows;) {
    end = streams_.add(stream, Queue::Copy, [&] {
      for (const auto last = std::min(rows, row + kRowsAtOnce); row < last; ++row) {
        device_.check(work(row));
      }
    });
  }
  return end;
}

}  // namespace warploom::cuda
