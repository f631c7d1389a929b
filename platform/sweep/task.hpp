// All that it takes to run one point, here or on a cluster's node, and what comes of it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warploom::sweep {

struct KnownFile {
  std::string path;
  std::string digest;
};

// What a program finds around it.
struct Surroundings {
  std::string origin;                // the folder that relative paths start from
  std::vector<std::string> folders;  // relative: made in the point's working folder
  std::vector<KnownFile> copied;     // relative: copied there
  std::vector<KnownFile> needed;     // absolute: a change during the run voids the result
  std::vector<KnownFile> named;      // absolute, among the arguments, and so perhaps an output
};

// The part that all points of one program share.
struct Job {
  std::string warploom;
  std::vector<std::string> arguments;  // of the command, after the chip and the statistics
  Surroundings surroundings;
  double timeoutSeconds = 0;
  bool isScene = false;  // for `warploom render`, not `run`
};

struct Task {
  const Job* job;
  std::filesystem::path folder;  // where its result will stand; the name is the point's identity
  std::string config;            // as TOML
};

struct Outcome {
  std::string
      status;  // "ok", "failed" or "timeout"; a point that never ran is "invalid" or "pending"
  std::string message{};
  // False if it tells of the circumstances and not of the point, which the next sweep runs again.
  bool isLasting = true;
  double seconds = 0;
  double exceededSeconds = 0;  // the --timeout that ended it

  [[nodiscard]] bool isOk() const { return status == "ok"; }
};

void saveTask(const std::filesystem::path& file, const Task& task);
// Fills `job`, to which the result points. Throws std::runtime_error.
Task loadTask(const std::filesystem::path& file, Job& job);

void saveOutcome(const std::filesystem::path& folder, const Outcome& outcome);
std::optional<Outcome> loadOutcome(const std::filesystem::path& folder);

}  // namespace warploom::sweep
