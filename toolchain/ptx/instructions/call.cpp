// A call is its callee's body, or a call instruction, between copies of the arguments and results.
#include <algorithm>
#include <string>
#include <vector>

#include "toolchain/expand/exact.hpp"
#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/instructions/instruction_set.hpp"
#include "toolchain/ptx/packing.hpp"

namespace warploom::toolchain::ptx {
namespace {

using expand::Emitter;

struct Call {
  std::span<const Operand> results;
  std::string_view callee;
  std::span<const Operand> arguments;
  const Operand* pointer;  // null unless the callee is a register
};

// call (results), callee, (arguments), prototype; only the callee must be there. The operands
// themselves tell all that the prototype does.
Call parseCall(Instruction& in) {
  std::span<const Operand> rest = in.statement.operands;
  const auto takeList = [&]() -> std::span<const Operand> {
    if (rest.empty() || rest[0].form != Operand::Form::List) return {};
    return std::exchange(rest, rest.subspan(1))[0].elements;
  };
  const auto results = takeList();
  if (rest.empty() || rest[0].form != Operand::Form::Name) in.reject({"expected a function"});
  const Operand& callee = std::exchange(rest, rest.subspan(1))[0];
  const bool isIndirect = in.findRegister(callee).has_value();
  const auto arguments = takeList();
  if (rest.size() > (isIndirect ? 1 : 0)) in.reject({"too many operands"});
  return {results, callee.name, arguments, isIndirect ? &callee : nullptr};
}

void requireSignature(const Instruction& in, const Call& call, std::size_t results,
                      std::size_t arguments) {
  if (call.results.size() == results && call.arguments.size() == arguments) return;
  in.reject({"'", call.callee, "' has ", std::to_string(arguments), " parameters and ",
             std::to_string(results), " results"});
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
  if (const Symbol* symbol = matchParameter(in, actual, formal)) return in.activation.read(*symbol);
  return packElements(in.emit, std::array{in.read(actual, formal.type)}, formal.type.bits);
}

void writeResult(Instruction& in, const Operand& actual, const Declaration& formal,
                 const Words& words) {
  if (const Symbol* symbol = matchParameter(in, actual, formal))
    return in.activation.write(*symbol, words);
  in.write(actual, elementAt(in.emit, words, 0, formal.type.bits), formal.type);
}

// What `warploom cc` calls where a result must be exact on every chip.
struct ExactOperation {
  std::string_view name;
  std::size_t arguments;
  Scalar (*compute)(Emitter&, const Words&, bool flush);
  bool flushes = false;
};

Scalar exactFma(Emitter& emit, const Words& x, bool flush) {
  return emit.compute(isa::Opcode::Ffma, {x[0], x[1], x[2]}, {.flush = flush});
}

Scalar exactQuotient(Emitter& emit, const Words& x, bool flush) {
  return expand::exactDivide(emit, x[0], x[1], isa::Rounding::Nearest, flush);
}

Scalar exactRoot(Emitter& emit, const Words& x, bool flush) {
  return expand::exactSquareRoot(emit, x[0], isa::Rounding::Nearest, flush);
}

constexpr ExactOperation kExactOperations[] = {
    {"__warploom_exact_fma", 3, exactFma},
    {"__warploom_exact_fma_ftz", 3, exactFma, true},
    {"__warploom_exact_div", 2, exactQuotient},
    {"__warploom_exact_div_ftz", 2, exactQuotient, true},
    {"__warploom_exact_sqrt", 1, exactRoot},
    {"__warploom_exact_sqrt_ftz", 1, exactRoot, true},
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
  const bool flush = operation.flushes || in.translator.alwaysFlushes();
  const Scalar result = operation.compute(in.emit, arguments, flush);
  writeResult(in, call.results[0], single, {result.low});
}

void inlineCall(Instruction& in, const Call& call, const Function& function) {
  Activation callee(in.translator, function);
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Declaration& formal = *function.parameters[index];
    const Symbol& parameter = callee.parameter(formal);
    callee.write(parameter, readArgument(in, call.arguments[index], formal));
  }
  in.translator.inlineBody(callee);
  in.emit.setLine(in.translator.debug.tag(in.statement));
  for (std::size_t index = 0; index < call.results.size(); ++index) {
    const Declaration& formal = *function.results[index];
    writeResult(in, call.results[index], formal, callee.read(callee.parameter(formal)));
  }
}

void sendArguments(Instruction& in, const Call& call, Formals formals) {
  unsigned next = ir::kFirstArgument;
  for (std::size_t index = 0; index < formals.size(); ++index) {
    send(in.emit, readArgument(in, call.arguments[index], *formals[index]), next);
  }
}

void receiveResults(Instruction& in, const Call& call, Formals formals) {
  unsigned next = ir::kFirstArgument;
  for (std::size_t index = 0; index < formals.size(); ++index) {
    const Declaration& formal = *formals[index];
    writeResult(in, call.results[index], formal, receive(in.emit, formal, next));
  }
}

void callFunction(Instruction& in, const Call& call, const Function& function) {
  const services::Service* service = serviceFor(function, in.statement.line);
  if (function.isKernel) in.reject({"'", function.name, "' is a kernel, and cannot be called"});
  if (!function.isDefined() && service == nullptr) {
    fail(in.statement.line, {"call to undefined function '", function.name, "'"});
  }
  function.requireWellFormed();
  requireSignature(in, call, function.results.size(), function.parameters.size());
  if (service == nullptr && in.translator.inlines(function)) return inlineCall(in, call, function);

  sendArguments(in, call, function.parameters);
  in.translator.subroutines.call(in.emit, function);
  receiveResults(in, call, function.results);
}

std::vector<const Declaration*> declarationsOf(Instruction& in, std::span<const Operand> actuals) {
  std::vector<const Declaration*> declarations;
  for (const Operand& actual : actuals) {
    const Symbol* symbol = actual.form == Operand::Form::Name ? in.findSymbol(actual) : nullptr;
    if (symbol == nullptr) in.reject({"a call through a pointer takes registers and .param only"});
    declarations.push_back(symbol->declaration);
  }
  return declarations;
}

void callThroughPointer(Instruction& in, const Call& call) {
  const auto arguments = declarationsOf(in, call.arguments);
  const auto results = declarationsOf(in, call.results);
  const Type type = in.findRegister(*call.pointer)->type;
  if (!type.isInteger() || type.bits < 32)
    in.reject({"'", call.callee, "' cannot hold an address"});
  sendArguments(in, call, arguments);
  in.translator.subroutines.callThrough(in.emit, in.read(*call.pointer, type).low,
                                        {arguments, results}, in.statement.line);
  receiveResults(in, call, results);
}

void call(Instruction& in) {
  in.take("uni");
  const Call parts = parseCall(in);
  if (parts.pointer != nullptr) return callThroughPointer(in, parts);
  const auto* builtIn = std::ranges::find(kExactOperations, parts.callee, &ExactOperation::name);
  if (builtIn != std::end(kExactOperations)) return callBuiltIn(in, parts, *builtIn);
  const Function* function = in.translator.module.function(parts.callee);
  if (function == nullptr) in.reject({"function '", parts.callee, "' is not declared"});
  callFunction(in, parts, *function);
}

constexpr Form kForms[] = {{"call", kUntyped, kVaries, call}};

}  // namespace

std::span<const Form> callForms() {
  return kForms;
}

}  // namespace warploom::toolchain::ptx
