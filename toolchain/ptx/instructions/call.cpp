// A call is its callee's body, between copies of the arguments and of the results.
#include <algorithm>
#include <string>
#include <vector>

#include "toolchain/expand/exact.hpp"
#include "toolchain/ptx/address.hpp"
#include "toolchain/ptx/instructions/instruction_set.hpp"
#include "toolchain/ptx/packing.hpp"

namespace warploom::toolchain::ptx {
namespace {

using expand::Emitter;
using Words = std::vector<ir::Operand>;

struct Call {
  std::span<const Operand> results;
  std::string_view callee;
  std::span<const Operand> arguments;
};

// call (results), callee, (arguments), prototype; only the callee must be there.
Call parseCall(Instruction& in) {
  std::span<const Operand> rest = in.statement.operands;
  const auto takeList = [&]() -> std::span<const Operand> {
    if (rest.empty() || rest[0].form != Operand::Form::List) return {};
    return std::exchange(rest, rest.subspan(1))[0].elements;
  };
  const auto results = takeList();
  if (rest.empty() || rest[0].form != Operand::Form::Name) in.reject({"expected a function"});
  const Operand& callee = std::exchange(rest, rest.subspan(1))[0];
  if (in.findRegister(callee))
    in.reject({"indirect call through '", callee.name, "' is not supported"});
  const auto arguments = takeList();
  if (!rest.empty()) in.reject({"too many operands"});
  return {results, callee.name, arguments};
}

void requireSignature(const Instruction& in, const Call& call, std::size_t results,
                      std::size_t arguments) {
  if (call.results.size() == results && call.arguments.size() == arguments) return;
  in.reject({"'", call.callee, "' has ", std::to_string(arguments), " parameters and ",
             std::to_string(results), " results"});
}

std::size_t wordsIn(const Declaration& variable) {
  return (variable.bytes + 3) / 4;
}

Words readWhole(Instruction& in, const Symbol& symbol) {
  if (symbol.space == Space::Register) return symbol.words;
  Words words;
  for (unsigned word = 0; word < wordsIn(*symbol.declaration); ++word) {
    words.push_back(in.emit.load(memoryOperand(in, locate(in, symbol, 4 * word)), isa::Type::U32));
  }
  return words;
}

void writeWhole(Instruction& in, const Symbol& symbol, const Words& words) {
  for (unsigned word = 0; word < words.size(); ++word) {
    if (symbol.space == Space::Register) {
      in.emit.copy(symbol.words[word], words[word]);
    } else {
      in.emit.store(memoryOperand(in, locate(in, symbol, 4 * word)), words[word], isa::Type::U32);
    }
  }
}

// The .param variable that `actual` names, or null if it is a scalar. Either must match `formal`.
const Symbol* matchParameter(Instruction& in, const Operand& actual, const Declaration& formal) {
  const Symbol* symbol = actual.form == Operand::Form::Name ? in.findSymbol(actual) : nullptr;
  const bool isVariable = symbol != nullptr && symbol->declaration->space == Space::Param;
  const bool isScalar = formal.bytes == formal.type.bytes() && formal.bytes <= 8;
  const bool matches =
      isVariable
          ? wordsIn(*symbol->declaration) == wordsIn(formal) && symbol->space != Space::Shared &&
                (formal.space == Space::Param || (isScalar && !formal.type.isPredicate()))
          : isScalar;
  if (!matches) in.reject({"an operand does not match the parameter '", formal.name, "'"});
  return isVariable ? symbol : nullptr;
}

Words readArgument(Instruction& in, const Operand& actual, const Declaration& formal) {
  if (const Symbol* symbol = matchParameter(in, actual, formal)) return readWhole(in, *symbol);
  return packElements(in.emit, std::array{in.read(actual, formal.type)}, formal.type.bits);
}

void writeResult(Instruction& in, const Operand& actual, const Declaration& formal,
                 const Words& words) {
  if (const Symbol* symbol = matchParameter(in, actual, formal))
    return writeWhole(in, *symbol, words);
  in.write(actual, elementAt(in.emit, words, 0, formal.type.bits), formal.type);
}

// What `warploom cc` calls where a result must be exact on every chip.
struct ExactOperation {
  std::string_view name;
  std::size_t arguments;
  Scalar (*compute)(Emitter&, const Words&, bool flush);
};

constexpr ExactOperation kExactOperations[] = {
    {"__warploom_exact_fma", 3,
     [](Emitter& emit, const Words& x, bool flush) -> Scalar {
       return emit.compute(isa::Opcode::Ffma, {x[0], x[1], x[2]}, {.flush = flush});
     }},
    {"__warploom_exact_div", 2,
     [](Emitter& emit, const Words& x, bool flush) {
       return expand::exactDivide(emit, x[0], x[1], isa::Rounding::Nearest, flush);
     }},
    {"__warploom_exact_sqrt", 1,
     [](Emitter& emit, const Words& x, bool flush) {
       return expand::exactSquareRoot(emit, x[0], isa::Rounding::Nearest, flush);
     }},
};

void callBuiltIn(Instruction& in, const Call& call, const ExactOperation& operation) {
  requireSignature(in, call, 1, operation.arguments);
  Declaration single;
  single.name = "float";
  single.type = kF32;
  single.bytes = 4;
  Words arguments;
  for (const Operand& actual : call.arguments)
    arguments.push_back(readArgument(in, actual, single)[0]);
  const Scalar result = operation.compute(in.emit, arguments, in.translator.alwaysFlushes());
  writeResult(in, call.results[0], single, {result.low});
}

void inlineCall(Instruction& in, const Call& call, const Function& function) {
  in.translator.requireCallable(function, in.statement.line);
  requireSignature(in, call, function.results.size(), function.parameters.size());
  Activation callee(in.translator, function);
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Declaration& formal = *function.parameters[index];
    const Symbol& parameter = callee.parameter(formal);
    writeWhole(in, parameter, readArgument(in, call.arguments[index], formal));
  }
  in.translator.inlineBody(callee);
  in.emit.setLine(in.statement.line);
  for (std::size_t index = 0; index < call.results.size(); ++index) {
    const Declaration& formal = *function.results[index];
    writeResult(in, call.results[index], formal, readWhole(in, callee.parameter(formal)));
  }
}

void call(Instruction& in) {
  in.take("uni");
  const Call parts = parseCall(in);
  const auto* builtIn = std::ranges::find(kExactOperations, parts.callee, &ExactOperation::name);
  if (builtIn != std::end(kExactOperations)) return callBuiltIn(in, parts, *builtIn);
  const Function* function = in.translator.module.function(parts.callee);
  if (function == nullptr) in.reject({"function '", parts.callee, "' is not declared"});
  inlineCall(in, parts, *function);
}

constexpr Form kForms[] = {{"call", kUntyped, kVaries, call}};

}  // namespace

std::span<const Form> callForms() {
  return kForms;
}

}  // namespace warploom::toolchain::ptx
