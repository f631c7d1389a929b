#pragma once

#include <memory>

#include "tlm/gpu.hpp"
#include "traces/dump.hpp"

namespace warploom {

struct Scene;

// Declares a GPU's signals in a dump, and drives them from the GPU's probes. Make it before time
// passes, and keep it for as long as the GPU runs and the dump is open. Without `showsGraphics`,
// the GPU must draw no frame.
class GpuSignals {
 public:
  GpuSignals(Gpu& gpu, Dump& dump, bool showsGraphics);
  ~GpuSignals();

  [[nodiscard]] const Scene& scene() const { return *scene_; }

 private:
  std::unique_ptr<Scene> scene_;
};

}  // namespace warploom
