#include "platform/tracing/observers.hpp"

#include <algorithm>
#include <cstdio>
#include <deque>
#include <optional>
#include <systemc>
#include <utility>

#include "io/messages.hpp"
#include "io/output_file.hpp"
#include "platform/pages/run_page.hpp"
#include "platform/profile/profiler.hpp"
#include "platform/report/statistics.hpp"
#include "platform/report/summary.hpp"
#include "platform/tracing/interruption_guard.hpp"
#include "platform/tracing/trace_session.hpp"
#include "tlm/config/instances.hpp"
#include "tlm/gpu.hpp"

namespace warploom {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

constexpr double kSampleMicroseconds = 1;

// A pipe, a link or a device takes only the first's.
void renameFor(unsigned device, std::filesystem::path& path) {
  if (device == 0 || path.empty()) return;
  const std::filesystem::file_status status = std::filesystem::symlink_status(path);
  if (exists(status) && !is_regular_file(status)) return path.clear();
  path.replace_extension(".device" + std::to_string(device) + path.extension().string());
  io::tell("device " + std::to_string(device) + " has " + path.string());
}

report::RunOptions optionsFor(unsigned device, const Gpu& gpu, report::RunOptions options) {
  options.config = gpu.config();
  for (auto* path : {&options.report, &options.traces.vcd, &options.traces.timeline})
    renameFor(device, *path);
  return options;
}

// All that watches one GPU.
struct Watch {
  Watch(const Observers::Subject& subject, const report::RunOptions& options,
        std::optional<unsigned> device)
      : gpu(*subject.gpu), verdicts(subject.verdicts), recorder(gpu, options, device) {
    if (options.traces.isOn()) {
      traces.emplace(gpu, options.traces, [this] { return recorder.kernelName(); });
    }
    if (!options.report.empty()) {
      profiler.emplace(
          gpu, [this] { return recorder.kernelSymbol(); }, [this] { return recorder.frameKind(); });
    }
  }

  [[nodiscard]] bool isProfilingTime() const { return profiler && gpu.mode() == Mode::Timed; }

  Gpu& gpu;
  std::function<report::Verdicts()> verdicts;
  report::Recorder recorder;
  std::optional<TraceSession> traces;
  std::optional<profile::Profiler> profiler;
};

}  // namespace

class Observers::Parts {
 public:
  Parts(const std::vector<Subject>& devices, const report::RunOptions& options)
      : chip_(options.config) {
    if (options.writesFiles()) guard_.emplace([this] { close(true); });
    const auto lock = hold();
    for (const Subject& subject : devices) {
      const unsigned device = watches_.size();
      watches_.emplace_back(subject, optionsFor(device, *subject.gpu, options),
                            isDivided(chip_) ? std::optional(device) : std::nullopt);
    }
  }

  report::Recorder& recorder(unsigned device) { return watches_.at(device).recorder; }

  void loaded(std::uint64_t address, const toolchain::Kernel& kernel,
              const toolchain::ShaderSource* shader, unsigned device) {
    std::optional<profile::Profiler>& profiler = watches_.at(device).profiler;
    if (!profiler) return;
    const auto lock = hold();
    profiler->loaded(address, kernel, shader);
  }

  void drawn(const std::string& png) {
    std::optional<profile::Profiler>& profiler = watches_.front().profiler;
    if (!profiler) return;
    const auto lock = hold();
    profiler->drawn(png);
  }

  // Runs to `end`, or to the next sample if that is sooner. False if the model paused before then.
  bool step(const sc_time& end) {
    const auto lock = hold();
    const sc_time target = std::min(end, nextStop());
    hasRun_ = true;
    sc_core::sc_start(target - sc_time_stamp());
    if (sc_time_stamp() >= nextSample_) {
      nextSample_ = sc_time_stamp() + interval_;
      for (Watch& watch : watches_) {
        if (watch.traces) watch.traces->sample();
        if (watch.isProfilingTime()) watch.profiler->sample();
      }
    }
    return sc_time_stamp() == target;
  }

