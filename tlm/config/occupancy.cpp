#include "tlm/config/occupancy.hpp"

#include <algorithm>
#include <limits>

#include "tlm/isa/alignment.hpp"
#include "tlm/isa/instruction.hpp"

namespace warploom {
namespace {

unsigned saturatedRoundUp(std::uint64_t value, unsigned unit) {
  return std::min<std::uint64_t>(roundUp(value, unit), std::numeric_limits<unsigned>::max());
}

unsigned registersOfAWarp(const Config::Sm& sm, unsigned registersPerThread) {
  return saturatedRoundUp(sm.warpSize * registersPerThread, sm.registerUnit);
}

// What blocks can use of the registers.
unsigned usableRegisters(const Config::Sm& sm, unsigned registersPerThread) {
  if (!sm.registersPerWarp || registersPerThread == 0) return sm.registers;
  const unsigned step = registersOfAWarp(sm, registersPerThread) * sm.warpGranularity;
  return sm.registers / step * step;
}

}  // namespace

unsigned argumentAreaOf(const Config& config, unsigned parameterBytes) {
  constexpr unsigned kWidestAlignment = 1024;  // of a swizzled tile
  if (config.shared.holdsArguments) return 0;
  return saturatedRoundUp(isa::kParameterOffset + parameterBytes, kWidestAlignment);
}

SmResources capacityOf(const Config& config) {
  return {config.sm.blocks, config.sm.warps, config.sm.registers, config.shared.bytes};
}

SmResources footprintOf(const Config& config, const BlockDemand& demand) {
  const Config::Sm& sm = config.sm;
  const unsigned warps = saturatedRoundUp(demand.threads, sm.warpSize) / sm.warpSize;
  const unsigned threads = saturatedRoundUp(warps, sm.warpGranularity) * sm.warpSize;
  return {.blocks = 1,
          .warps = warps,
          .registers = sm.registersPerWarp
                           ? warps * registersOfAWarp(sm, demand.registersPerThread)
                           : saturatedRoundUp(threads * demand.registersPerThread, sm.registerUnit),
          .sharedBytes = saturatedRoundUp(
              std::uint64_t{demand.sharedBytes} + config.shared.reservedBytes, config.shared.unit)};
}

Occupancy occupancyOf(const Config& config, const BlockDemand& demand) {
  const SmResources capacity = capacityOf(config);
  const SmResources footprint = footprintOf(config, demand);
  Occupancy result{.blocks = std::numeric_limits<unsigned>::max()};
  const auto limitBy = [&](OccupancyLimit limit, unsigned available, unsigned needed) {
    if (needed == 0 || available / needed >= result.blocks) return;
    result.blocks = available / needed;
    result.limit = limit;
  };
  limitBy(OccupancyLimit::WarpSlots, capacity.warps, footprint.warps);
  limitBy(OccupancyLimit::BlockSlots, capacity.blocks, footprint.blocks);
  limitBy(OccupancyLimit::Registers, usableRegisters(config.sm, demand.registersPerThread),
          footprint.registers);
  limitBy(OccupancyLimit::SharedMemory, std::min(capacity.sharedBytes, demand.smSharedBytes),
          footprint.sharedBytes);
  result.warps = result.blocks * footprint.warps;
  result.fraction = static_cast<double>(result.warps) / capacity.warps;
  return result;
}

unsigned sharedBytesToKeep(const Config& config, const BlockDemand& demand, std::uint64_t wanted) {
  const unsigned all = config.shared.bytes;
  const std::uint64_t needed =
      std::max<std::uint64_t>(wanted, footprintOf(config, demand).sharedBytes);
  if (config.l1.bytes == 0 || config.l1.loanBytes == 0 || needed >= all) return all;
  return all - (all - needed) / config.l1.loanBytes * config.l1.loanBytes;
}

unsigned registerBudget(const Config& config, unsigned threads) {
  unsigned registers = config.limits.registersPerThread;
  while (registers > 0 && footprintOf(config, {threads, registers}).registers >
                              usableRegisters(config.sm, registers)) {
    --registers;
  }
  return registers;
}

}  // namespace warploom
