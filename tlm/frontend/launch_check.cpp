#include "tlm/frontend/launch_check.hpp"

#include "firmware/include/warploom/packets.h"

namespace warploom {
namespace {

bool within(const isa::Dim3& size, const isa::Dim3& limit) {
  return size.x >= 1 && size.x <= limit.x && size.y >= 1 && size.y <= limit.y && size.z >= 1 &&
         size.z <= limit.z;
}

bool keepsLimits(const Config::Limits& limits, const isa::Launch& launch) {
  return within(launch.grid, {limits.gridX, limits.gridY, limits.gridZ}) &&
         within(launch.block, {limits.blockX, limits.blockY, limits.blockZ}) &&
         launch.block.volume() <= limits.threadsPerBlock &&
         launch.registersPerThread <= limits.registersPerThread &&
         launch.parameters.size() <= limits.parameterBytes &&
         launch.constantsBytes <= limits.constantBytes &&
         launch.localBytesPerThread <= limits.localBytes;
}

bool isConsistent(const isa::Launch& launch) {
  const std::uint64_t arguments =
      launch.parameters.empty() ? 0 : isa::kParameterOffset + launch.parameters.size();
  return launch.codeWords >= 1 && launch.codeWords <= isa::kNoPc &&
         launch.codeAddress % WL_CODE_ALIGNMENT == 0 &&
         launch.constantsAddress % WL_CODE_ALIGNMENT == 0 && launch.localBytesPerThread % 4 == 0 &&
         arguments + launch.dynamicSharedBytes <= launch.sharedBytes;
}

}  // namespace

BlockDemand demandOf(const isa::Launch& launch) {
  return {.threads = static_cast<unsigned>(launch.block.volume()),
          .registersPerThread = launch.registersPerThread,
          .sharedBytes = launch.sharedBytes};
}

WlFaultKind checkLaunch(const Config& config, const isa::Launch& launch) {
  if (!keepsLimits(config.limits, launch) || !isConsistent(launch)) return WL_FAULT_BAD_LAUNCH;
  if (occupancyOf(config, demandOf(launch)).blocks == 0) return WL_FAULT_LAUNCH_TOO_LARGE;
  return WL_FAULT_NONE;
}

}  // namespace warploom
