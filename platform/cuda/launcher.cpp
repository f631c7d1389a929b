#include "platform/cuda/launcher.hpp"

#include <cstring>

#include "platform/cuda/clusters.hpp"
#include "platform/cuda/error.hpp"
#include "platform/cuda/streams.hpp"
#include "platform/report/names.hpp"
#include "tlm/config/features.hpp"
#include "tlm/config/occupancy.hpp"
#include "tlm/isa/alignment.hpp"

namespace warploom::cuda {
namespace {

using toolchain::Needs;

// What no one instruction shows.
struct OptionalNeed {
  bool Needs::* need;
  bool Config::Features::* present;
  Lack lack;
};

constexpr OptionalNeed kOptionalNeeds[] = {
    {&Needs::stack,
     &Config::Features::recursion,
     {"recursion", "a stack, for calls that may recurse or for alloca"}},
    {&Needs::functionPointers,
     &Config::Features::functionPointers,
     {"function_pointers", "function pointers or virtual calls"}},
    {&Needs::printing, &Config::Features::devicePrintf, {"printf", "printf"}},
    {&Needs::heap, &Config::Features::heap, {"heap", "malloc or free"}},
};

std::string titleOf(const LoadedKernel& kernel) {
  return "kernel " + report::readableName(kernel.name);
}

void checkShape(const Config& config, const LoadedKernel& kernel, const LaunchShape& shape) {
  const auto check = [&](const char* what, std::uint64_t value, const char* key, unsigned limit) {
    if (value == 0) fail(cudaErrorInvalidConfiguration, "{}: {} is 0", titleOf(kernel), what);
    if (value <= limit) return;
    fail(cudaErrorInvalidConfiguration, "{}: {} is {}, but limits.{} is {}", titleOf(kernel), what,
         value, key, limit);
  };
  const Config::Limits& limits = config.limits;
  check("the block's width", shape.block.x, "block_x", limits.blockX);
  check("the block's height", shape.block.y, "block_y", limits.blockY);
  check("the block's depth", shape.block.z, "block_z", limits.blockZ);
  check("the number of threads in a block", shape.block.volume(), "threads_per_block",
        limits.threadsPerBlock);
  check("the grid's width", shape.grid.x, "grid_x", limits.gridX);
  check("the grid's height", shape.grid.y, "grid_y", limits.gridY);
  check("the grid's depth", shape.grid.z, "grid_z", limits.gridZ);

  if (kernel.maxThreads != 0 && shape.block.volume() > kernel.maxThreads) {
    fail(cudaErrorLaunchOutOfResources, "{}: a block has {} threads, but __launch_bounds__ says {}",
         titleOf(kernel), shape.block.volume(), kernel.maxThreads);
  }
}

// The limits may allow a block that no SM can hold. Registers are left to fitRegisters.
void checkFootprint(const Config& config, const LoadedKernel& kernel, const LaunchShape& shape) {
  const std::uint64_t dynamic = shape.dynamicSharedBytes;
  if (dynamic > config.shared.bytes || kernel.sharedMemoryBytes() + dynamic > config.shared.bytes) {
    fail(cudaErrorInvalidConfiguration,
         "{}: a block needs {} bytes of shared memory for variables and arguments and {} dynamic "
         "ones, but shared.bytes is {}",
         titleOf(kernel), kernel.sharedMemoryBytes(), dynamic, config.shared.bytes);
  }
  const unsigned threads = shape.block.volume();
  const unsigned sharedBytes = kernel.sharedMemoryBytes() + dynamic;
  const SmResources footprint =
      footprintOf(config, {.threads = threads, .sharedBytes = sharedBytes});
  if (footprint.warps > config.sm.warps) {
    fail(cudaErrorLaunchOutOfResources,
         "{}: a block of {} threads has {} warps, but sm.warps is {}", titleOf(kernel), threads,
         footprint.warps, config.sm.warps);
  }
  if (sharedBytes > mostSharedBytes(config)) {
    fail(cudaErrorInvalidConfiguration,
         "{}: a block needs {} bytes of shared memory and shared.reserved_bytes ({}), but "
         "shared.bytes is {}",
         titleOf(kernel), sharedBytes, config.shared.reservedBytes, config.shared.bytes);
  }
  if (footprint.sharedBytes > config.shared.bytes) {
    fail(cudaErrorLaunchOutOfResources,
         "{}: shared.unit rounds a block's {} bytes of shared memory up to {}, but shared.bytes is "
         "{}",
         titleOf(kernel), sharedBytes, footprint.sharedBytes, config.shared.bytes);
  }
}

void checkSharedLimit(const Config& config, const LoadedKernel& kernel, const LaunchShape& shape) {
  const unsigned fixed = kernel.sharedMemoryBytes();
  if (fixed > usualSharedBytes(config)) {
    fail(cudaErrorInvalidValue,
         "{}: its variables take {} bytes of shared memory, but limits.shared_bytes is {}; only "
         "dynamic shared memory can go beyond that",
         titleOf(kernel), fixed, usualSharedBytes(config));
  }
  if (shape.dynamicSharedBytes <= mostDynamicSharedBytes(config, kernel, shape.wishes)) return;
  if (const auto most = shape.wishes.mostDynamicSharedBytes) {
    fail(cudaErrorInvalidValue,
         "{} bytes of dynamic shared memory are more than the {} set by cudaFuncSetAttribute",
         shape.dynamicSharedBytes, *most);
  }
  fail(cudaErrorInvalidValue,
       "{}: a block needs {} bytes of shared memory, but limits.shared_bytes is {}; ask for more, "
       "up to {}, with cudaFuncAttributeMaxDynamicSharedMemorySize",
       titleOf(kernel), fixed + shape.dynamicSharedBytes, usualSharedBytes(config),
       mostSharedBytes(config));
}

WlOptionsPacket optionsFor(const Config& config, const LoadedKernel& kernel,
                           const LaunchShape& shape) {
  WlOptionsPacket options{};
  const toolchain::ClusterRule rule = clusterRuleOf(kernel, shape.wishes);
  if (shape.cluster || rule.isRequired || rule.size != toolchain::ClusterRule{}.size) {
    const isa::Dim3 cluster = clusterSizeOf(config, titleOf(kernel), rule, shape.cluster);
    checkWholeClusters(titleOf(kernel), shape.grid, cluster);
    options.clusterX = cluster.x;
    options.clusterY = cluster.y;
    options.clusterZ = cluster.z;
  }
  const BlockDemand demand =
      demandOf(config, kernel, shape.block.volume(), shape.dynamicSharedBytes, shape.wishes);
  options.loanBytes = config.shared.bytes - demand.smSharedBytes;
  options.priority = -std::clamp(shape.priority.value_or(0), greatestPriority(config), 0);
  return options;
}

std::vector<std::uint8_t> pack(const LoadedKernel& kernel, void* const* arguments) {
  std::vector<std::uint8_t> packed(kernel.parameterBytes);
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (arguments == nullptr || arguments[i] == nullptr) {
      fail(cudaErrorInvalidValue, "{}: argument {} is missing", titleOf(kernel), i + 1);
    }
    const auto [offset, bytes] = kernel.parameters[i];
    std::memcpy(packed.data() + offset, arguments[i], bytes);
  }
  return packed;
}

// Takes each aligned 64 bits of an argument for a pointer. One into a mirror becomes one into its
// variable. Returns the kinds of memory that they point at.
std::set<Place> resolvePointers(const Memory& memory, const LoadedKernel& kernel,
                                std::vector<std::uint8_t>& packed) {
  std::set<Place> places;
  for (const auto [offset, bytes] : kernel.parameters) {
    std::uint64_t pointer = 0;
    for (std::size_t at = roundUp(offset, sizeof pointer); at + sizeof pointer <= offset + bytes;
         at += sizeof pointer) {
      std::memcpy(&pointer, &packed[at], sizeof pointer);
      pointer = memory.mirrors.translate(pointer);
      std::memcpy(&packed[at], &pointer, sizeof pointer);
      places.insert(memory.identify(pointer).place);
    }
  }
  return places;
}

WlLaunchPacket packetFor(const Module& module, const LoadedKernel& kernel,
                         const LaunchShape& shape) {
  const DeviceRange& constants = module.segment(toolchain::Segment::Constants);
  WlLaunchPacket packet{};
  packet.code = kernel.address;
  packet.codeWords = kernel.code.size();
  packet.constants = constants.address;
  packet.constantsBytes = constants.bytes;
  packet.globals = module.segment(toolchain::Segment::Globals).address;
  packet.gridX = shape.grid.x;
  packet.gridY = shape.grid.y;
  packet.gridZ = shape.grid.z;
  packet.blockX = shape.block.x;
  packet.blockY = shape.block.y;
  packet.blockZ = shape.block.z;
  packet.registers = kernel.registers;
  packet.sharedBytes = kernel.sharedBytes + shape.dynamicSharedBytes;
  packet.dynamicSharedBytes = shape.dynamicSharedBytes;
  packet.parameterBytes = kernel.parameterBytes;
  return packet;
}

}  // namespace

