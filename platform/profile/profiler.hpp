#pragma once

#include <functional>
#include <memory>
#include <string>

#include "platform/profile/profile.hpp"

namespace warploom {
class Gpu;
namespace toolchain {
struct Kernel;
struct ShaderSource;
}  // namespace toolchain
}  // namespace warploom

namespace warploom::profile {

// Watches one GPU for the length of a run, in memory that grows with its code but not its length.
class Profiler {
 public:
  // Before time passes. The GPU must not run once the profiler is gone. `symbol` is asked when a
  // kernel starts, and `kind` when a frame does.
  Profiler(Gpu& gpu, std::function<std::string()> symbol, std::function<report::FrameKind()> kind);
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  void loaded(std::uint64_t address, const toolchain::Kernel& kernel,
              const toolchain::ShaderSource* source);
  void drawn(std::string png);

  // Between steps of the simulation, as often as detail is wanted.
  void sample();

  // Once, at the end and while the GPU still exists.
  const Profile& close();

 private:
  class Watcher;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace warploom::profile
