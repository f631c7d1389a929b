#include "toolchain/ptx/provenance.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace warploom::toolchain::ptx {
namespace {

using Form = Operand::Form;

// The first operand, unless it is an address. A few that are only read count too, which is safe.
void forEachResult(const Statement& statement, auto visit) {
  if (statement.operands.empty() || statement.operands[0].form == Form::Address) return;
  const Operand& result = statement.operands[0];
  if (result.form == Form::Name) visit(result.name);
  for (const Operand& element : result.elements) visit(element.name);
}

}  // namespace

Provenance::Provenance(const Module& module, const Function& function)
    : module_(module), function_(function) {
  for (std::size_t index = 0; index < function.body.size(); ++index) {
    const Statement& statement = function.body[index];
    forEachResult(statement, [&](std::string_view name) {
      registers_.emplace(name, Value{});
      ++assignments_[name];
    });
    for (const Operand& operand : statement.operands) {
      mentions_[operand.name].push_back(index);
      for (const Operand& element : operand.elements) mentions_[element.name].push_back(index);
    }
  }
  propagate();
}

// In passes over the body. After the first, only statements with a changed register are visited.
void Provenance::propagate() {
  std::set<std::size_t> stale;
  const auto visit = [&](std::size_t index, std::size_t unvisited) {
    const Statement& statement = function_.body[index];
    forEachResult(statement, [&](std::string_view name) {
      Value& value = registers_[name];
      const Value joined = join(value, resultOf(statement));
      if (std::exchange(value, joined) == joined) return;
      for (const std::size_t user : mentions_.at(name)) {
        if (user < unvisited) stale.insert(user);
      }
    });
  };
  const std::size_t count = function_.body.size();
  for (std::size_t index = 0; index < count; ++index) visit(index, index + 1);
  for (std::size_t index = 0; !stale.empty(); ++index) {
    const auto next = stale.lower_bound(index);
    index = stale.extract(next != stale.end() ? next : stale.begin()).value();
    visit(index, count);
  }
}

Provenance::Source Provenance::sourceOf(const Operand& address, const Statement& user) const {
  const Value value = valueOf(address, user);
  return value.kind == Value::Kind::Pointer ? value.source : Source{};
}

bool Provenance::isReassigned(std::string_view name) const {
  const auto found = assignments_.find(name);
  return found != assignments_.end() && found->second > 1;
}

bool Provenance::isReadOnce(std::string_view name) const {
  const auto found = assignments_.find(name);
  return found != assignments_.end() && mentions_.at(name).size() == found->second + 1;
}

Provenance::Value Provenance::join(const Value& a, const Value& b) {
  if (a == b || b.kind == Value::Kind::Unset) return a;
  if (a.kind == Value::Kind::Unset) return b;
  return {a.isNumber() && b.isNumber() ? Value::Kind::Plain : Value::Kind::Mixed};
}

Provenance::Value Provenance::sum(const Value& a, const Value& b) {
  using enum Value::Kind;
  if (a.kind == Unset || b.kind == Unset) return {};
  if (a.isNumber() && b.isNumber()) return {Plain};
  if (a.isNumber() || b.isNumber()) return a.isNumber() ? b : a;
  return {Mixed};
}

const Declaration* Provenance::variable(std::string_view name, const Statement& user) const {
  for (std::optional scope = user.scope; scope; scope = function_.scopes[*scope].parent) {
    const auto& variables = function_.scopes[*scope].variables;
    if (const auto found = variables.find(name); found != variables.end()) return found->second;
  }
  const auto found = module_.variables.find(name);
  return found == module_.variables.end() ? nullptr : found->second;
}

Provenance::Value Provenance::valueOf(const Operand& operand, const Statement& user) const {
  if (operand.form == Form::Vector) {
    const bool areNumbers = std::ranges::all_of(operand.elements, [&](const Operand& element) {
      return valueOf(element, user).kind < Value::Kind::Pointer;
    });
    return {areNumbers ? Value::Kind::Plain : Value::Kind::Mixed};
  }
  const Declaration* named = variable(operand.name, user);
  if (named != nullptr && named->space != Space::Register && named->space != Space::Param)
    return {Value::Kind::Pointer, {named}};
  const auto found = registers_.find(operand.name);
  return found == registers_.end() ? Value{Value::Kind::Plain} : found->second;
}

Provenance::Value Provenance::resultOf(const Statement& statement) const {
  const std::string_view opcode = opcodeOf(statement);
  const std::size_t count = statement.operands.size();
  const auto source = [&](std::size_t index) {
    return valueOf(statement.operands[index], statement);
  };
  if (opcode == "ld" || opcode == "ldu" || opcode == "atom") return loaded(statement);
  if (opcode == "setp") return {Value::Kind::Plain};
  if (statement.operands[0].form != Form::Name) return scrambled(statement, 1, count);

  if (count == 2 && (opcode == "mov" || opcode == "cvt")) return source(1);
  if (count == 2 && opcode == "cvta") {
    const Value value = source(1);
    return value.kind == Value::Kind::Argument ? Value{Value::Kind::Pointer, value.source} : value;
  }
  if (count == 3 && opcode == "mapa") return source(1);
  if (count == 3 && opcode == "add") return sum(source(1), source(2));
  if (count == 3 && opcode == "sub") return sum(source(1), scrambled(statement, 2, 3));
  if (count == 4 && opcode == "mad") return sum(scrambled(statement, 1, 3), source(3));
  if (count == 4 && opcode == "selp") return join(source(1), source(2));
  return scrambled(statement, 1, count);
}

Provenance::Value Provenance::loaded(const Statement& load) const {
  if (!function_.isKernel || load.operands.size() != 2 || load.operands[0].form != Form::Name)
    return {Value::Kind::Plain};
  const Operand& address = load.operands[1];
  const Declaration* named = variable(address.name, load);
  if (std::ranges::count(function_.parameters, named) == 0) return {Value::Kind::Plain};
  return {Value::Kind::Argument, {named, address.offset}};
}

// What becomes of the sources from `first` to before `end` in an operation that keeps no address.
Provenance::Value Provenance::scrambled(const Statement& statement, std::size_t first,
                                        std::size_t end) const {
  for (std::size_t index = first; index < end; ++index) {
    if (valueOf(statement.operands[index], statement).kind >= Value::Kind::Pointer)
      return {Value::Kind::Mixed};
  }
  return {Value::Kind::Plain};
}

}  // namespace warploom::toolchain::ptx
