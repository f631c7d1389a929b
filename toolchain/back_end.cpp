#include "toolchain/back_end.hpp"

#include <algorithm>

#include "toolchain/codegen/codegen.hpp"
#include "toolchain/passes/passes.hpp"

namespace warploom::toolchain {
namespace {

using ir::Multiplies;

// Each round uncovers work for the next: a dead carry, a settled branch, a phi with one input.
void optimise(ir::Function& function, const Config& config) {
  normalise(function, config);
  tidyControlFlow(function);
  encloseCriticalSections(function);
  constructSsa(function);
  removeDeadCode(function);
  for (const Multiplies multiplies : {Multiplies::Keep, Multiplies::Keep, Multiplies::Lower}) {
    simplify(function, config, multiplies);
    tidyControlFlow(function);
    removeDeadCode(function);
  }
}

void fitToMachine(ir::Function& function, const Config& config) {
  foldAddresses(function, config);
  removeDeadCode(function);
  combineInstructions(function, config);
  removeDeadCode(function);
  splitCriticalEdges(function);
  selectOperands(function);
  removeDeadCode(function);
  hoistInvariants(function);
}

}  // namespace

Kernel generateCode(ir::Function function, const Config& config, unsigned registerCap) {
  unsigned cap = std::min(config.limits.registersPerThread, isa::kZeroRegister);
  if (registerCap != 0) cap = std::min(cap, registerCap);
  const unsigned variableBytes = function.localBytes = (function.localBytes + 3) / 4 * 4;

  optimise(function, config);
  fitToMachine(function, config);
  destructSsa(function);
  scheduleInstructions(function, config, cap);

  Kernel kernel;
  kernel.registers = std::max(1U, allocateRegisters(function, cap));
  predicateBranches(function);
  layOutBlocks(function);
  emitCode(function, kernel);
  kernel.name = function.name;
  kernel.maxThreads = function.maxThreads;
  kernel.localBytes = function.localBytes;
  kernel.spillBytes = function.localBytes - variableBytes;
  return kernel;
}

}  // namespace warploom::toolchain
