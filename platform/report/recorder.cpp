#include "platform/report/recorder.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <chrono>
#include <deque>
#include <map>
#include <optional>

#include "platform/report/frame_figures.hpp"
#include "platform/report/names.hpp"
#include "platform/report/overlap.hpp"
#include "platform/report/progress_line.hpp"
#include "platform/report/text.hpp"
#include "platform/report/work_tally.hpp"
#include "tlm/base/render_job.hpp"
#include "tlm/frontend/launch_check.hpp"
#include "tlm/gpu.hpp"

namespace warploom::report {
namespace {

Activity activityBetween(const GpuCounters& before, const GpuCounters& after) {
  Activity activity{after.shaderCycles - before.shaderCycles, after.total - before.total, {}};
  for (std::size_t i = 0; i < after.partitions.size(); ++i) {
    const Counters counters =
        after.partitions[i] - (i < before.partitions.size() ? before.partitions[i] : Counters{});
    activity.partitions.push_back(
        {counters[Counter::DramReadBytes], counters[Counter::DramWriteBytes]});
  }
  return activity;
}

std::uint64_t peakMemoryBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

}  // namespace

class Recorder::Watcher {
 public:
  Watcher(Gpu& gpu, const RunOptions& options, std::optional<unsigned> device) : gpu_(gpu) {
    run_.device = device;
    run_.options = options;
    gpu.kernelStarted().attach([this](const isa::Launch& launch) { begin(launch); });
    gpu.kernelFinished().attach(
        [this](const isa::Launch& launch, const isa::Fault& fault) { end(launch, fault); });
    gpu.frameStarted().attach([this](const RenderJob& job) { begin(job.packet); });
    gpu.frameFinished().attach([this](const RenderJob& job) { end(job); });
  }

  const RunRecord& close(const Verdicts& verdicts) {
    run_.rtl = verdicts.rtl;
    run_.check = verdicts.check;
    run_.isPartial = verdicts.isPartial;
    if (atStart_) takeActivity();
    for (const auto& [serial, launch] : running_) keep(launch);
    progress_.erase();
    run_.total = activityBetween({}, gpu_.counters());
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - created_;
    run_.host = {elapsed.count(), peakMemoryBytes(), gpu_.wakeUps()};
    return run_;
  }

  void showProgress() {
    if (!atStart_ || !progress_.isDue()) return;
    const Counters done = gpu_.counters().total - atStart_->total;
    if (isDrawing_) {
      progress_.show(fmt::format("{}: {} primitives, {} fragments", lastFrame().name,
                                 quantity(done[Counter::AssembledPrimitives]),
                                 quantity(done[Counter::RasterisedFragments])));
      return;
    }
    const LaunchRecord& launch = running_.begin()->second;
    Counters own = launch.activity.counters;
    if (!tally_) own += done;
    progress_.show(fmt::format("launch {}, {}: {} of {} blocks, {} instructions", launch.index + 1,
                               readableName(launch.notes.name), own[Counter::Blocks],
                               launch.grid.volume(), quantity(own[Counter::WarpInstructions])));
  }

  [[nodiscard]] const std::string& lastSymbol() const { return lastSymbol_; }
  [[nodiscard]] const FrameRecord& lastFrame() const { return run_.frames.back(); }
  void announceScene(std::string name) { run_.sceneName = std::move(name); }

  std::map<unsigned, std::deque<LaunchNotes>> announced;  // by channel

 private:
  std::uint64_t startCounting(bool isDrawing) {
    if (atStart_) takeActivity();  // of the kernels that run, or of a frame that a reset ended
    isDrawing_ = isDrawing;
    return atStart_.emplace(gpu_.counters()).shaderCycles;
  }

  void begin(const isa::Launch& launch) {
    const std::uint64_t startCycle = startCounting(false);
    LaunchRecord record;
    record.index = run_.launches.count() + running_.size();
    record.notes.name = fmt::format("kernel@{:#x}", launch.codeAddress);  // unless announced
    if (std::deque<LaunchNotes>& notes = announced[launch.channel]; !notes.empty()) {
      record.notes = std::move(notes.front());
      notes.pop_front();
    }
    lastSymbol_ = record.notes.name;
    record.grid = launch.grid;
    record.block = launch.block;
    record.registersPerThread = launch.registersPerThread;
    record.sharedBytes = demandOf(gpu_.config(), launch).sharedBytes;
    record.localBytes = launch.localBytesPerThread;
    record.mode = gpu_.mode();
    record.startCycle = startCycle;
    record.cluster = launch.cluster;
    record.smSharedBytes = launch.smSharedBytes;

    if (running_.size() == 1) {
      tally_.emplace(gpu_, running_.begin()->first, [this](std::uint64_t serial) -> Counters& {
        return running_.at(serial).activity.counters;
      });
    }
    running_.emplace(launch.serial, std::move(record));
    for (auto& [serial, each] : running_)
      each.mostAtOnce = std::max(each.mostAtOnce, running_.size());
    showProgress();
  }

