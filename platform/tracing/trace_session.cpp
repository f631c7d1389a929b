#include "platform/tracing/trace_session.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "io/messages.hpp"
#include "platform/report/text.hpp"
#include "platform/tracing/waveforms.hpp"
#include "traces/timeline.hpp"

namespace warploom {
namespace {

using sc_core::sc_time;

void warnOf(const std::vector<std::string>& problems) {
  for (const std::string& problem : problems) io::tellWarning(problem);
}

}  // namespace

class TraceSession::Watchers {
 public:
  Watchers(Gpu& gpu, const report::TraceOptions& options,
           const std::function<std::string()>& kernelName)
      : options_(options) {
    if (!options.vcd.empty()) {
      waveforms_.emplace(gpu, options, kernelName);
      warnOf(waveforms_->unmetModules());
    }
    if (!options.timeline.empty()) {
      timeline_.emplace(gpu, options.timeline, options.limitBytes, kernelName);
    }
  }

  void sample() {
    if (timeline_) timeline_->sample();
    if (waveforms_) waveforms_->dump().catchUp();
    tellOfLimits();
  }

  bool finish() {
    close(waveforms_);
    close(timeline_);
    tellOfLimits();
    if (waveforms_) warnOf(waveforms_->unmetTimes());
    return !hasFailed_;
  }

 private:
  void close(auto& watcher) {
    try {
      if (watcher) watcher->close();
    } catch (const std::exception& error) {
      io::tellError(error.what());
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
    io::tellWarning(fmt::format(
        "{} ends at {}, where it reached the --trace-limit of {}, and the run goes on{}", path,
        report::duration(sc_time::from_value(*time).to_seconds() * 1e9),
        report::byteCount(options_.limitBytes), advice));
  }

  const report::TraceOptions options_;
  std::optional<Waveforms> waveforms_;
  std::optional<Timeline> timeline_;
  bool toldOfDump_ = false;
  bool toldOfTimeline_ = false;
  bool hasFailed_ = false;
};

TraceSession::TraceSession(Gpu& gpu, const report::TraceOptions& options,
                           const std::function<std::string()>& kernelName)
    : watchers_(std::make_unique<Watchers>(gpu, options, kernelName)) {}

TraceSession::~TraceSession() = default;

void TraceSession::sample() {
  watchers_->sample();
}

bool TraceSession::finish() {
  return watchers_->finish();
}

}  // namespace warploom
