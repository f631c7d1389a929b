// One kernel from PTX to IR: itself, then each function that it calls and does not inline.
#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "tlm/config/config.hpp"
#include "toolchain/expand/emitter.hpp"
#include "toolchain/ptx/debug_recorder.hpp"
#include "toolchain/ptx/kernel_layout.hpp"
#include "toolchain/ptx/module_data.hpp"
#include "toolchain/ptx/subroutines.hpp"
#include "toolchain/ptx/syntax.hpp"

namespace warploom::toolchain::ptx {

class Activation;

class Translator {
  ir::Function routine_;  // the one that `emit` is writing

 public:
  Translator(const Module& source, const ModuleData& moduleData, const Function& kernel,
             const Config& chip);

  // Throws SourceError.
  ir::Program translateKernel();

  // Emits a function's body where the emitter stands, and leaves the emitter after its return.
  void inlineBody(Activation& activation);
  [[nodiscard]] bool inlines(const Function& callee) const;
  // Counts statements or copied words. Fails, blaming `line`, once the kernel is too large.
  void grow(std::size_t amount, unsigned line);

  // Tesla has no fp32 denormals at all.
  [[nodiscard]] bool alwaysFlushes() const { return !config.features.fp32Denormals; }

  // For a feature that the machine code will not show.
  void noteExpanded(isa::Feature feature) { expanded.set(static_cast<std::size_t>(feature)); }

  decltype(Kernel::features) expanded;
  const Module& module;
  const ModuleData& data;
  const Config& config;
  expand::Emitter emit;
  KernelLayout layout;
  Subroutines subroutines;
  ir::Operand dynamicSharedBase;  // known only once every static variable has been met
  ir::Operand frameBase;          // None in the kernel, whose variables start at 0
  DebugRecorder debug{module};

 private:
  ir::Function translateRoutine(const Function& function);
  void translateSubroutine(Activation& activation);
  void translate(Activation& activation, const Statement& statement);

  const Function& kernel_;
  std::unordered_set<const Function*> notInlined_;
  unsigned depth_ = 0;      // of inlining
  std::uint64_t size_ = 0;  // without the values of routine_
};

}  // namespace warploom::toolchain::ptx
