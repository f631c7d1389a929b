#include "platform/sweep/sweep_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ostream>
#include <random>

#include "io/input_file.hpp"
#include "io/messages.hpp"
#include "io/output_file.hpp"
#include "platform/sweep/digest.hpp"
#include "platform/sweep/processes.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPrivate = ".warploom-sweep";
constexpr const char* kPointsFolder = "points";
constexpr const char* kFormat = "1\n";
constexpr std::array kOwnNames{kResultsCsv, kReportPage, kRunsFolder, kPointsFolder};
// The workers of a sweep that has just been killed take a moment to go.
constexpr double kLockPatienceSeconds = 2;

void makeFolder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw std::system_error(error, "cannot make the folder " + path.string());
}

void refuseIfForeign(const fs::path& folder) {
  const fs::path format = folder / kPrivate / "format";
  for (const char* name : kOwnNames) {
    // In this order, as another sweep may be starting, and writes its format first.
    if (fs::exists(fs::symlink_status(folder / name)) && !fs::exists(format)) {
      throw std::runtime_error(
          fmt::format("{} is not a sweep's, and would be overwritten; move it, "
                      "or choose another --out",
                      (folder / name).string()));
    }
  }
  if (fs::exists(format) && io::readFile(format) != kFormat) {
    throw std::runtime_error(
        fmt::format("{} is in the format of another version of Warploom; choose another --out",
                    folder.string()));
  }
}

fs::path draftsOf(const fs::path& run) {
  return run.string() + ".unfinished";
}

}  // namespace

SweepFolder::SweepFolder(const fs::path& path) {
  makeFolder(path);
  refuseIfForeign(path);
  makeFolder(path / kPrivate);
  path_ = fs::canonical(path);
  lock();
  io::writeWhole(path_ / kPrivate / "format", kFormat);
  makeFolder(path_ / kRunsFolder);
}

SweepFolder::~SweepFolder() {
  close(lock_);
}

void SweepFolder::lock() {
  const fs::path file = path_ / kPrivate / "lock";
  lock_ = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
  }
  for (const Stopwatch watch; flock(lock_, LOCK_EX | LOCK_NB) != 0; usleep(20'000)) {
    if (errno != EWOULDBLOCK) {  // some clusters' file systems have no locks
      io::tellWarning(fmt::format("cannot lock {} against other sweeps: {}", path_.string(),
                                  std::strerror(errno)));
      return;
    }
    if (watch.seconds() > kLockPatienceSeconds) {
      close(lock_);
      throw std::runtime_error("another sweep is using " + path_.string());
    }
  }
}

bool SweepFolder::owns(const fs::path& path, const fs::path& sweepFolder) {
  std::error_code absent;
  if (path.filename() == kPrivate || fs::equivalent(path, sweepFolder, absent)) return true;
  return std::ranges::count(kOwnNames, path.filename()) != 0 &&
         fs::exists(path.parent_path() / kPrivate, absent);
}

fs::path SweepFolder::privateFolder(const std::string& name) const {
  makeFolder(path_ / kPrivate / name);
  return path_ / kPrivate / name;
}

fs::path SweepFolder::store(const fs::path& file) const {
  const std::string digest = digestOfFile(file);
  fs::path stored = privateFolder("programs/" + digest) / file.filename();
  if (digestOfFile(stored) != digest) {
    const fs::path draft = stored.string() + ".tmp";
    fs::copy_file(file, draft, fs::copy_options::overwrite_existing);
    fs::rename(draft, stored);
  }
  return stored;
}

// They are a convenience, which a file system without links does without.
void SweepFolder::link(const std::map<std::string, std::string>& identities) const {
  const fs::path points = path_ / kPointsFolder;
  const fs::path runs = fs::path("..") / kRunsFolder;
  std::error_code ignored;
  fs::create_directory(points, ignored);
  for (const fs::directory_entry& entry : fs::directory_iterator(points, ignored)) {
    if (fs::read_symlink(entry.path(), ignored).parent_path() == runs) fs::remove(entry.path());
  }
  for (const auto& [name, identity] : identities) {
    fs::create_directory_symlink(runs / identity, points / name, ignored);
  }
}

fs::path newDraft(const fs::path& run) {
  std::error_code ignored;
  fs::remove_all(draftsOf(run), ignored);
  fs::path draft = draftsOf(run) / fmt::format("{:08x}", std::random_device()());
  makeFolder(draft);
  return draft;
}

fs::path lastDraft(const fs::path& run) {
  std::error_code absent;
  const fs::directory_iterator first(draftsOf(run), absent);
  return first != fs::directory_iterator() ? first->path() : newDraft(run);
}

void commit(const fs::path& draft, const fs::path& run, const Outcome& outcome) {
  // Whoever collects */stats.json must get results alone.
  std::error_code error;
  if (!outcome.isOk()) fs::rename(draft / kStatisticsFile, draft / "failed-stats.json", error);
  saveOutcome(draft, outcome);
  fs::rename(draft, run, error);
  if (error && !loadOutcome(run)) throw std::system_error(error, "cannot write " + run.string());
  fs::remove_all(draftsOf(run), error);
}

void discard(const fs::path& run) {
  const fs::path draft = newDraft(run);
  fs::rename(run, draft);  // at once, so that no half of it is taken for a result
  std::error_code ignored;
  fs::remove_all(draftsOf(run), ignored);
}

}  // namespace warploom::sweep
