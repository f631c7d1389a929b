#include "platform/cuda/transfers.hpp"

#include <cstring>

#include "platform/cuda/error.hpp"

namespace warploom::cuda {
namespace {

// Pinned memory may stand on either side.
void checkSide(const char* role, std::uint64_t address, Place place, bool saidToBeDevice) {
  if (place == (saidToBeDevice ? Place::Pageable : Place::Video)) {
    fail(cudaErrorInvalidValue, "the {} {:#x} should be a {} pointer, but is not", role, address,
         saidToBeDevice ? "device" : "host");
  }
}

}  // namespace

void Transfers::copy(Rows to, Rows from, Extent extent, cudaMemcpyKind kind, Blocking blocking) {
  if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault) {
    fail(cudaErrorInvalidMemcpyDirection, "{} is not a cudaMemcpyKind", static_cast<int>(kind));
  }
  if (extent.width == 0 || extent.height == 0) return;
  const Place toPlace = placeOf("destination", to, extent);
  const Place fromPlace = placeOf("source", from, extent);
  if (kind != cudaMemcpyDefault) {
    const bool onDevice = kind == cudaMemcpyDeviceToDevice;
    checkSide("destination", to.address, toPlace, onDevice || kind == cudaMemcpyHostToDevice);
    checkSide("source", from.address, fromPlace, onDevice || kind == cudaMemcpyDeviceToHost);
  }

  if (to.pitch == extent.width && from.pitch == extent.width) {
    extent = {extent.width * extent.height};
  }
  for (std::uint64_t row = 0; row < extent.height; ++row) {
    copyRow(toPlace, to.address + row * to.pitch, fromPlace, from.address + row * from.pitch,
            extent.width);
  }
  const bool hostIsInvolved = toPlace != Place::Video || fromPlace != Place::Video;
  if (blocking == Blocking::IfHostIsInvolved && hostIsInvolved) device_.finish();
}

void Transfers::fill(Rows to, std::uint8_t value, Extent extent, Blocking blocking) {
  if (extent.width == 0 || extent.height == 0) return;
  const Place place = placeOf("destination", to, extent);
  checkSide("destination", to.address, place, true);

  if (to.pitch == extent.width) extent = {extent.width * extent.height};
  for (std::uint64_t row = 0; row < extent.height; ++row) {
    device_.check(
        wlFill(device_.driver(), to.address + row * to.pitch, value * 0x0101'0101U, extent.width));
  }
  if (blocking == Blocking::IfHostIsInvolved && place != Place::Video) device_.finish();
}

Place Transfers::placeOf(const char* role, Rows rows, Extent extent) const {
  if (rows.address == 0) fail(cudaErrorInvalidValue, "the {} is null", role);
  if (rows.pitch < extent.width) {
    fail(cudaErrorInvalidPitchValue, "the {}'s pitch of {} is less than the width of {}", role,
         rows.pitch, extent.width);
  }
  if (extent.height > UINT64_MAX / rows.pitch) {
    fail(cudaErrorInvalidValue, "no memory holds {} rows of {} bytes", extent.height, rows.pitch);
  }
  return memory_.placeOf(rows.address, rows.pitch * (extent.height - 1) + extent.width);
}

void Transfers::copyRow(Place toPlace, std::uint64_t to, Place fromPlace, std::uint64_t from,
                        std::uint64_t bytes) {
  if (toPlace != Place::Video && fromPlace != Place::Video) {
    device_.finish();
    std::memmove(pointerTo(to), pointerTo(from), bytes);
  } else if (fromPlace == Place::Pageable) {
    device_.check(wlUpload(device_.driver(), to, pointerTo(from), bytes));
  } else if (toPlace == Place::Pageable) {
    device_.check(wlDownload(device_.driver(), pointerTo(to), from, bytes));
  } else {
    device_.check(wlCopy(device_.driver(), to, from, bytes));
  }
}

}  // namespace warploom::cuda
