// The GPU as the runtime sees it: the driver, with its failures turned into Errors.
#pragma once

#include <optional>
#include <vector>

#include "platform/cuda/fault_message.hpp"
#include "platform/host/native_host.hpp"
#include "platform/report/recorder.hpp"
#include "platform/simulation/rtl_sps.hpp"
#include "platform/tracing/trace_session.hpp"

namespace warploom::cuda {

class Device {
 public:
  explicit Device(const report::RunOptions& options);

  WlDevice* driver() { return host_.device(); }
  // Throws unless the driver's call went well.
  void check(WlStatus status);

  void chargeCall() { host_.chargeCall(); }
  void launch(const WlLaunchPacket& packet, const void* parameters, const LaunchSite& site,
              report::LaunchNotes notes);

  WlFence fence();
  bool hasReached(WlFence fence);
  void wait(WlFence fence);
  void finish();
  // Drops all work, and clears a fault.
  void recover();

  // The traces, the summary and the statistics; false if a file could not be written.
  [[nodiscard]] bool writeReport();

 private:
  // The fence behind each launch tells, after a fault, which one was running.
  struct QueuedLaunch {
    LaunchSite site;
    WlFence end;
  };

  const LaunchSite* unfinishedLaunch();

  RtlSps rtlSps_;
  NativeHost host_;
  report::Recorder recorder_;
  std::optional<TraceSession> traces_;
  std::vector<QueuedLaunch> queued_;
};

}  // namespace warploom::cuda
