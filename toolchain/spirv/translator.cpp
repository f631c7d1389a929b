#include "toolchain/spirv/translator.hpp"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "toolchain/spirv/control_flow.hpp"
#include "toolchain/spirv/variables.hpp"

namespace warploom::toolchain::spirv {
namespace {

// Inlining can multiply a short source beyond all measure.
constexpr std::size_t kMostValuesAndBlocks = 400'000;
constexpr std::size_t kMostStoredWords = 400'000;
constexpr unsigned kDeepestCall = 256;

struct Shader {
  const Module& module;
  Maths& emit;
  Environment& environment;
  Variables variables;
  Discarding discarding;
};

class Call {
 public:
  Call(Shader& shader, Id function)
      : shader_(shader),
        module_(shader.module),
        variables_(shader.variables),
        body_(module_.function(function)),
        values_(module_) {}

  // They come before any function's variables in local memory, and outlast them.
  void createGlobals() {
    for (const Instruction* global : module_.globals()) {
      if (global->operands[0] != SpvStorageClassPrivate) continue;
      initialise(*global, variables_.global(global->result, global->line));
    }
  }

  Words run() {
    const unsigned callersWords = variables_.localWords();
    ControlFlow flow(module_, shader_.emit, values_, shader_.discarding, body_);
    for (const Instruction& instruction : body_) {
      line_ = instruction.line;
      shader_.emit.setLine(line_);
      requireShort();
      if (!flow.translate(instruction)) translate(instruction);
    }
    variables_.freeLocalFrom(callersWords);
    return flow.finish();
  }

 private:
  void requireShort() const {
    const auto require = [&](std::size_t count, std::size_t limit, std::string_view what) {
      if (count <= limit) return;
      module_.refuse(
          line_, fmt::format("the shader is too long once its calls are inlined: over {} {}", limit,
                             what));
    };
    const ir::Function& function = shader_.emit.function();
    require(function.valueCount() + function.blockCount(), kMostValuesAndBlocks,
            "values and blocks");
    require(variables_.storedWords(), kMostStoredWords, "assigned words");
  }

  Pointer pointer(Id id) {
    const auto found = pointers_.find(id);
    return found != pointers_.end() ? found->second : variables_.global(id, line_);
  }

  void initialise(const Instruction& declaration, const Pointer& variable) {
    if (declaration.operands.size() < 2) return;
    variables_.store(variable, values_.of(declaration.operands[1]), line_);
  }

  Words compute(const Instruction& instruction) {
    return Operation(module_, shader_.emit, values_, instruction).translate();
  }

  Words call(std::span<const Id> operands) {
    if (depth_ == kDeepestCall) {
      module_.refuse(line_, fmt::format("calls are nested more than {} deep", kDeepestCall));
    }
    Call callee(shader_, operands[0]);
    callee.depth_ = depth_ + 1;
    for (std::size_t index = 1; index < operands.size(); ++index) {
      const Id parameter = callee.body_[index].result;
      if (module_.typeOf(parameter).kind == Type::Kind::Pointer) {
        callee.pointers_[parameter] = pointer(operands[index]);
      } else {
        callee.values_.set(parameter, values_.of(operands[index]));
      }
    }
    return callee.run();
  }

  // A few take a pointer. A fragment is shaded once, so its centroid and samples are its centre.
  Words callExtended(const Instruction& instruction) {
    const std::vector<Id>& operands = instruction.operands;
    if (&module_.definition(operands[0]) != firstImport()) {
      module_.refuse(line_, "the functions of this vendor's extension are not supported");
    }
    switch (operands[1]) {
      case GLSLstd450InterpolateAtCentroid:
      case GLSLstd450InterpolateAtSample: return variables_.load(pointer(operands[2]));
      case GLSLstd450InterpolateAtOffset:
        return variables_.load(pointer(operands[2]), values_.of(operands[3]));
      case GLSLstd450Modf: {
        Instruction truncation = instruction;
        truncation.operands[1] = GLSLstd450Trunc;
        variables_.store(pointer(operands[3]), compute(truncation), line_);
        return compute(instruction);
      }
      default: return compute(instruction);
    }
  }

  // GLSL.std.450
  [[nodiscard]] const Instruction* firstImport() const {
    return &*std::ranges::find(module_.instructions(), SpvOpExtInstImport, &Instruction::op);
  }

  void translate(const Instruction& instruction) {
    const std::span<const Id> operands = instruction.operands;
    const Id result = instruction.result;
    switch (instruction.op) {
      case SpvOpFunction:
      case SpvOpFunctionParameter:
      case SpvOpUndef: break;
      case SpvOpVariable:
        initialise(instruction, pointers_[result] = variables_.create(instruction, line_));
        break;
      case SpvOpAccessChain: {
        Pointer part = pointer(operands[0]);
        for (const Id index : operands.subspan(1)) {
          part = variables_.partOf(part, values_.of(index)[0]);
        }
        pointers_[result] = part;
        break;
      }
      case SpvOpLoad: values_.set(result, variables_.load(pointer(operands[0]))); break;
      case SpvOpStore:
        variables_.store(pointer(operands[0]), values_.of(operands[1]), line_);
        break;
      case SpvOpFunctionCall: values_.set(result, call(operands)); break;
      case SpvOpExtInst: values_.set(result, callExtended(instruction)); break;
      case SpvOpEmitVertex: shader_.environment.emitVertex(); break;
      case SpvOpEndPrimitive: shader_.environment.endPrimitive(); break;
      default: values_.set(result, compute(instruction));
    }
  }

  Shader& shader_;
  const Module& module_;
  Variables& variables_;
  std::span<const Instruction> body_;
  Values values_;
  std::map<Id, Pointer> pointers_;
  unsigned line_ = 1;
  unsigned depth_ = 0;
};

}  // namespace

Operand translate(const Module& module, Maths& emit, Environment& environment,
                  ConstantMemory& constants) {
  Shader shader{module,
                emit,
                environment,
                Variables(module, emit, environment, constants),
                {emit.variable(0).low, emit.variable(0).low}};
  Call main(shader, module.entryPoint());
  main.createGlobals();
  main.run();
  return shader.discarding.isPossible ? shader.discarding.isDiscarded : Operand{};
}

}  // namespace warploom::toolchain::spirv
