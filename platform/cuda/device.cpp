#include "platform/cuda/device.hpp"

#include <algorithm>

#include "platform/cuda/error.hpp"

namespace warploom::cuda {

Device::Device(const report::RunOptions& options)
    : rtlSps_(options),
      host_(options.config, options.mode, rtlSps_.maker()),
      recorder_(host_.gpu(), options) {
  host_.onProgress([this] { recorder_.showProgress(); });
  if (!options.traces.isOn()) return;
  traces_.emplace(host_.gpu(), options.traces, [this] { return recorder_.kernelName(); });
  host_.simulateWith([this](const sc_core::sc_time& duration) { traces_->simulate(duration); });
}

void Device::check(WlStatus status) {
  switch (status) {
    case WL_OK: return;
    case WL_FAULTED: {
      const WlFault fault = driver()->fault;
      throw faultError(fault, fault.packet == WL_PACKET_LAUNCH ? unfinishedLaunch() : nullptr);
    }
    case WL_HUNG: throw hangError(unfinishedLaunch());
    case WL_OUT_OF_MEMORY:
      fail(cudaErrorMemoryAllocation, "video memory is full; memory.megabytes sets its size");
    default: fail(cudaErrorInvalidValue, "the driver refused the request");
  }
}

void Device::launch(const WlLaunchPacket& packet, const void* parameters, const LaunchSite& site,
                    report::LaunchNotes notes) {
  recorder_.announce(std::move(notes));
  const WlStatus status = wlLaunch(driver(), &packet, parameters);
  if (status != WL_OK) recorder_.withdrawLast();
  check(status);
  queued_.push_back({site, fence()});
}

WlFence Device::fence() {
  WlFence fence = 0;
  check(wlFence(driver(), &fence));
  return fence;
}

bool Device::hasReached(WlFence fence) {
  const WlStatus status = wlPoll(driver(), fence);
  if (status == WL_NOT_READY) return false;
  check(status);
  return true;
}

void Device::wait(WlFence fence) {
  check(wlWait(driver(), fence));
  std::erase_if(queued_, [&](const QueuedLaunch& launch) { return launch.end <= fence; });
}

void Device::finish() {
  wait(fence());
}

void Device::recover() {
  check(wlRecover(driver()));
  recorder_.withdrawAll();
  queued_.clear();
}

bool Device::writeReport() {
  const bool tracesAreWhole = !traces_ || traces_->finish();
  return recorder_.finish(rtlSps_.record()) && tracesAreWhole;
}

const LaunchSite* Device::unfinishedLaunch() {
  const auto found = std::ranges::find_if(
      queued_, [&](const QueuedLaunch& launch) { return wlPoll(driver(), launch.end) != WL_OK; });
  return found == queued_.end() ? nullptr : &found->site;
}

}  // namespace warploom::cuda