void Launcher::launch(Module& module, const std::string& name, const LaunchShape& shape,
                      void* const* arguments) {
  checkShape(config_, module.kernel(name), shape);
  checkFootprint(config_, module.kernel(name), shape);
  checkSharedLimit(config_, module.kernel(name), shape);
  const LoadedKernel& kernel = fitRegisters(module, name, shape.block.volume());
  const WlOptionsPacket options = optionsFor(config_, kernel, shape);
  std::vector<std::uint8_t> parameters = pack(kernel, arguments);
  std::set<Place> places = resolvePointers(memory_, kernel, parameters);
  places.insert(memory_.identify(module.segment(toolchain::Segment::Globals).address).place);
  report::LaunchNotes notes{name, kernel.spillBytes, emulatedFeatures(kernel, places)};
  WlLaunchPacket packet = packetFor(module, kernel, shape);
  packet.localBytes = services_.limits.localBytesFor(kernel);
  services_.prepare(module, kernel.needs);
  device_.launch(packet, options, parameters.data(), {&kernel, &module.origin(), shape.block},
                 std::move(notes));
}

const LoadedKernel& Launcher::fitRegisters(Module& module, const std::string& name,
                                           unsigned threads) {
  const LoadedKernel& kernel = module.kernel(name);
  const unsigned budget = registerBudget(config_, threads);
  if (kernel.registers <= budget) return kernel;

  const std::string problem =
      fmt::format("{} needs {} registers a thread, but sm.registers = {} leaves {} for each of {}",
                  titleOf(kernel), kernel.registers, config_.sm.registers, budget, threads);
  if (budget == 0) throw Error(cudaErrorLaunchOutOfResources, problem + " threads");
  const LoadedKernel& capped = module.kernel(name, budget);
  printWarning(fmt::format("{} threads; compiled it again, with {} registers and {} bytes spilled",
                           problem, capped.registers, capped.spillBytes));
  return capped;
}

std::vector<std::string> Launcher::emulatedFeatures(const LoadedKernel& kernel,
                                                    const std::set<Place>& places) {
  std::vector<std::string> emulated;
  const auto admit = [&](const Lack& lack) {
    emulation_.admit(titleOf(kernel), lack, cudaErrorNoKernelImageForDevice);
    emulated.emplace_back(lack.key);
  };
  const Config::Features& has = config_.features;
  for (const FeatureInfo& feature : featureTable()) {
    if (kernel.features[feature.index()] && !feature.isIn(config_) &&
        feature.whenLacking == WhenLacking::Emulated) {
      admit({feature.key, feature.description});
    }
  }
  for (const auto& [need, present, lack] : kOptionalNeeds) {
    if (kernel.needs.*need && !(has.*present)) admit(lack);
  }
  if (places.contains(Place::Pinned) && !has.mappedMemory) admit(kMappedMemory);
  if (places.contains(Place::Managed) && !has.managedMemory) admit(kManagedMemory);
  return emulated;
}

}  // namespace warploom::cuda
