#include "platform/cuda/memory.hpp"

#include <algorithm>
#include <utility>

#include "firmware/include/warploom/page_table.h"
#include "platform/cuda/error.hpp"
#include "tlm/isa/alignment.hpp"

namespace warploom::cuda {
namespace {

Place placeOfPool(Pool pool) {
  if (pool == Pool::Video || pool == Pool::RuntimeVideo) return Place::Video;
  return pool == Pool::Managed || pool == Pool::RuntimeManaged ? Place::Managed : Place::Pinned;
}

// The call that a message names; empty for the runtime's own memory.
std::string_view callFor(Pool pool) {
  switch (pool) {
    case Pool::Video: return "cudaMalloc";
    case Pool::Pinned: return "cudaMallocHost";
    case Pool::Managed: return "cudaMallocManaged";
    case Pool::Registered: return "cudaHostRegister";
    default: return "";
  }
}

}  // namespace

Memory::Memory(Device& device, RangeAllocator addresses)
    : device_(device), addresses_(std::move(addresses)) {
  keepLowestPage();
}

std::uint64_t Memory::allocate(Pool pool, std::uint64_t bytes, unsigned flags) {
  if (placeOfPool(pool) == Place::Video && bytes > device_.driver()->capabilities.memoryBytes) {
    fail(cudaErrorMemoryAllocation,
         "{} bytes are more than all video memory (memory.megabytes = {})", bytes,
         device_.driver()->capabilities.memoryBytes >> 20);
  }
  if (bytes >= WL_DRIVER_ADDRESS) fail(cudaErrorMemoryAllocation, "cannot pin {} bytes", bytes);

  reclaim();
  try {
    return take(pool, bytes, flags);
  } catch (const Error& error) {
    if (error.code != cudaErrorMemoryAllocation || (released_.empty() && quarantine_.isEmpty()))
      throw;
  }
  device_.drain();
  reclaim(true);
  return take(pool, bytes, flags);
}

void Memory::release(Pool pool, std::uint64_t address) {
  releaseLater(pool, address);
  device_.finish();
  reclaim();
}

void Memory::releaseLater(Pool pool, std::uint64_t address) {
  const auto* found = allocationAt(address);
  const auto isOfPool = [&](Pool actual) {
    return actual == pool || (actual == Pool::Managed && pool == Pool::Video);
  };
  if (found == nullptr || found->first != address || !isOfPool(found->second.mapping->pool)) {
    fail(cudaErrorInvalidValue, "{:#x} did not come from {}, or has been freed already", address,
         placeOfPool(pool) == Place::Pinned ? "cudaMallocHost" : "cudaMalloc");
  }
  allocations_.at(address).isReleased = true;
  released_.push_back(address);
}

void Memory::releaseAll() {
  allocations_.clear();
  released_.clear();
  quarantine_.clear();
  device_.supervisor().freedAll();
  registered_.clear();
  mirrors.clear();
  while (!mappings_.empty()) unmap(mappings_.begin()->second);
  keepLowestPage();
}

// So the program's first allocation has mapped memory below it: well-known stencils read the row
// before their array, and throw it away.
void Memory::keepLowestPage() {
  take(Pool::RuntimeVideo, 1, 0);
}

void Memory::registerHost(void* memory, std::uint64_t bytes, unsigned flags) {
  const std::uint64_t start = addressOf(memory);
  const std::uint64_t lead = start % WL_SMALL_PAGE_BYTES;
  if (bytes == 0 || bytes >= WL_DRIVER_ADDRESS || addresses_.contains(start) ||
      neighbourAt(start) != nullptr || !isHostMemory(start - lead, lead + bytes)) {
    fail(cudaErrorInvalidValue, "the {} bytes at {} are not pageable memory", bytes, memory);
  }
  const auto next = registered_.lower_bound(start);
  if (toDeviceAddress(start, 1) != start ||
      (next != registered_.end() && next->first < start + bytes)) {
    fail(cudaErrorHostMemoryAlreadyRegistered, "part of the {} bytes at {} is registered already",
         bytes, memory);
  }
  Mapping& mapping = map(Pool::Registered, lead + bytes, pointerTo(start - lead));
  registered_[start] = mapping.buffer.address + lead;
  admit(registered_[start], {bytes, &mapping, flags});
}

void Memory::unregisterHost(const void* memory) {
  const auto entry = registered_.extract(addressOf(memory));
  if (!entry) fail(cudaErrorHostMemoryNotRegistered, "no registered memory starts at {}", memory);
  release(Pool::Registered, entry.mapped());
}

void Memory::initialise(std::uint64_t address, std::uint64_t bytes,
                        std::span<const std::uint8_t> contents) {
  if (std::uint8_t* onHost = locate(address, bytes).onHost) {
    std::fill(std::ranges::copy(contents, onHost).out, onHost + bytes, 0);
    return;
  }
  const WlBuffer& buffer = allocations_.at(address).mapping->buffer;
  device_.setUp(buffer, address - buffer.address, bytes, contents);
}

Location Memory::locate(std::uint64_t address, std::uint64_t bytes) const {
  const std::uint64_t onDevice = toDeviceAddress(mirrors.translate(address), bytes);
  if (!addresses_.contains(onDevice)) {
    const Memory* other = neighbourAt(address);
    if (other != nullptr && other->placeOf(address, bytes) == Place::Video) {
      fail(cudaErrorInvalidValue, "{:#x} is in the memory of device {}, and this is for device {}",
           address, other->device_.index(), device_.index());
    }
    return {.place = Place::Pageable, .onHost = static_cast<std::uint8_t*>(pointerTo(address))};
  }
  const auto* found = allocationAt(onDevice);
  if (found == nullptr) fail(cudaErrorInvalidValue, "{:#x} is in no allocation", address);
  const auto& [start, allocation] = *found;
  if (bytes > allocation.bytes - (onDevice - start)) {
    fail(cudaErrorInvalidValue, "{} bytes at {:#x} run past the end of the {} allocated at {:#x}",
         bytes, address, allocation.bytes, start);
  }
  const Mapping& mapping = *allocation.mapping;
  return {placeOfPool(mapping.pool), onDevice,
          mapping.onHost ? mapping.onHost + (onDevice - mapping.buffer.address) : nullptr,
          allocation.flags, allocation.bytes - (onDevice - start)};
}

Location Memory::identify(std::uint64_t address) const {
  if (neighbourAt(address) != nullptr) return {Place::Pageable};
  if (addresses_.contains(address) && allocationAt(address) == nullptr) return {Place::Pageable};
  return locate(address, 1);
}

std::uint64_t Memory::freeVideoBytes() {
  reclaim(true);
  return wlFreeBytes(device_.driver()) / WL_LARGE_PAGE_BYTES * WL_LARGE_PAGE_BYTES;
}

std::uint64_t Memory::take(Pool pool, std::uint64_t bytes, unsigned flags) {
  const auto takeFrom = [&](Mapping& mapping) {
    const auto address = mapping.room.take(roomFor(pool, bytes));
    if (address) admit(*address, {bytes, &mapping, flags});
    return address;
  };
  for (auto& [start, mapping] : mappings_) {
    // A small allocation in a large one's last page would keep all of it from being freed.
    if (mapping.pool != pool || mapping.buffer.bytes > WL_LARGE_PAGE_BYTES) continue;
    if (const auto address = takeFrom(mapping)) return *address;
  }
  return takeFrom(map(pool, roundUp(roomFor(pool, bytes), WL_LARGE_PAGE_BYTES))).value();
}

// Every allocation's life begins here.
void Memory::admit(std::uint64_t address, const Allocation& allocation) {
  allocations_[address] = allocation;
  using Kind = check::Allocation::Kind;
  const Pool pool = allocation.mapping->pool;
  const Kind kind = callFor(pool).empty() ? Kind::Runtime
                    : pool == Pool::Video ? Kind::Video
                                          : Kind::Host;
  device_.supervisor().allocated({address, allocation.bytes, kind, callFor(pool)});
}

// And ends here, short of a reset, when no work can use it any more.
void Memory::reclaim(bool isRoomNeeded) {
  if ((released_.empty() && !isRoomNeeded) || !device_.queues().isIdle()) return;
  const auto giveBack = [&](std::uint64_t address) {
    const Allocation allocation = allocations_.extract(address).mapped();
    Mapping& mapping = *allocation.mapping;
    if (mapping.pool != Pool::Registered) {
      mapping.room.giveBack(address, roomFor(mapping.pool, allocation.bytes));
    }
    if (mapping.room.isUnused()) unmap(mapping);
  };
  for (const std::uint64_t address : std::exchange(released_, {})) {
    device_.supervisor().freed(address);
    const Allocation& allocation = allocations_.at(address);
    // The program may unmap what it had registered.
    if (allocation.mapping->pool == Pool::Registered) {
      giveBack(address);
    } else {
      quarantine_.hold(address, allocation.bytes);
    }
  }
  while (const auto address = quarantine_.release(isRoomNeeded)) giveBack(*address);
}

std::uint64_t Memory::roomFor(Pool pool, std::uint64_t bytes) const {
  return roundUp(bytes + (callFor(pool).empty() ? 0 : quarantine_.redZoneFor(bytes)), kAlignment);
}

const Memory::Allocations::value_type* Memory::allocationAt(std::uint64_t address) const {
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.begin()) return nullptr;
  const auto& found = *std::prev(next);
  return address - found.first < found.second.bytes && !found.second.isReleased ? &found : nullptr;
}

