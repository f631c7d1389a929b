#include "platform/tracing/observers.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <systemc>
#include <utility>

#include "platform/pages/run_page.hpp"
#include "platform/profile/profiler.hpp"
#include "platform/report/output_file.hpp"
#include "platform/report/statistics.hpp"
#include "platform/report/summary.hpp"
#include "platform/tracing/interruption_guard.hpp"
#include "platform/tracing/trace_session.hpp"
#include "tlm/gpu.hpp"

namespace warploom {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

constexpr double kSampleMicroseconds = 1;

}  // namespace

class Observers::Parts {
 public:
  report::Recorder recorder;

  Parts(Gpu& gpu, const report::RunOptions& options, std::function<report::Verdicts()> verdicts)
      : recorder(gpu, options), gpu_(gpu), verdicts_(std::move(verdicts)) {
    if (options.writesFiles()) guard_.emplace([this] { close(true); });
    const auto lock = hold();
    if (options.traces.isOn()) {
      traces_.emplace(gpu, options.traces, [this] { return recorder.kernelName(); });
    }
    if (!options.report.empty()) {
      profiler_.emplace(
          gpu, [this] { return recorder.kernelSymbol(); }, [this] { return recorder.frameKind(); });
    }
  }

  void loaded(std::uint64_t address, const toolchain::Kernel& kernel,
              const toolchain::ShaderSource* shader) {
    if (!profiler_) return;
    const auto lock = hold();
    profiler_->loaded(address, kernel, shader);
  }

  void drawn(const std::string& png) {
    if (!profiler_) return;
    const auto lock = hold();
    profiler_->drawn(png);
  }

  // Runs to `end`, or to the next sample if that is sooner. False if the model paused before then.
  bool step(const sc_time& end) {
    const auto lock = hold();
    const sc_time target = std::min(end, nextStop());
    hasRun_ = true;
    sc_core::sc_start(target - sc_time_stamp());
    if (sc_time_stamp() >= nextSample_) {
      nextSample_ = sc_time_stamp() + interval_;
      if (traces_) traces_->sample();
      if (isProfilingTime()) profiler_->sample();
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

  [[nodiscard]] bool isProfilingTime() const { return profiler_ && gpu_.mode() == Mode::Timed; }

  [[nodiscard]] sc_time nextStop() const {
    if (!traces_ && !isProfilingTime()) return sc_core::sc_max_time();
    if (traces_ || !hasRun_) return nextSample_;
    // The profiler needs no samples of a sleep.
    return std::max(nextSample_, sc_time_stamp() + sc_core::sc_time_to_pending_activity());
  }

  void close(bool isInterrupted) {
    if (std::exchange(isClosed_, true)) return;
    hasFailed_ = traces_ && !traces_->finish();
    if (!hasRun_) return;  // the host may be half built
    report::Verdicts verdicts = verdicts_();
    verdicts.isPartial |= isInterrupted;
    const report::RunRecord& run = recorder.close(verdicts);
    std::fflush(stdout);  // so that, in one log, the summary follows the program's output
    std::fputs(summaryOf(run).c_str(), stderr);
    write(run.options.statistics, [&](std::ostream& out) { writeStatistics(out, run); });
    write(run.options.report,
          [&](std::ostream& out) { pages::writeRunPage(out, run, profiler_->close()); });
  }

  void write(const std::filesystem::path& path, const std::function<void(std::ostream&)>& writer) {
    try {
      if (!path.empty()) report::writeWhole(path, writer);
    } catch (const std::system_error& error) {
      std::fprintf(stderr, "warploom: error: %s\n", error.what());
      hasFailed_ = true;
    }
  }

  const Gpu& gpu_;
  std::function<report::Verdicts()> verdicts_;
  const sc_time interval_{kSampleMicroseconds, sc_core::SC_US};
  sc_time nextSample_ = sc_time_stamp() + interval_;
  std::optional<TraceSession> traces_;
  std::optional<profile::Profiler> profiler_;
  bool hasRun_ = false;
  bool isClosed_ = false;
  bool hasFailed_ = false;
  std::optional<InterruptionGuard> guard_;
};

Observers::Observers(Gpu& gpu, const report::RunOptions& options,
                     std::function<report::Verdicts()> verdicts)
    : parts_(std::make_unique<Parts>(gpu, options, std::move(verdicts))) {}

Observers::~Observers() = default;

report::Recorder& Observers::recorder() {
  return parts_->recorder;
}

void Observers::loaded(std::uint64_t address, const toolchain::Kernel& kernel,
                       const toolchain::ShaderSource* shader) {
  parts_->loaded(address, kernel, shader);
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