  void end(const isa::Launch& launch, const isa::Fault& fault) {
    takeActivity();
    LaunchRecord record = std::move(running_.extract(launch.serial).mapped());
    record.ended = true;
    record.fault = fault;
    keep(record);
    if (tally_ && running_.size() == 1) {
      tally_->stop();
      tally_.reset();
    }
    if (!running_.empty()) atStart_ = gpu_.counters();
    // Unless another kernel follows, the program goes on, and may print.
    if (announced[launch.channel].empty() || fault) progress_.erase();
  }

  void keep(const LaunchRecord& launch) {
    run_.launches.add(launch);
    if (!run_.options.statistics.empty()) run_.archive.add(launch);
  }

  void begin(const WlRenderPacket& packet) {
    const std::uint64_t startCycle = startCounting(true);
    FrameRecord& record = run_.frames.emplace_back();
    record.name =
        run_.sceneName.empty() ? fmt::format("frame@{:#x}", packet.draws) : run_.sceneName;
    record.width = packet.width;
    record.height = packet.height;
    record.samples = packet.samples;
    record.mode = gpu_.mode();
    record.startCycle = startCycle;
  }

  void end(const RenderJob& job) {
    takeActivity();
    FrameRecord& record = run_.frames.back();
    record.ended = !job.isAborted;
    record.fault = job.fault;
    if (job.refusal != WL_FAULT_NONE)
      record.refusal = job.refusal == WL_FAULT_BINS_FULL ? "bins_full" : "bad_draw";
    if (job.reason != nullptr) record.reason = job.reason;
    progress_.erase();
  }

  void takeActivity() {
    GpuCounters now = gpu_.counters();
    const Activity activity = activityBetween(*atStart_, now);
    if (tally_) tally_->settle();
    for (std::size_t part = 0; auto& [serial, launch] : running_)
      launch.activity += tally_ ? partOf(activity, part++, running_.size()) : activity;
    if (isDrawing_) {
      run_.frames.back().activity = activity;
      for (std::size_t i = 0; i < now.sms.size(); ++i) now.sms[i] = now.sms[i] - atStart_->sms[i];
      run_.frames.back().shading = shadingCyclesOf(now.sms);
    }
    atStart_.reset();
  }

  Gpu& gpu_;
  RunRecord run_;
  std::optional<GpuCounters> atStart_;             // when what is running last changed
  std::map<std::uint64_t, LaunchRecord> running_;  // by serial
  std::optional<WorkTally> tally_;                 // while there are several
  std::string lastSymbol_;
  bool isDrawing_ = false;
  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  ProgressLine progress_;
};

Recorder::Recorder(Gpu& gpu, const RunOptions& options, std::optional<unsigned> device)
    : watcher_(std::make_unique<Watcher>(gpu, options, device)) {}

Recorder::~Recorder() = default;

void Recorder::announce(LaunchNotes notes, unsigned channel) {
  watcher_->announced[channel].push_back(std::move(notes));
}

void Recorder::withdrawLast(unsigned channel) {
  std::deque<LaunchNotes>& notes = watcher_->announced[channel];
  if (!notes.empty()) notes.pop_back();
}

void Recorder::withdrawAll() {
  watcher_->announced.clear();
}

void Recorder::announceScene(std::string name) {
  watcher_->announceScene(std::move(name));
}

const FrameKind& Recorder::frameKind() const {
  return watcher_->lastFrame();
}

std::string Recorder::kernelName() const {
  return readableName(kernelSymbol());
}

std::string Recorder::kernelSymbol() const {
  return watcher_->lastSymbol();
}

void Recorder::showProgress() {
  watcher_->showProgress();
}

const RunRecord& Recorder::close(const Verdicts& verdicts) {
  return watcher_->close(verdicts);
}

}  // namespace warploom::report
