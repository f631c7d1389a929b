#include "platform/tracing/trace_session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <utility>

#include "platform/report/text.hpp"
#include "platform/tracing/interruption_guard.hpp"
#include "platform/tracing/waveforms.hpp"
#include "traces/timeline.hpp"

namespace warploom {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

constexpr double kSampleMicroseconds = 1;

void say(const char* severity, const std::string& text) {
  std::fputs(fmt::format("warploom: {}: {}\n", severity, text).c_str(), stderr);
}

void warnOf(const std::vector<std::string>& problems) {
  for (const std::string& problem : problems) say("warning", problem);
}

}  // namespace

class TraceSession::Watchers {
 public:
  Watchers(Gpu& gpu, const report::TraceOptions& options,
           const std::function<std::string()>& kernelName)
      : options_(options) {
    const std::scoped_lock lock(guard_);
    if (!options.vcd.empty()) {
      waveforms_.emplace(gpu, options, kernelName);
      warnOf(waveforms_->unmetModules());
    }
    if (!options.timeline.empty()) {
      timeline_.emplace(gpu, options.timeline, options.limitBytes, kernelName);
    }
  }

  // Runs to `end`, or to the next sample if that is sooner. False if the model paused before then.
  bool step(const sc_time& end) {
    const std::scoped_lock lock(guard_);
    const sc_time target = std::min(end, nextSample_);
    sc_core::sc_start(target - sc_time_stamp());
    if (sc_time_stamp() == nextSample_) {
      nextSample_ += interval_;
      if (timeline_) timeline_->sample();
      if (waveforms_) waveforms_->dump().catchUp();
      tellOfLimits();
    }
    return sc_time_stamp() == target;
  }

  bool finish() {
    const std::scoped_lock lock(guard_);
    closeFiles();
    return !hasFailed_;
  }

  void setWaiting(bool isWaiting) { isWaiting ? guard_.unlock() : guard_.lock(); }

 private:
  void closeFiles() {
    if (std::exchange(isClosed_, true)) return;
    close(waveforms_);
    close(timeline_);
    tellOfLimits();
    if (waveforms_) warnOf(waveforms_->unmetTimes());
  }

  void close(auto& watcher) {
    try {
      if (watcher) watcher->close();
    } catch (const std::exception& error) {
      say("error", error.what());
      hasFailed_ = true;
    }
  }

  void tellOfLimits() {
    if (waveforms_) {
      tellOfLimit(options_.vcd, waveforms_->dump().limitReachedAt(), toldOfDump_,
                  "; choose less with --vcd-module, --vcd-kernel or --vcd-window");
    }
    if (timeline_) tellOfLimit(options_.timeline, timeline_->limitReachedAt(), toldOfTimeline_, "");
  }

  void tellOfLimit(const std::string& path, std::optional<std::uint64_t> time, bool& told,
                   const char* advice) const {
    if (!time || std::exchange(told, true)) return;
    say("warning",
        fmt::format(
            "{} ends at {}, where it reached the --trace-limit of {}, and the run goes on{}", path,
            report::duration(sc_time::from_value(*time).to_seconds() * 1e9),
            report::byteCount(options_.limitBytes), advice));
  }

  const report::TraceOptions options_;
  const sc_time interval_{kSampleMicroseconds, sc_core::SC_US};
  sc_time nextSample_ = sc_time_stamp() + interval_;
  std::optional<Waveforms> waveforms_;
  std::optional<Timeline> timeline_;
  bool toldOfDump_ = false;
  bool toldOfTimeline_ = false;
  bool isClosed_ = false;
  bool hasFailed_ = false;
  InterruptionGuard guard_{[this] { closeFiles(); }};
};

TraceSession::TraceSession(Gpu& gpu, const report::TraceOptions& options,
                           const std::function<std::string()>& kernelName)
    : watchers_(std::make_unique<Watchers>(gpu, options, kernelName)) {}

TraceSession::~TraceSession() = default;

void TraceSession::simulate(const sc_time& duration) {
  const sc_time end = sc_time_stamp() + duration;
  while (watchers_->step(end) && sc_time_stamp() < end) continue;
}

void TraceSession::setWaiting(bool isWaiting) {
  watchers_->setWaiting(isWaiting);
}

bool TraceSession::finish() {
  return watchers_->finish();
}

}  // namespace warploom
