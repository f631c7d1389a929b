// A run's launches, added up as they end. It grows with the kernels, and not with their launches.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/report/launch_record.hpp"

namespace warploom::report {

// The launches of one kernel in one mode.
struct KernelTotals {
  std::size_t firstIndex = 0;
  std::size_t launches = 0;
  std::size_t cutShort = 0;     // by a fault, or by the end of the run
  std::size_t overlapping = 0;  // launches that ran beside others
  LaunchRecord largest;         // by instructions; among equals, the first to start
  Activity activity;
};

class LaunchTotals {
 public:
  // The order does not matter.
  void add(const LaunchRecord& launch);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t timed() const { return timed_; }
  [[nodiscard]] std::size_t overlapping() const { return overlapping_; }
  [[nodiscard]] std::uint64_t timedChipCycles() const { return timedChipCycles_; }
  [[nodiscard]] const std::optional<LaunchRecord>& firstCutShort() const { return firstCutShort_; }
  // In the order of each kernel's first launch.
  [[nodiscard]] std::vector<const KernelTotals*> kernels(Mode mode) const;

 private:
  std::map<std::pair<std::string, Mode>, KernelTotals> kernels_;
  std::size_t count_ = 0;
  std::size_t timed_ = 0;
  std::size_t overlapping_ = 0;
  std::uint64_t timedChipCycles_ = 0;
  std::optional<LaunchRecord> firstCutShort_;
};

}  // namespace warploom::report
