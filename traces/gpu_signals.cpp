#include "traces/gpu_signals.hpp"

#include "traces/watchers/scene.hpp"

namespace warploom {

GpuSignals::GpuSignals(Gpu& gpu, Dump& dump, bool showsGraphics)
    : scene_(new Scene{gpu, dump, showsGraphics}) {
  watchFrontEnd(*scene_);
  watchSpa(*scene_);
  if (showsGraphics) watchGraphics(*scene_);
  watchMemory(*scene_);
  watchDram(*scene_);
}

GpuSignals::~GpuSignals() = default;

}  // namespace warploom
