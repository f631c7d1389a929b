#include "platform/sweep/sweep.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "io/input_file.hpp"
#include "io/messages.hpp"
#include "platform/report/text.hpp"
#include "platform/sweep/digest.hpp"
#include "platform/sweep/jobs.hpp"
#include "platform/sweep/launcher.hpp"
#include "platform/sweep/progress.hpp"
#include "platform/sweep/results.hpp"
#include "platform/sweep/scenes.hpp"
#include "tlm/config/load.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr std::size_t kIdentityDigits = 20;
constexpr double kPublishSeconds = 30;
constexpr std::size_t kFailuresShown = 10;

unsigned usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// Programs of one name, as from two folders, are numbered.
std::vector<std::string> namesOf(const std::vector<Program>& programs) {
  std::vector<std::string> names;
  for (const Program& program : programs) {
    std::string name = program.name;
    for (int n = 2; std::ranges::count(names, name) != 0; ++n) {
      name = fmt::format("{} ({})", program.name, n);
    }
    names.push_back(name);
  }
  return names;
}

bool namesArchitecture(const std::string& flag) {
  const std::string name = flag.substr(0, flag.find('='));
  return name == "-arch" || name == "--gpu-architecture" || name == "-gencode" ||
         name == "--generate-code";
}

class Sweep {
 public:
  Sweep(const Study& study, const ChipLoader& load, const SweepOptions& options)
      : study_(study),
        options_(options),
        workers_(options.jobs != 0 ? options.jobs : usableCores()),
        plan_{study.title,
              namesOf(study.programs),
              gridOf(study, load),
              {},
              std::ranges::any_of(study.programs, &Program::isScene)},
        folder_(options.out) {
    if (!options.usesSlurm) refuseIfOnSlurm(folder_);
    for (const Chip& chip : plan_.grid.chips) {
      if (chip.config) prepare(options.architectureOf(*chip.config));
    }
    for (std::size_t program = 0; program < study.programs.size(); ++program) {
      for (std::size_t chip = 0; chip < plan_.grid.chips.size(); ++chip) addPoint(program, chip);
      const auto own = std::span(plan_.points).last(plan_.grid.chips.size());
      if (std::ranges::any_of(own, [](const Point& point) { return !point.identity.empty(); }))
        continue;
      // A scene that no point can load is like a program that does not compile.
      throw std::runtime_error(std::ranges::find_if(own, [&](const Point& point) {
                                 return plan_.grid.chips[point.chip].config.has_value();
                               })->outcome.message);
    }
  }

  bool run() {
    io::tell(fmt::format("{}: {} to run, {} known already, {} invalid",
                         report::counted(plan_.points.size(), "point", "points"), count("pending"),
                         plan_.points.size() - count("pending") - count("invalid"),
                         count("invalid")));
    try {
      if (!wanted_.empty()) launch();
    } catch (const Interrupted&) {
      publish(plan_, folder_);
      io::tell(fmt::format("stopped with {} to go; the same command resumes",
                           report::counted(count("pending"), "point", "points")));
      throw;
    }
    publish(plan_, folder_);
    conclude();
    return count("ok") == plan_.points.size();
  }

 private:
  // Or, if a scene does not load with the chip's settings, why not.
  struct Variant {
    std::optional<PreparedJob> prepared;
    std::string complaint;
  };

  void prepare(const Words& architecture) {
    if (jobs_.contains(architecture)) return;
    Study study = study_;
    for (Program& program : study.programs) {
      const bool hasOwn = std::ranges::any_of(program.flags, namesArchitecture);
      if (io::extensionOf(program.file) == ".cu" && !hasOwn)
        std::ranges::copy(architecture, std::back_inserter(program.flags));
    }
    jobs_[architecture] =
        prepareJobs(study, folder_, options_.usesSlurm ? usableCores() : workers_);
  }

  const Variant& variantOf(std::size_t program, const Chip& chip) {
    const Program& source = study_.programs[program];
    const Words architecture = options_.architectureOf(chip.config.value());
    const PreparedJob& job = jobs_.at(architecture)[program];
    const auto [entry, isNew] =
        variants_.try_emplace({program, source.isScene ? chip.sceneSettings : architecture});
    if (!isNew) return entry->second;
    try {
      entry->second.prepared = source.isScene ? withScene(job, source, chip.sceneSettings) : job;
    } catch (const std::runtime_error& error) {
      entry->second.complaint = error.what();
    }
    return entry->second;
  }

  void addPoint(std::size_t program, std::size_t index) {
    const Chip& chip = plan_.grid.chips[index];
    Point point{program, index, ""};
    if (!chip.config) {
      point.outcome = {"invalid", chip.complaint};
    } else if (const Variant& variant = variantOf(program, chip); !variant.prepared) {
      point.outcome = {"invalid", variant.complaint};
    } else {
      point.identity = digestOfWords({variant.prepared->digest, toToml(*chip.config)})
                           .substr(0, kIdentityDigits);
      const bool wasThere = fs::exists(folderOf(point));  // a cluster's task may bring it any time
      if (wasThere) collect(point);
      if (point.isPending() || !stillHolds(point.outcome)) {
        if (wasThere) outdated_.insert(point.identity);
        point = {program, index, point.identity};
        wanted_[point.identity].push_back(plan_.points.size());
      }
    }
    plan_.points.push_back(std::move(point));
  }

