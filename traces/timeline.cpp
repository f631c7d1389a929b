#include "traces/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tlm/frontend/jobs.hpp"

namespace warploom {
namespace {

using sc_core::sc_time_stamp;

// The lowest that is free.
template <class Slot>
unsigned takeSlot(std::vector<Slot>& slots) {
  const unsigned slot =
      std::ranges::find_if(slots, [](const Slot& each) { return !each.slice; }) - slots.begin();
  if (slot == slots.size()) slots.emplace_back();
  return slot;
}

std::string listOf(const isa::Dim3& d) {
  return fmt::format("[{},{},{}]", d.x, d.y, d.z);
}

const char* nameOf(const CopyJob& job) {
  if (job.pattern) return "fill";
  if (job.from.space == Place::Space::Bus) return "host to device";
  return job.to.space == Place::Space::Bus ? "device to host" : "copy";
}

const char* outcomeOf(const isa::Fault& fault) {
  return fault ? SliceFile::kFaulted : "";
}

}  // namespace

Timeline::Timeline(Gpu& gpu, const std::string& path, std::uint64_t limitBytes,
                   std::function<std::string()> kernelName)
    : gpu_(gpu),
      file_(path, gpu.config().smCount()),
      copies_(file_.gpuTrack(SliceFile::kCopiesRow, "Copies")),
      firstKernels_(file_.gpuTrack(SliceFile::kKernelsRow, "Kernels")),
      frames_(gpu, file_, [this] { stopAtLimit(); }),
      limitBytes_(limitBytes),
      kernelName_(std::move(kernelName)),
      slots_(gpu.config().smCount()) {
  const auto watch = [this](auto& probe, auto observer) {
    probe.attach([this, observer](const auto&... values) {
      if (isOver_) return;
      observer(values...);
      stopAtLimit();
    });
  };
  watch(gpu.kernelStarted(), std::bind_front(&Timeline::startKernel, this));
  watch(gpu.kernelFinished(), [this](const isa::Launch& launch, const isa::Fault& fault) {
    file_.end(slotOf(launch).slice, sc_time_stamp(), outcomeOf(fault));
  });
  watch(gpu.blockStarted(), std::bind_front(&Timeline::startBlock, this));
  watch(gpu.blockFinished(), std::bind_front(&Timeline::finishBlock, this));
  watch(gpu.copyStarted(), std::bind_front(&Timeline::startCopy, this));
  watch(gpu.copyFinished(),
        [this](const CopyJob& job, const Time& at) { file_.end(copy_, at, outcomeOf(job.fault)); });
}

void Timeline::sample() {
  if (isOver_ || sc_time_stamp() == sampledAt_) return;
  const Time from = std::exchange(sampledAt_, sc_time_stamp());
  const GpuCounters before = std::exchange(sampled_, gpu_.counters());
  if (gpu_.mode() != Mode::Timed) return;
  show(utilisationBetween(before, sampled_, (sampledAt_ - from) / nanosecond_, gpu_.config()),
       from);
  stopAtLimit();
}

void Timeline::close() {
  sample();
  if (!isOver_) stop();
  file_.close();
}

void Timeline::startKernel(const isa::Launch& launch) {
  const unsigned slot = takeSlot(kernels_);
  const EventFile::Track track = slot == 0 ? firstKernels_
                                           : file_.gpuTrack(SliceFile::kFurtherKernelsRow + slot,
                                                            fmt::format("Kernels {}", slot + 1));
  std::string arguments = fmt::format(
      R"("launch":{},"grid":{},"block":{},"registers":{},"shared_bytes":{})", launch.serial,
      listOf(launch.grid), listOf(launch.block), launch.registersPerThread, launch.sharedBytes);
  if (launch.cluster.volume() > 1) arguments += R"(,"cluster":)" + listOf(launch.cluster);
  kernels_[slot] = {
      launch.serial, {}, Slice{track, "kernel", kernelName_(), sc_time_stamp(), arguments}};
}

Timeline::Slot& Timeline::slotOf(const isa::Launch& launch) {
  return *std::ranges::find(kernels_, launch.serial, &Slot::serial);
}

void Timeline::startBlock(unsigned sm, const isa::Dim3& block, const isa::Launch& launch) {
  const unsigned slot = takeSlot(slots_[sm]);
  const EventFile::Track track = file_.smTrack(sm, slot, fmt::format("Slot {}", slot));
  slots_[sm][slot] = {
      launch.serial, block,
      Slice{track, "block", slotOf(launch).slice.value().name, sc_time_stamp(),
            fmt::format(R"("launch":{},"block":{})", launch.serial, listOf(block))}};
}

void Timeline::finishBlock(unsigned sm, const isa::Dim3& block, const isa::Launch& launch) {
  for (Slot& slot : slots_[sm]) {
    if (slot.serial == launch.serial && slot.block == block) file_.end(slot.slice, sc_time_stamp());
  }
}

void Timeline::startCopy(const CopyJob& job, const Time& at) {
  copy_ = {copies_, "copy", nameOf(job), at, fmt::format(R"("bytes":{})", job.bytes)};
}

void Timeline::show(const Utilisation& utilisation, const Time& from) {
  for (std::size_t i = 0; i < utilisation.size(); ++i) {
    const auto& [name, unit, value] = utilisation[i];
    if (shown_ && (*shown_)[i].value == value) continue;
    file_.counter(SliceFile::kGpu, name, unit, file_.nanoseconds(from), value);
  }
  shown_ = utilisation;
}

void Timeline::stop() {
  const auto cut = [this](std::optional<Slice>& slice) {
    file_.end(slice, sc_time_stamp(), SliceFile::kUnfinished);
  };
  cut(copy_);
  for (std::vector<Slot>& slots : slots_) {
    for (Slot& slot : slots) cut(slot.slice);
  }
  for (Slot& slot : kernels_) cut(slot.slice);
  frames_.stop();
  // A viewer keeps a counter's last value for ever.
  if (shown_) show(utilisationBetween({}, {}, 1, gpu_.config()), sampledAt_);
  isOver_ = true;
}

void Timeline::stopAtLimit() {
  if (file_.bytes() < limitBytes_) return;
  limitReachedAt_ = sc_time_stamp().value();
  stop();
}

}  // namespace warploom
