// Lets --vcd link until GpuSignals and writeLayout() land. Delete it then.
#include "traces/layout.hpp"

namespace warploom {

class Scene {};

GpuSignals::GpuSignals(Gpu& gpu, Dump& dump) {
  dump.clock("gpu.clock.core", ClockDomain(gpu.config().clock.coreMhz));
}
GpuSignals::~GpuSignals() = default;

std::string writeLayout(const GpuSignals&, const DumpOptions&) {
  return "";
}

}  // namespace warploom
