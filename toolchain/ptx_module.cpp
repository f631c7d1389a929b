#include "toolchain/ptx_module.hpp"

#include <algorithm>
#include <utility>

#include "tlm/config/features.hpp"
#include "tlm/config/occupancy.hpp"
#include "tlm/isa/lanes/float_environment.hpp"
#include "toolchain/back_end.hpp"
#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/module_data.hpp"
#include "toolchain/ptx/parser.hpp"
#include "toolchain/ptx/translator.hpp"

namespace warploom::toolchain {
namespace {

// Launch bounds are written for the programmer's chip. Where they would leave fewer registers
// than this on the chip at hand, they are beyond it, and are not followed.
constexpr unsigned kFewestRegisters = 10;

// 0 where the kernel's launch bounds ask for nothing, or for too much.
unsigned capFromBounds(const ptx::Function& kernel, const Config& config, unsigned sharedBytes) {
  if (kernel.maxThreads == 0 || kernel.maxThreads > config.limits.threadsPerBlock) return 0;
  for (unsigned registers = config.limits.registersPerThread; registers >= kFewestRegisters;
       --registers) {
    const Occupancy occupancy = occupancyOf(config, {kernel.maxThreads, registers, sharedBytes});
    if (occupancy.blocks >= std::max(kernel.minBlocks, 1U)) return registers;
  }
  return 0;
}

void requireUnits(const Kernel& kernel, const ptx::Function& entry, const Config& config) {
  for (const FeatureInfo& feature : featureTable()) {
    if (kernel.features[feature.index()] && !feature.isIn(config) &&
        feature.whenLacking == WhenLacking::Refused) {
      ptx::fail(entry.line, {"the kernel uses ", feature.description,
                             ", which this chip lacks (features.", feature.key, " = false)"});
    }
  }
}

unsigned lowestCap(std::initializer_list<unsigned> caps) {
  unsigned lowest = 0;
  for (const unsigned cap : caps) {
    if (cap != 0 && (lowest == 0 || cap < lowest)) lowest = cap;
  }
  return lowest;
}

[[noreturn]] void report(const std::string& origin, const ptx::SourceError& error) {
  throw CompileError(error.messageIn(origin));
}

}  // namespace

struct PtxModule::Contents {
  explicit Contents(std::string_view ptx)
      : text(ptx), module(ptx::parseModule(text)), data(module) {}

  std::string text;
  std::string origin;
  ptx::Module module;
  ptx::ModuleData data;
};

PtxModule::PtxModule(std::string_view ptx, std::string origin) {
  const isa::ScopedFloatEnvironment environment;  // Literals are rounded to their types.
  try {
    contents_ = std::make_unique<Contents>(ptx);
  } catch (const ptx::SourceError& error) {
    report(origin, error);
  }
  contents_->origin = std::move(origin);
}

PtxModule::PtxModule(PtxModule&&) noexcept = default;
PtxModule& PtxModule::operator=(PtxModule&&) noexcept = default;
PtxModule::~PtxModule() = default;

std::vector<std::string> PtxModule::kernelNames() const {
  std::vector<std::string> names;
  for (const ptx::Function& function : contents_->module.functions) {
    if (function.isKernel && function.isDefined()) names.emplace_back(function.name);
  }
  return names;
}

const std::vector<Variable>& PtxModule::variables() const {
  return contents_->data.variables();
}

const SegmentImage& PtxModule::image(Segment segment) const {
  return contents_->data.image(segment);
}

Kernel PtxModule::compile(std::string_view kernel, const Config& config,
                          unsigned registerCap) const {
  const ptx::Function* entry = contents_->module.function(kernel);
  if (entry == nullptr || !entry->isKernel || !entry->isDefined()) {
    throw CompileError(contents_->origin + ": there is no kernel '" + std::string(kernel) + "'");
  }
  const isa::ScopedFloatEnvironment environment;
  try {
    ptx::Translator translator(contents_->module, contents_->data, *entry, config);
    ir::Program program = translator.translateKernel();
    const ptx::KernelLayout& layout = translator.layout;
    const unsigned cap =
        lowestCap({registerCap, entry->maxRegisters,
                   capFromBounds(*entry, config, layout.sharedBytes() - layout.argumentArea())});

    Kernel result = generateCode(std::move(program), config, cap);
    result.features |= translator.expanded;
    result.parameters = layout.parameters();
    result.parameterBytes = layout.parameterBytes();
    result.sharedBytes = layout.sharedBytes();
    result.argumentArea = layout.argumentArea();
    result.cluster = {entry->clusterSize, entry->maxClusterBlocks, entry->needsCluster};
    requireUnits(result, *entry, config);
    translator.debug.annotate(result, *entry, variables(), contents_->origin);
    return result;
  } catch (const ptx::SourceError& error) {
    report(contents_->origin, error);
  } catch (const CompileError& error) {
    report(contents_->origin, {entry->line, error.what()});
  }
}

}  // namespace warploom::toolchain
