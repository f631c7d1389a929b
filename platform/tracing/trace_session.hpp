#pragma once

#include <functional>
#include <memory>
#include <string>

#include "platform/report/trace_options.hpp"

namespace sc_core {
class sc_time;
}

namespace warploom {

class Gpu;

// The waveforms and the timeline of one run, for any host. It speaks on standard error. If a signal
// ends the process, it finishes the files first.
class TraceSession {
 public:
  // Before time passes. The GPU must not run once the session is gone. `kernelName` is asked when a
  // kernel starts. Throws std::runtime_error if a file cannot be made.
  TraceSession(Gpu& gpu, const report::TraceOptions& options,
               const std::function<std::string()>& kernelName);
  TraceSession(const TraceSession&) = delete;
  TraceSession& operator=(const TraceSession&) = delete;
  ~TraceSession();

  // Call this in place of sc_start(duration), to the same effect. It samples between short steps,
  // and so needs no event of its own.
  void simulate(const sc_core::sc_time& duration);

  // For a host that waits within `simulate`, as for a debugger: between true and false it must
  // change nothing in the model, and a signal can end the process.
  void setWaiting(bool isWaiting);

  // At exit, however the simulation ended. If a file could not be written it says why, and returns
  // false.
  [[nodiscard]] bool finish();

 private:
  class Watchers;
  std::unique_ptr<Watchers> watchers_;
};

}  // namespace warploom