// A range that is registered only in part stays pageable.
std::uint64_t Memory::toDeviceAddress(std::uint64_t address, std::uint64_t bytes) const {
  const auto next = registered_.upper_bound(address);
  if (next == registered_.begin()) return address;
  const auto [start, onDevice] = *std::prev(next);
  const std::uint64_t length = allocations_.at(onDevice).bytes;
  const std::uint64_t offset = address - start;
  return offset < length && bytes <= length - offset ? onDevice + offset : address;
}

Memory::Mapping& Memory::map(Pool pool, std::uint64_t bytes, void* registered) {
  const std::uint64_t reserved = roundUp(bytes, WL_LARGE_PAGE_BYTES);
  const auto address = addresses_.take(reserved);
  if (!address) {
    fail(cudaErrorMemoryAllocation,
         "the GPU's address space has no room for {} bytes; features.address_bits sets its size",
         bytes);
  }
  Mapping& mapping = mappings_.emplace(*address, Mapping{pool, {*address, reserved}}).first->second;
  try {
    if (placeOfPool(pool) == Place::Video) {
      device_.check(wlAllocate(device_.driver(), &mapping.buffer, *address, bytes));
    } else {
      if (registered == nullptr) backWithHostMemory(*address, bytes);
      mapping.onHost = static_cast<std::uint8_t*>(registered ? registered : pointerTo(*address));
      device_.check(wlMapHost(device_.driver(), &mapping.buffer, *address, mapping.onHost, bytes));
    }
  } catch (const Error&) {
    forget(*address);
    throw;
  }
  return mapping;
}

void Memory::unmap(Mapping& mapping) {
  const std::uint64_t address = mapping.buffer.address;
  const WlStatus status = wlFree(device_.driver(), &mapping.buffer);
  forget(address);
  device_.check(status);
}

void Memory::forget(std::uint64_t address) {
  const std::uint64_t bytes = mappings_.extract(address).mapped().room.bytes();
  dropHostMemory(address, bytes);
  addresses_.giveBack(address, bytes);
}

}  // namespace warploom::cuda