  [[nodiscard]] bool stillHolds(const Outcome& outcome) const {
    if (!outcome.isLasting || (options_.retries && !outcome.isOk())) return false;
    return outcome.exceededSeconds == 0 ||
           (study_.timeoutSeconds > 0 && study_.timeoutSeconds <= outcome.exceededSeconds);
  }

  // Leaves the point pending if its folder is missing, and to be run again if it is damaged.
  void collect(Point& point) const {
    const std::optional<Outcome> outcome = loadOutcome(folderOf(point));
    if (!outcome) return;
    point.outcome = *outcome;
    if (!outcome->isOk()) return;
    try {
      point.run = report::readStatistics(folderOf(point) / kStatisticsFile);
      if (point.run->isPartial) throw std::runtime_error("its statistics are partial");
    } catch (const std::runtime_error& error) {
      point.run.reset();
      point.outcome = {"failed", error.what(), false};
    }
  }

  void launch() {
    // Points that come to the same thing run once. Chip by chip, so that every program's length is
    // known early.
    std::vector<const Point*> order;
    order.reserve(wanted_.size());
    for (const auto& [identity, points] : wanted_) order.push_back(&plan_.points[points.front()]);
    std::ranges::sort(order, {},
                      [](const Point* point) { return std::pair(point->chip, point->program); });
    Launch launch;
    std::vector<std::size_t> counts(study_.programs.size());
    for (const Point* point : order) {
      if (outdated_.contains(point->identity)) {
        discard(folderOf(*point));
        launch.repeats.insert(launch.tasks.size());
      }
      const Chip& chip = plan_.grid.chips[point->chip];
      launch.tasks.push_back(
          {&variantOf(point->program, chip).prepared->job, folderOf(*point), toToml(*chip.config)});
      ++counts[point->program];
    }
    publish(plan_, folder_);  // so that an earlier sweep's results cannot pass for these

    Progress progress(counts);
    Stopwatch sincePublished;
    launch.say = [&](const std::string& text) { progress.say(text); };
    launch.onTick = [&] { progress.tick(); };
    launch.onEnd = [&](std::size_t task) {
      const Point& point = *order[task];
      for (const std::size_t same : wanted_.at(point.identity)) collect(plan_.points[same]);
      progress.finish(point.program, titleOf(plan_, point), point.outcome);
      if (sincePublished.seconds() < kPublishSeconds) return;
      publish(plan_, folder_);
      sincePublished = {};
    };
    if (options_.usesSlurm) {
      launchOnSlurm(launch, folder_, options_.jobs, options_.sbatchOptions);
    } else {
      launchLocally(launch, workers_);
    }
  }

  void conclude() const {
    std::fputs(overviewOf(plan_).c_str(), stdout);
    std::fflush(stdout);
    std::size_t shown = 0;
    for (const Point& point : plan_.points) {
      if (point.outcome.isOk() || shown++ >= kFailuresShown) continue;
      io::tell(fmt::format(
          "{}: {}: {}{}", printable(titleOf(plan_, point)), point.outcome.status,
          printable(point.outcome.message),
          point.folder().empty() ? "" : "; see " + (options_.out / point.folder()).string()));
    }
    if (count("failed") != 0) {
      io::tell(
          "--retry runs failed points again. If one missed a file, name that with "
          "--input");
    }
    std::set<std::string> warnings;
    for (const Point& point : plan_.points) {
      const std::string& warning = point.outcome.message;
      if (!point.outcome.isOk() || warning.empty() || warnings.size() == kFailuresShown) continue;
      if (!warnings.insert(warning).second) continue;
      io::tellWarning(
          fmt::format("first at {}: {}", printable(titleOf(plan_, point)), printable(warning)));
    }
    std::vector<std::string> tally;
    for (const char* status : {"ok", "invalid", "failed", "timeout"}) {
      if (count(status) != 0) tally.push_back(fmt::format("{} {}", count(status), status));
    }
    io::tell(fmt::format("{}; wrote {} and {}", fmt::join(tally, ", "),
                         (options_.out / kResultsCsv).string(),
                         (options_.out / kReportPage).string()));
  }

  [[nodiscard]] std::size_t count(const std::string& status) const {
    return std::ranges::count_if(
        plan_.points, [&](const Point& point) { return point.outcome.status == status; });
  }

  [[nodiscard]] fs::path folderOf(const Point& point) const {
    return folder_.path() / kRunsFolder / point.identity;
  }

  const Study& study_;
  const SweepOptions& options_;
  unsigned workers_;
  Plan plan_;  // before the folder, which a study that is refused must not make
  SweepFolder folder_;
  std::map<Words, std::vector<PreparedJob>> jobs_;  // by architecture, for each program
  // By program, and by a scene's settings or another program's architecture.
  std::map<std::pair<std::size_t, Words>, Variant> variants_;
  std::map<std::string, std::vector<std::size_t>> wanted_;  // the points to run, by identity
  std::set<std::string> outdated_;                          // those of them that have a folder
};

}  // namespace

bool runSweep(const Study& study, const ChipLoader& load, const SweepOptions& options) {
  return Sweep(study, load, options).run();
}

}  // namespace warploom::sweep
