// Slurm's queue is the only record of what is under way. An array's folder is written before the
// array is submitted, under the job's unique name, so the next sweep finds it whenever this dies.
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <set>
#include <utility>

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "platform/report/environment.hpp"
#include "platform/report/text.hpp"
#include "platform/sweep/launcher.hpp"
#include "platform/sweep/processes.hpp"
#include "platform/sweep/slurm.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIdentities = "identities";
constexpr double kTickSeconds = 0.25;
constexpr double kLongestPollSeconds = 20;
// How long a file that a node has written may take to show here.
constexpr double kFileSystemLagSeconds = 90;

std::vector<std::string> arraysIn(const SweepFolder& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder.privateFolder("slurm"))) {
    names.push_back(entry.path().filename());
  }
  return names;
}

// The identities of the points that are queued or running, each with its array's name and its
// index there. Arrays that have ended are forgotten.
using Place = std::pair<std::string, std::size_t>;
std::map<std::string, Place> pointsUnderWay(const SweepFolder& folder) {
  const std::vector<std::string> names = arraysIn(folder);
  if (names.empty()) return {};
  slurm::States states = slurm::statesOf(names);
  std::map<std::string, Place> points;
  for (const std::string& name : names) {
    const fs::path array = folder.privateFolder("slurm") / name;
    std::erase_if(states[name], [](const auto& task) { return slurm::hasEnded(task.second); });
    if (states[name].empty()) {
      fs::remove_all(array);
      continue;
    }
    const auto identities = report::linesOf(io::readFile(array / kIdentities));
    for (const auto& [index, state] : states[name]) points[identities.at(index)] = {name, index};
  }
  return points;
}

class SlurmLauncher {
 public:
  SlurmLauncher(const Launch& launch, const SweepFolder& folder, unsigned jobs,
                const std::vector<std::string>& options)
      : launch_(launch), folder_(folder), jobs_(jobs), options_(options) {}

  void run() {
    const HeldSignals signals;
    try {
      attach();
      while (!unsent_.empty() || !awaited_.empty()) {
        submit();
        // Ever less often, to spare a controller that many share.
        const double now = watch_.seconds();
        const double due = now + std::min(now / 20, kLongestPollSeconds);
        do {
          signals.pause(kTickSeconds);
          launch_.onTick();
        } while (watch_.seconds() < due);
        poll();
      }
    } catch (const Interrupted&) {
      for (const std::string& name : awaitedArrays()) {
        launch_.say("Slurm goes on; to stop it, run: scancel --name " + name);
      }
      throw;
    }
  }

 private:
  struct Awaited {
    Place place;
    double completedAt = 0;  // when Slurm first said so, if its folder had not come yet
  };

  void attach() {
    const std::map<std::string, Place> underWay = pointsUnderWay(folder_);
    for (std::size_t task = 0; task < launch_.tasks.size(); ++task) {
      const fs::path& run = launch_.tasks[task].folder;
      if (const auto found = underWay.find(run.filename());
          found != underWay.end() && !launch_.repeats.contains(task)) {
        awaited_[task] = {found->second};
      } else if (loadOutcome(run)) {  // it has ended since the sweep looked
        launch_.onEnd(task);
      } else {
        unsent_.push_back(task);
      }
    }
    if (awaited_.empty()) return;
    launch_.say(fmt::format("waiting for {} that Slurm has already",
                            report::counted(awaited_.size(), "point", "points")));
  }

  // A limit on jobs holds for one array, so with it the arrays go one after the other.
  void submit() {
    if (unsent_.empty()) return;
    if (largestArray_ == 0) largestArray_ = slurm::largestArray();
    while (!unsent_.empty() && awaited_.size() <= (jobs_ != 0 ? 0 : mostAwaited_)) {
      try {
        submitArray(std::min(unsent_.size(), largestArray_));
      } catch (const std::runtime_error& error) {
        if (awaited_.empty()) throw;
        // A limit on a user's jobs, most likely.
        launch_.say(fmt::format("the rest must wait for room in the queue: {}", error.what()));
        mostAwaited_ = awaited_.size() / 2;
      }
    }
  }

