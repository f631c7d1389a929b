#include "platform/cuda/memory.hpp"

#include "firmware/include/warploom/page_table.h"
#include "platform/cuda/error.hpp"

namespace warploom::cuda {
namespace {

bool isPinned(Pool pool) {
  return pool == Pool::Pinned || pool == Pool::RuntimePinned;
}

}  // namespace

Memory::Memory(Device& device, const Config& config)
    : device_(device), addresses_(reserveAddressSpace(config)) {}

std::uint64_t Memory::allocate(Pool pool, std::uint64_t bytes) {
  if (!isPinned(pool) && bytes > device_.driver()->capabilities.memoryBytes) {
    fail(cudaErrorMemoryAllocation,
         "{} bytes are more than all video memory (memory.megabytes = {})", bytes,
         device_.driver()->capabilities.memoryBytes >> 20);
  }
  if (bytes >= WL_DRIVER_ADDRESS) fail(cudaErrorMemoryAllocation, "cannot pin {} bytes", bytes);

  const auto takeFrom = [&](Mapping& mapping) {
    const auto address = mapping.room.take(roundUp(bytes, kAlignment));
    if (address) allocations_[*address] = {bytes, &mapping};
    return address;
  };
  for (auto& [start, mapping] : mappings_) {
    // A small allocation in a large one's last page would keep all of it from being freed.
    if (mapping.pool != pool || mapping.buffer.bytes > WL_LARGE_PAGE_BYTES) continue;
    if (const auto address = takeFrom(mapping)) return *address;
  }
  return takeFrom(map(pool, roundUp(bytes, WL_LARGE_PAGE_BYTES))).value();
}

void Memory::release(Pool pool, std::uint64_t address) {
  const auto found = allocations_.find(address);
  if (found == allocations_.end() || found->second.mapping->pool != pool) {
    fail(cudaErrorInvalidValue, "{:#x} did not come from {}, or has been freed already", address,
         isPinned(pool) ? "cudaMallocHost" : "cudaMalloc");
  }
  device_.finish();
  const auto [bytes, mapping] = found->second;
  allocations_.erase(found);
  mapping->room.giveBack(address, roundUp(bytes, kAlignment));
  if (mapping->room.isUnused()) unmap(*mapping);
}

void Memory::releaseAll() {
  allocations_.clear();
  while (!mappings_.empty()) unmap(mappings_.begin()->second);
}

Place Memory::placeOf(std::uint64_t address, std::uint64_t bytes) const {
  if (!addresses_.contains(address)) return Place::Pageable;
  const auto next = allocations_.upper_bound(address);
  const auto found = next == allocations_.begin() ? allocations_.end() : std::prev(next);
  if (found == allocations_.end() || address - found->first >= found->second.bytes) {
    fail(cudaErrorInvalidValue, "{:#x} is in no allocation", address);
  }
  const auto& [start, allocation] = *found;
  if (bytes > allocation.bytes - (address - start)) {
    fail(cudaErrorInvalidValue, "{} bytes at {:#x} run past the end of the {} allocated at {:#x}",
         bytes, address, allocation.bytes, start);
  }
  return isPinned(allocation.mapping->pool) ? Place::Pinned : Place::Video;
}

std::uint64_t Memory::freeVideoBytes() const {
  return wlFreeBytes(device_.driver()) / WL_LARGE_PAGE_BYTES * WL_LARGE_PAGE_BYTES;
}

Memory::Mapping& Memory::map(Pool pool, std::uint64_t bytes) {
  const auto address = addresses_.take(bytes);
  if (!address) {
    fail(cudaErrorMemoryAllocation,
         "the GPU's address space has no room for {} bytes; features.address_bits sets its size",
         bytes);
  }
  Mapping& mapping = mappings_.emplace(*address, Mapping{pool, {*address, bytes}}).first->second;
  try {
    if (isPinned(pool)) {
      backWithHostMemory(*address, bytes);
      device_.check(
          wlMapHost(device_.driver(), &mapping.buffer, *address, pointerTo(*address), bytes));
    } else {
      device_.check(wlAllocate(device_.driver(), &mapping.buffer, *address, bytes));
    }
  } catch (const Error&) {
    forget(*address, bytes);
    throw;
  }
  return mapping;
}

void Memory::unmap(Mapping& mapping) {
  const WlBuffer buffer = mapping.buffer;
  const WlStatus status = wlFree(device_.driver(), &mapping.buffer);
  forget(buffer.address, buffer.bytes);
  device_.check(status);
}

void Memory::forget(std::uint64_t address, std::uint64_t bytes) {
  dropHostMemory(address, bytes);
  addresses_.giveBack(address, bytes);
  mappings_.erase(address);
}

}  // namespace warploom::cuda
