#include "toolchain/ptx/translator.hpp"

#include <algorithm>

#include "toolchain/ptx/activation.hpp"
#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/instructions/instruction_set.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr std::size_t kDeepestCall = 200;

// Statements and IR values together. Inlining can make a short text exponentially long.
constexpr std::uint64_t kLargestKernel = 1U << 21;

}  // namespace

Translator::Translator(const Module& source, const ModuleData& moduleData, const Function& kernel,
                       const Config& chip, ir::Function& output)
    : module(source),
      data(moduleData),
      config(chip),
      emit(output),
      layout(kernel, chip),
      dynamicSharedBase(emit.newWord()),
      kernel_(kernel) {}

void Translator::translateKernel() {
  requireRoom(kernel_.line, "the module's constants", data.image(Segment::Constants).bytes,
              "limits.constant_bytes", config.limits.constantBytes);
  const ir::BlockId start = emit.addBlock();
  emit.setBlock(start);
  Activation activation(*this, kernel_);
  inlineBody(activation);
  emit.exit();

  emit.setBlock(ir::kEntry);
  emit.setLine(kernel_.line);
  emit.copy(dynamicSharedBase, ir::immediate(layout.sharedBytes()));
  emit.jump(start);

  ir::Function& output = emit.function();
  output.name = kernel_.name;
  output.localBytes = layout.localBytes();
  output.maxThreads = kernel_.maxThreads;
}

void Translator::requireCallable(const Function& callee, unsigned line) const {
  if (callee.isKernel) fail(line, {"'", callee.name, "' is a kernel, and cannot be called"});
  if (!callee.isDefined()) fail(line, {"call to undefined function '", callee.name, "'"});
  if (std::ranges::find(callStack_, &callee) != callStack_.end()) {
    fail(line, {"recursive call to '", callee.name, "' is not supported"});
  }
  if (callStack_.size() > kDeepestCall) fail(line, {"calls are nested too deeply"});
}

void Translator::inlineBody(Activation& activation) {
  const Function& function = activation.function();
  callStack_.push_back(&function);
  for (const Statement& statement : function.body) {
    if (++statements_ + emit.function().valueCount() > kLargestKernel) {
      fail(statement.line, {"kernel '", kernel_.name, "' is too large with its calls inlined"});
    }
    emit.setLine(statement.line);
    translate(activation, statement);
  }
  callStack_.pop_back();
  emit.jump(activation.returnBlock());
  emit.setBlock(activation.returnBlock());
}

void Translator::translate(Activation& activation, const Statement& statement) {
  if (statement.isLabel) {
    const ir::BlockId block = activation.blockOf(statement.text, statement);
    emit.jump(block);
    emit.setBlock(block);
    return;
  }
  Instruction instruction(*this, activation, statement);
  const Form& form = formOf(instruction);
  if (statement.guard.empty() || form.handlesGuard) {
    form.translate(instruction);
  } else {
    emit.when(instruction.guard(), [&] { form.translate(instruction); });
  }
  instruction.requireNoOtherModifier();
}

}  // namespace warploom::toolchain::ptx
