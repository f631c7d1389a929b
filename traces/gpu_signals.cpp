#include "traces/gpu_signals.hpp"

#include "traces/watchers/scene.hpp"

namespace warploom {

GpuSignals::GpuSignals(Gpu& gpu, Dump& dump) : scene_(new Scene{gpu, dump}) {
  watchFrontEnd(*scene_);
  watchSpa(*scene_);
  watchMemory(*scene_);
  watchDram(*scene_);
}

GpuSignals::~GpuSignals() = default;

}  // namespace warploom
