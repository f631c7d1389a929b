// A file of statistics, read back with the launches of each kernel added up.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warploom::report {

// Or the frames of one name, of which each counts as a launch.
struct SavedKernel {
  std::string name;  // an overloaded one is followed by its symbol
  std::size_t launches = 0;
  std::size_t timedLaunches = 0;
  bool isComplete = true;  // no launch was cut short
  // Of the timed launches, or of all if none was timed.
  double timeNs = 0;
  double joules = 0;
  std::map<std::string, double> counters{};
  bool isFrame = false;
  // The means over its frames of their numbers, as in "overdraw" and "busy_share.dram".
  std::map<std::string, double> figures{};
};

struct SavedRun {
  std::string mode;
  bool isPartial = false;
  double areaMm2 = 0;
  std::map<std::string, std::string> config;  // each key's value, as --set takes it
  std::vector<SavedKernel> kernels;           // in the order of their first launches; then frames
};

// From a file, or from the stats.json of a sweep's point. Throws std::runtime_error, which names
// the file.
SavedRun readStatistics(const std::filesystem::path& path);

}  // namespace warploom::report
