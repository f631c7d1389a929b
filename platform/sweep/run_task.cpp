#include "platform/sweep/run_task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "io/output_file.hpp"
#include "io/temporary_directory.hpp"
#include "platform/report/saved_run.hpp"
#include "platform/report/text.hpp"
#include "platform/sweep/processes.hpp"
#include "platform/sweep/scenes.hpp"
#include "platform/sweep/surroundings.hpp"
#include "platform/sweep/sweep_folder.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMessageWidth = 300;
constexpr std::size_t kLongestLine = 1 << 16;

// The first line of each kind on a point's standard error.
struct Remarks {
  std::string error;
  std::string refusedLaunch;
  std::string warning;
  std::string programs;  // its own, before the summary
};

Remarks remarksIn(const fs::path& file) {
  Remarks remarks;
  const auto keep = [](std::string& remark, std::string_view text) {
    if (remark.empty()) remark = report::shortened(std::string(text), kMessageWidth);
  };
  std::ifstream in(file);
  std::vector<char> buffer(kLongestLine);
  for (bool isPastSummary = false; in.getline(buffer.data(), buffer.size()) || in.gcount() > 0;
       in.clear()) {
    const std::string_view line = buffer.data();
    const auto after = [&](std::string_view mark) {
      const std::size_t place = line.find(mark);
      return place != std::string::npos ? line.substr(place + mark.size()) : "";
    };
    const std::string_view error = after("warploom: error: ");
    keep(remarks.error, error);
    if (error.starts_with("cudaLaunchKernel")) keep(remarks.refusedLaunch, error);
    keep(remarks.warning, after("warploom: warning: "));
    isPastSummary |= line.starts_with("warploom: ");
    if (!isPastSummary) keep(remarks.programs, line);
  }
  return remarks;
}

std::string joined(const std::string& what, const std::string& why) {
  return why.empty() ? what : what + ": " + why;
}

Outcome judge(const Exit& exit, const Job& job, const fs::path& draft) {
  if (exit.hasTimedOut) {
    return {.status = "timeout",
            .message = fmt::format("it ran for more than {:g} s", job.timeoutSeconds),
            .exceededSeconds = job.timeoutSeconds};
  }
  const Remarks remarks = remarksIn(draft / "stderr.txt");
  const std::string& cause = remarks.error.empty() ? remarks.programs : remarks.error;
  if (exit.signal != 0) {
    // These come from outside, as when memory runs out.
    const bool wasStopped = exit.signal == SIGKILL || exit.signal == SIGTERM ||
                            exit.signal == SIGINT || exit.signal == SIGHUP;
    return {"failed",
            joined(fmt::format("signal {} ({})", exit.signal, strsignal(exit.signal)), cause),
            !wasStopped};
  }
  if (cause.find("the run reached --max-cycles") != std::string::npos) return {"timeout", cause};
  if (exit.status != 0) {
    const bool isDiskFull = cause.find("cannot write") != std::string::npos;
    return {"failed", joined(fmt::format("exit status {}", exit.status), cause), !isDiskFull};
  }
  // The program has ignored it, and the chip would seem fast for doing less.
  if (!remarks.refusedLaunch.empty()) return {"failed", remarks.refusedLaunch};
  if (!fs::exists(draft / kStatisticsFile)) {
    return {"failed", joined("it left no statistics", remarks.warning)};
  }
  try {
    const report::SavedRun run = report::readStatistics(draft / kStatisticsFile);
    if (run.isPartial || !std::ranges::all_of(run.kernels, &report::SavedKernel::isComplete)) {
      return {"failed", joined("its statistics are partial", remarks.error)};
    }
  } catch (const std::runtime_error&) {
    return {"failed", "its statistics cannot be read"};
  }
  return {"ok", remarks.error.empty() ? remarks.warning : remarks.error};
}

Outcome voidedBy(const std::string& file) {
  return {"failed", fmt::format("'{}' changed during the sweep", file), false};
}

Outcome attempt(const Task& task, const fs::path& draft) {
  const Job& job = *task.job;
  const Surroundings& surroundings = job.surroundings;
  io::writeWhole(draft / "config.toml", task.config);
  const fs::path working = furnish(draft / "work", surroundings);
  std::string changed = firstChanged(surroundings.copied, working);
  if (changed.empty()) changed = firstChanged(surroundings.needed, {});
  if (!changed.empty()) return voidedBy(changed);
  std::string changedArgument = firstChanged(surroundings.named, {});

  const io::TemporaryDirectory scratch;  // a run that is killed cannot clear its own
  Command command{{job.warploom, job.isScene ? "render" : "run", "--gpu", draft / "config.toml",
                   "--stats", draft / kStatisticsFile},
                  working,
                  {{"TMPDIR", scratch.path()}, {"PWD", working}},
                  draft / "stdout.txt",
                  draft / "stderr.txt",
                  job.timeoutSeconds};
  if (job.isScene) command.words.insert(command.words.end(), {"-o", draft / kFrameFile});
  std::ranges::copy(job.arguments, std::back_inserter(command.words));
  const Stopwatch watch;
  Outcome outcome = judge(supervise(command), job, draft);
  outcome.seconds = watch.seconds();

  if (changed = firstChanged(surroundings.needed, {}); !changed.empty()) return voidedBy(changed);
  if (changedArgument.empty()) changedArgument = firstChanged(surroundings.named, {});
  if (!changedArgument.empty()) {
    outcome.isLasting = false;
    if (outcome.isOk()) outcome.message = voidedBy(changedArgument).message;
  }
  return outcome;
}

}  // namespace

void runTask(const Task& task) {
  const HeldSignals signals;  // a run that has ended is not lost for want of a moment
  const fs::path draft = newDraft(task.folder);
  const Outcome outcome = attempt(task, draft);
  clearAway(draft / "work", task.job->surroundings);
  commit(draft, task.folder, outcome);
}

}  // namespace warploom::sweep
