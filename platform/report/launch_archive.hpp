// The record of each launch, for the statistics. A long run keeps them in a temporary file.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "platform/report/launch_record.hpp"
#include "platform/report/spill_file.hpp"

namespace warploom::report {

class LaunchArchive {
 public:
  // So that a short run needs no file.
  static constexpr std::size_t kHeldInMemory = 128;

  // In any order; all have the same number of partitions. If the file fails, this warns once on
  // standard error, and holds the rest in memory.
  void add(const LaunchRecord& launch);
  // In the order of their indices, none of which may be missing. Throws std::system_error.
  void forEach(const std::function<void(const LaunchRecord&)>& visit) const;

 private:
  bool spill(const LaunchRecord& launch);
  [[nodiscard]] LaunchRecord readBack(std::size_t index) const;
  [[nodiscard]] std::uint64_t offsetOf(std::size_t index) const;

  std::size_t count_ = 0;
  std::map<std::size_t, LaunchRecord> held_;  // by index
  std::unique_ptr<SpillFile> file_;
  bool hasFileFailed_ = false;
  // Notes are few, and stay here. That gives each launch a slot of one size in the file.
  std::map<LaunchNotes, std::size_t> numbersOfNotes_;
  std::vector<LaunchNotes> notes_;
  std::size_t partitions_ = 0;
};

}  // namespace warploom::report
