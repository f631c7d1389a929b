#pragma once

#include <functional>
#include <mutex>
#include <thread>

namespace warploom {

// When SIGINT, SIGTERM, SIGHUP or SIGPIPE is about to end the process, runs `cleanUp` first,
// outside the handler; the process then dies of that signal. A signal that the program handles or
// ignores is left to it. A process has one guard at most.
//
// Hold its lock while changing what `cleanUp` uses: a signal then takes effect at unlock().
class InterruptionGuard {
 public:
  explicit InterruptionGuard(std::function<void()> cleanUp);
  InterruptionGuard(const InterruptionGuard&) = delete;
  InterruptionGuard& operator=(const InterruptionGuard&) = delete;
  ~InterruptionGuard();

  void lock();
  void unlock();

 private:
  void dieIfInterrupted() const;

  std::function<void()> cleanUp_;
  std::mutex mutex_;
  std::thread watcher_;  // for a signal that arrives in the program's own code
};

}  // namespace warploom
