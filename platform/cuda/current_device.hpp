// Which device a call is for.
#pragma once

#include <cstdint>
#include <utility>

namespace warploom::cuda {

inline constexpr unsigned kMostDevices = 16;  // the largest mig.slices

// What cudaSetDevice sets.
inline thread_local unsigned currentDevice = 0;

// The handles of a device's streams, events and arrays count up from here. None is used twice, so a
// stale one is always caught.
constexpr std::uint64_t firstHandleOf(unsigned device) {
  return std::uint64_t{device} << 40 | 0x100;
}

// Calls are for another device while it exists.
class OnDevice {
 public:
  explicit OnDevice(unsigned device) : before_(std::exchange(currentDevice, device)) {}
  ~OnDevice() { currentDevice = before_; }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  unsigned before_;
};

// The device that made a handle. For a default stream, and for nonsense, the current one.
unsigned deviceOf(const void* handle);
// Throws if another device made it. `noun` says what it stands for.
void checkMaker(const char* noun, const void* handle, unsigned device);

}  // namespace warploom::cuda