  bool finish() {
    const auto lock = hold();
    hasRun_ = true;
    close(false);
    return !hasFailed_;
  }

  void setWaiting(bool isWaiting) {
    if (guard_) isWaiting ? guard_->unlock() : guard_->lock();
  }

 private:
  std::unique_lock<InterruptionGuard> hold() {
    return guard_ ? std::unique_lock(*guard_) : std::unique_lock<InterruptionGuard>();
  }

  [[nodiscard]] sc_time nextStop() const {
    const bool isTracing = watches_.front().traces.has_value();
    if (!isTracing && std::ranges::none_of(watches_, &Watch::isProfilingTime))
      return sc_core::sc_max_time();
    if (isTracing || !hasRun_) return nextSample_;
    // The profiler needs no samples of a sleep.
    return std::max(nextSample_, sc_time_stamp() + sc_core::sc_time_to_pending_activity());
  }

  void close(bool isInterrupted) {
    if (std::exchange(isClosed_, true)) return;
    for (Watch& watch : watches_) hasFailed_ |= watch.traces && !watch.traces->finish();
    if (!hasRun_) return;  // the host may be half built
    std::vector<const report::RunRecord*> runs;
    for (Watch& watch : watches_) {
      report::Verdicts verdicts = watch.verdicts();
      verdicts.isPartial |= isInterrupted;
      runs.push_back(&watch.recorder.close(verdicts));
    }
    std::fflush(stdout);  // so that, in one log, the summary follows the program's output
    for (const report::RunRecord* run : runs) std::fputs(summaryOf(*run).c_str(), stderr);
    write(runs.front()->options.statistics, [&](std::ostream& out) {
      isDivided(chip_) ? writeStatistics(out, chip_, runs) : writeStatistics(out, *runs.front());
    });
    for (std::size_t i = 0; i < runs.size(); ++i) {
      write(runs[i]->options.report, [&](std::ostream& out) {
        pages::writeRunPage(out, *runs[i], watches_[i].profiler->close());
      });
    }
  }

  void write(const std::filesystem::path& path, const std::function<void(std::ostream&)>& writer) {
    try {
      if (!path.empty()) io::writeWhole(path, writer);
    } catch (const std::system_error& error) {
      io::tellError(error.what());
      hasFailed_ = true;
    }
  }

  const Config chip_;
  const sc_time interval_{kSampleMicroseconds, sc_core::SC_US};
  sc_time nextSample_ = sc_time_stamp() + interval_;
  std::deque<Watch> watches_;
  bool hasRun_ = false;
  bool isClosed_ = false;
  bool hasFailed_ = false;
  std::optional<InterruptionGuard> guard_;
};

Observers::Observers(Gpu& gpu, const report::RunOptions& options,
                     std::function<report::Verdicts()> verdicts)
    : Observers({{&gpu, std::move(verdicts)}}, options) {}

Observers::Observers(const std::vector<Subject>& devices, const report::RunOptions& options)
    : parts_(std::make_unique<Parts>(devices, options)) {}

Observers::~Observers() = default;

report::Recorder& Observers::recorder(unsigned device) {
  return parts_->recorder(device);
}

void Observers::loaded(std::uint64_t address, const toolchain::Kernel& kernel,
                       const toolchain::ShaderSource* shader, unsigned device) {
  parts_->loaded(address, kernel, shader, device);
}

void Observers::drawn(const std::string& png) {
  parts_->drawn(png);
}

void Observers::simulate(const sc_time& duration) {
  const sc_time end = sc_time_stamp() + duration;
  while (parts_->step(end) && sc_time_stamp() < end) continue;
}

void Observers::setWaiting(bool isWaiting) {
  parts_->setWaiting(isWaiting);
}

bool Observers::finish() {
  return parts_->finish();
}

}  // namespace warploom
