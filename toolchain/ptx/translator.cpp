#include "toolchain/ptx/translator.hpp"

#include <algorithm>
#include <utility>

#include "toolchain/ptx/activation.hpp"
#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/inlining.hpp"
#include "toolchain/ptx/instructions/instruction_set.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr unsigned kDeepestInlining = 200;
// A subroutine's frame may be on the stack many times, and holds the variables of all it inlines.
constexpr unsigned kMostInlinedLocalBytes = 16;

// Statements, IR values and the words that calls pass, of all its routines together.
constexpr std::uint64_t kLargestKernel = 1U << 21;

bool allocates(const Statement& statement) {
  return !statement.isLabel && statement.text.starts_with("alloca");
}

}  // namespace

Translator::Translator(const Module& source, const ModuleData& moduleData, const Function& kernel,
                       const Config& chip)
    : module(source),
      data(moduleData),
      config(chip),
      emit(routine_),
      layout(kernel, chip),
      subroutines(source, moduleData),
      kernel_(kernel),
      notInlined_(chooseSubroutines(source, kernel, chip.compiler.inlineLimit)) {}

ir::Program Translator::translateKernel() {
  requireRoom(kernel_.line, "the module's constants", data.image(Segment::Constants).bytes,
              "limits.constant_bytes", config.limits.constantBytes);
  std::vector<std::pair<ir::RoutineId, ir::Operand>> sharedBases;
  for (const Function* next = &kernel_; next != nullptr; next = subroutines.takePending()) {
    const ir::RoutineId id = next->isKernel ? ir::kKernel : subroutines.of(*next);
    subroutines.program.routines[id].function = translateRoutine(*next);
    sharedBases.emplace_back(id, dynamicSharedBase);
  }
  for (const auto& [id, base] : sharedBases) {
    ir::Builder entry(subroutines.program.routines[id].function);
    entry.setLine(kernel_.line);
    entry.copy(base, ir::immediate(layout.sharedBytes()));
  }
  return std::move(subroutines.program);
}

ir::Function Translator::translateRoutine(const Function& function) {
  layout.startFrame();
  emit.setBlock(ir::kEntry);
  emit.setLine(function.line);
  dynamicSharedBase = emit.newWord();
  if (!function.isKernel) frameBase = emit.load(ir::linkWord(ir::kFrameBase), isa::Type::U32, true);
  const ir::BlockId start = emit.addBlock();
  emit.jump(start);
  emit.setBlock(start);

  Activation activation(*this, function);
  if (function.isKernel) {
    inlineBody(activation);
    emit.exit();
  } else {
    translateSubroutine(activation);
  }
  routine_.name = function.name;
  routine_.localBytes = layout.localBytes();
  routine_.maxThreads = kernel_.maxThreads;
  size_ += routine_.valueCount();
  return std::exchange(routine_, {});
}

void Translator::translateSubroutine(Activation& activation) {
  const Function& function = activation.function();
  unsigned next = ir::kFirstArgument;
  for (const Declaration* formal : function.parameters) {
    const Symbol& parameter = activation.parameter(*formal);
    activation.write(parameter, receive(emit, *formal, next));
  }
  inlineBody(activation);
  next = ir::kFirstArgument;
  for (const Declaration* formal : function.results) {
    send(emit, activation.read(activation.parameter(*formal)), next);
  }
  emit.returnToCaller();
  unsigned& alignment = subroutines.program.frameAlignment;
  alignment = std::max(alignment, layout.localAlignment());
}

bool Translator::inlines(const Function& callee) const {
  std::uint64_t localBytes = 0;
  for (const Declaration* local : callee.locals) localBytes += local->bytes;
  const bool swellsFrame = !frameBase.isNone() && localBytes > kMostInlinedLocalBytes;
  return !notInlined_.contains(&callee) && !swellsFrame && depth_ <= kDeepestInlining;
}

void Translator::grow(std::size_t amount, unsigned line) {
  size_ += amount;
  if (size_ + routine_.valueCount() <= kLargestKernel) return;
  fail(line, {"kernel '", kernel_.name, "' is too large with its calls inlined: the limit is ",
              std::to_string(kLargestKernel), " statements, values and words of arguments"});
}

void Translator::inlineBody(Activation& activation) {
  const Function& function = activation.function();
  const ir::Operand floor = ir::linkWord(ir::kStackFloor);
  const bool raisesFloor = !function.isKernel && std::ranges::any_of(function.body, allocates);
  const ir::Operand callersFloor = raisesFloor ? emit.load(floor, isa::Type::U32) : ir::Operand{};
  ++depth_;
  debug.enter(function);
  for (const Statement& statement : function.body) {
    grow(1, statement.line);
    emit.setLine(debug.tag(statement));
    translate(activation, statement);
  }
  --depth_;
  debug.leave();
  emit.jump(activation.returnBlock());
  emit.setBlock(activation.returnBlock());
  if (raisesFloor) emit.store(floor, callersFloor, isa::Type::U32);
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
