// One kernel from PTX to IR, with every call inlined.
#pragma once

#include <cstdint>
#include <vector>

#include "tlm/config/config.hpp"
#include "toolchain/expand/emitter.hpp"
#include "toolchain/ptx/kernel_layout.hpp"
#include "toolchain/ptx/module_data.hpp"
#include "toolchain/ptx/syntax.hpp"

namespace warploom::toolchain::ptx {

class Activation;

class Translator {
 public:
  Translator(const Module& source, const ModuleData& moduleData, const Function& kernel,
             const Config& chip, ir::Function& output);

  // Throws SourceError.
  void translateKernel();

  // Emits a function's body where the emitter stands, and leaves the emitter after its return.
  void inlineBody(Activation& activation);
  void requireCallable(const Function& callee, unsigned line) const;

  // Tesla has no fp32 denormals at all.
  [[nodiscard]] bool alwaysFlushes() const { return !config.features.fp32Denormals; }

  const Module& module;
  const ModuleData& data;
  const Config& config;
  expand::Emitter emit;
  KernelLayout layout;
  const ir::Operand dynamicSharedBase;  // known only once every static variable has been met

 private:
  void translate(Activation& activation, const Statement& statement);

  const Function& kernel_;
  std::vector<const Function*> callStack_;
  std::uint64_t statements_ = 0;
};

}  // namespace warploom::toolchain::ptx
