#include "platform/check/atlas.hpp"

#include <fmt/core.h>

namespace warploom::check {

void Atlas::addKernel(std::uint64_t address, const toolchain::Kernel& kernel) {
  loaded_[address] = &kernels_.emplace_back(kernel);
}

const KernelView& Atlas::kernelAt(std::uint64_t address) {
  if (!loaded_.contains(address)) {
    toolchain::Kernel unknown;
    unknown.name = fmt::format("kernel@{:#x}", address);
    addKernel(address, unknown);
  }
  return *loaded_[address];
}

std::string Atlas::nameOfDraw(unsigned draw) const {
  return draw < drawOrigins_.size() ? fmt::format("draw {} ({})", draw, drawOrigins_[draw])
                                    : fmt::format("draw {}", draw);
}

void Atlas::add(Allocation allocation) {
  const Allocation* overlapped = holding(allocation.address);
  allocations_.erase(
      allocations_.lower_bound(overlapped != nullptr ? overlapped->address : allocation.address),
      allocations_.lower_bound(allocation.address + allocation.bytes));
  if (allocation.kind == Allocation::Kind::Video || allocation.kind == Allocation::Kind::Host)
    allocation.number = ++numbered_;
  allocations_[allocation.address] = allocation;
}

void Atlas::markFreed(std::uint64_t address) {
  const auto found = allocations_.find(address);
  if (found == allocations_.end()) return;
  found->second.isFreed = true;
  if (found->second.kind == Allocation::Kind::Runtime) allocations_.erase(found);
}

void Atlas::markAllFreed() {
  std::erase_if(allocations_,
                [](const auto& entry) { return entry.second.kind == Allocation::Kind::Runtime; });
  for (auto& [address, allocation] : allocations_) allocation.isFreed = true;
}

const Allocation* Atlas::holding(std::uint64_t address) const {
  const auto next = allocations_.upper_bound(address);
  if (next == allocations_.begin()) return nullptr;
  const Allocation& allocation = std::prev(next)->second;
  return address - allocation.address < allocation.bytes ? &allocation : nullptr;
}

const Allocation* Atlas::nearest(std::uint64_t address, std::uint64_t reach) const {
  const Allocation* best = nullptr;
  const auto consider = [&](const Allocation& allocation, std::uint64_t distance) {
    if (allocation.kind == Allocation::Kind::Runtime || distance > reach) return;
    best = &allocation;
    reach = distance;
  };
  const auto next = allocations_.upper_bound(address);
  if (next != allocations_.end()) consider(next->second, next->first - address);
  if (next != allocations_.begin()) {
    const Allocation& below = std::prev(next)->second;
    consider(below, address - std::min(address, below.address + below.bytes));
  }
  return best;
}

}  // namespace warploom::check
