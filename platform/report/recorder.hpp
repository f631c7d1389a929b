// Watches one GPU for the length of a run, and keeps its record.
#pragma once

#include <memory>
#include <string>

#include "platform/report/run_record.hpp"

namespace warploom {
class Gpu;
}

namespace warploom::report {

class Recorder {
 public:
  // Before or after simulation has begun, but before the first launch. The GPU must not run once
  // the recorder is gone.
  Recorder(Gpu& gpu, const RunOptions& options, std::optional<unsigned> device = {});
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  // Once for each of a channel's launches, in order, before the driver submits it. A kernel that
  // nobody announces is named after the address of its code.
  void announce(LaunchNotes notes, unsigned channel);

  // For when announced launches will never start: the driver refused one, or the GPU was reset.
  void withdrawLast(unsigned channel);
  void withdrawAll();

  // For a run that only draws this scene. Otherwise a frame is named after the address of its
  // draws.
  void announceScene(std::string name);
  // Of the frame that started last.
  [[nodiscard]] const FrameKind& frameKind() const;

  // Of the kernel that started last, as people read it.
  [[nodiscard]] std::string kernelName() const;
  // The same, as LaunchNotes has it.
  [[nodiscard]] std::string kernelSymbol() const;

  // Give this to NativeHost::onProgress. On a terminal, it keeps a line about a long run up to
  // date.
  void showProgress();

  // Once, at the end and while the GPU still exists.
  const RunRecord& close(const Verdicts& verdicts);

 private:
  class Watcher;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace warploom::report
