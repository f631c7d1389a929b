#include "platform/report/launch_archive.hpp"

#include <cstdio>
#include <span>
#include <system_error>
#include <type_traits>

#include "io/messages.hpp"

namespace warploom::report {
namespace {

// The partitions' traffic follows it.
struct Slot {
  LaunchOutline outline;
  std::size_t notes = 0;
  std::uint64_t cycles = 0;
  std::uint64_t cededCycles = 0;
  Counters counters;
};
static_assert(std::is_trivially_copyable_v<Slot>);

}  // namespace

void LaunchArchive::add(const LaunchRecord& launch) {
  ++count_;
  if (launch.index < kHeldInMemory || !spill(launch)) held_.emplace(launch.index, launch);
}

void LaunchArchive::forEach(const std::function<void(const LaunchRecord&)>& visit) const {
  for (std::size_t index = 0; index < count_; ++index) {
    const auto held = held_.find(index);
    visit(held != held_.end() ? held->second : readBack(index));
  }
}

bool LaunchArchive::spill(const LaunchRecord& launch) {
  if (hasFileFailed_) return false;
  const auto [number, isNew] = numbersOfNotes_.try_emplace(launch.notes, notes_.size());
  if (isNew) notes_.push_back(launch.notes);
  // This stops compiling if Activity gains a member that the slot would lose.
  const auto& [cycles, counters, partitions, cededCycles] = launch.activity;
  const Slot slot{static_cast<const LaunchOutline&>(launch), number->second, cycles, cededCycles,
                  counters};
  partitions_ = partitions.size();
  try {
    if (!file_) file_ = std::make_unique<SpillFile>();
    file_->write(offsetOf(launch.index), std::as_bytes(std::span(&slot, 1)));
    file_->write(offsetOf(launch.index) + sizeof slot, std::as_bytes(std::span(partitions)));
  } catch (const std::system_error& error) {
    io::tellWarning(std::string(error.what()) + "; the statistics wait in memory instead");
    hasFileFailed_ = true;
  }
  return !hasFileFailed_;
}

LaunchRecord LaunchArchive::readBack(std::size_t index) const {
  Slot slot;
  std::vector<PartitionTraffic> partitions(partitions_);
  file_->read(offsetOf(index), std::as_writable_bytes(std::span(&slot, 1)));
  file_->read(offsetOf(index) + sizeof slot, std::as_writable_bytes(std::span(partitions)));
  return {slot.outline,
          notes_.at(slot.notes),
          {slot.cycles, slot.counters, std::move(partitions), slot.cededCycles}};
}

std::uint64_t LaunchArchive::offsetOf(std::size_t index) const {
  return (index - kHeldInMemory) * (sizeof(Slot) + partitions_ * sizeof(PartitionTraffic));
}

}  // namespace warploom::report