  void submitArray(std::size_t size) {
    std::random_device random;
    const std::string name = fmt::format("warploom-{:08x}{:08x}", random(), random());
    const slurm::Array array{name, folder_.privateFolder("slurm/" + name), size};
    std::vector<std::string> identities;
    for (std::size_t index = 0; index < size; ++index) {
      const Task& task = launch_.tasks[unsent_[index]];
      saveTask(array.folder / fmt::format("{}.task", index), task);
      identities.push_back(task.folder.filename());
    }
    io::writeWhole(array.folder / kIdentities, report::joinLines(identities));
    const std::string job = slurm::submit(array, launch_.tasks[0].job->warploom, jobs_, options_);
    for (std::size_t index = 0; index < size; ++index) awaited_[unsent_[index]] = {{name, index}};
    unsent_.erase(unsent_.begin(), unsent_.begin() + size);
    launch_.say(fmt::format("submitted {} as Slurm job {}, named {}",
                            report::counted(size, "point", "points"), job, name));
  }

  void poll() {
    const std::set<std::string> names = awaitedArrays();
    slurm::States states;
    try {
      states = slurm::statesOf({names.begin(), names.end()});
      isCutOff_ = false;
    } catch (const std::runtime_error& error) {
      if (!std::exchange(isCutOff_, true)) {
        launch_.say(fmt::format("Slurm does not answer; still waiting: {}", error.what()));
      }
      return;
    }
    // Opening a folder makes NFS look at it again.
    const fs::directory_iterator refresh(folder_.path() / kRunsFolder);
    for (auto each = awaited_.begin(); each != awaited_.end();) {
      const auto& [name, index] = each->second.place;
      if (!settle(each->first, each->second, states[name][index])) {
        ++each;
        continue;
      }
      const std::size_t task = each->first;
      each = awaited_.erase(each);
      launch_.onEnd(task);
    }
    const std::set<std::string> left = awaitedArrays();
    for (const std::string& name : names) {
      const bool isOver = std::ranges::all_of(states[name], [](const auto& task) {
        return task.second.empty() || slurm::hasEnded(task.second);
      });
      std::error_code ignored;
      if (isOver && !left.contains(name)) fs::remove_all(folderOf(name), ignored);
    }
  }

  // Whether the task has ended. Its state is empty if Slurm has dropped it.
  bool settle(std::size_t task, Awaited& awaited, const std::string& state) {
    if (!state.empty() && !slurm::hasEnded(state)) return false;
    const fs::path& run = launch_.tasks[task].folder;
    if (loadOutcome(run)) return true;
    if (state == "COMPLETED") {
      if (awaited.completedAt == 0) awaited.completedAt = watch_.seconds();
      if (watch_.seconds() - awaited.completedAt < kFileSystemLagSeconds) return false;
    }
    std::string message = state.empty() ? "the task left Slurm's queue without a result"
                                        : "Slurm ended the task as " + state;
    std::ifstream log(fileOf(awaited.place, "log"));
    if (std::string line; std::getline(log, line)) message += ": " + line;
    if (!log.is_open() && state == "FAILED") message += "; can the nodes write to --out?";
    commit(lastDraft(run), run, {state == "TIMEOUT" ? "timeout" : "failed", message, false});
    return true;
  }

  [[nodiscard]] std::set<std::string> awaitedArrays() const {
    std::set<std::string> names;
    for (const auto& [task, awaited] : awaited_) names.insert(awaited.place.first);
    return names;
  }

  [[nodiscard]] fs::path folderOf(const std::string& name) const {
    return folder_.privateFolder("slurm") / name;
  }

  [[nodiscard]] fs::path fileOf(const Place& place, const char* extension) const {
    return folderOf(place.first) / fmt::format("{}.{}", place.second, extension);
  }

  const Launch& launch_;
  const SweepFolder& folder_;
  unsigned jobs_;
  const std::vector<std::string>& options_;
  Stopwatch watch_;
  std::vector<std::size_t> unsent_;
  std::map<std::size_t, Awaited> awaited_;
  std::size_t largestArray_ = 0;
  std::size_t mostAwaited_ = SIZE_MAX;
  bool isCutOff_ = false;
};

}  // namespace

void launchOnSlurm(const Launch& launch, const SweepFolder& folder, unsigned jobs,
                   const std::vector<std::string>& sbatchOptions) {
  SlurmLauncher(launch, folder, jobs, sbatchOptions).run();
}

void refuseIfOnSlurm(const SweepFolder& folder) {
  std::map<std::string, Place> points;
  try {
    points = pointsUnderWay(folder);
  } catch (const std::runtime_error&) {
    return;  // as when the folder has been copied from the cluster
  }
  if (points.empty()) return;
  throw std::runtime_error(fmt::format(
      "Slurm is still running points of {}; wait for them with --launcher slurm, or run: scancel "
      "--name {}",
      folder.path().string(), points.begin()->second.first));
}

}  // namespace warploom::sweep
