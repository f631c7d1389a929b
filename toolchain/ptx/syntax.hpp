// A PTX module as written. Names point into its text, and mean nothing until translation.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/line_table.hpp"
#include "toolchain/ptx/literal.hpp"
#include "toolchain/ptx/types.hpp"

namespace warploom::toolchain::ptx {

struct Operand {
  enum class Form : std::uint8_t {
    Literal,
    Name,     // name, !name, -name, name+offset
    Sink,     // _
    Address,  // [name+offset] or [offset]; elements are what follows a comma in the brackets
    Vector,   // {a, b}
    List,     // (a, b)
    Pair,     // d|p
  };

  Form form = Form::Literal;
  bool inverted = false;
  bool negated = false;
  std::optional<std::uint8_t> lane{};  // of a vector register
  std::string_view name{};
  std::uint64_t offset = 0;
  Literal literal{};
  std::vector<Operand> elements{};
};

// One scalar of an initialiser: a number, or the address of `symbol` plus a number.
struct InitialValue {
  std::uint64_t index = 0;
  Literal literal{};
  std::string_view symbol{};
  bool generic = false;
  std::optional<unsigned> addressByte{};  // written mask(symbol): this byte of the address only
};

struct Declaration {
  unsigned line = 0;
  std::string_view name;
  Space space = Space::Register;
  Type type;
  unsigned lanes = 1;  // of .v2 and .v4
  unsigned alignment = 1;
  std::uint64_t bytes = 0;
  std::optional<std::uint64_t> count;  // name<count> declares name0, name1, ...
  bool isExtern = false;
  std::vector<InitialValue> initial;
};

struct Statement {
  unsigned line = 0;
  unsigned scope = 0;
  bool isLabel = false;
  std::string_view text;  // the label, or the opcode with its modifiers
  std::string_view guard{};
  bool guardInverted = false;
  std::vector<Operand> operands{};
};

template <typename T>
using ByName = std::unordered_map<std::string_view, T>;

// One pair of braces.
struct Scope {
  std::optional<unsigned> parent{};
  ByName<const Declaration*> variables{};
  ByName<const Declaration*> registerRanges{};
  ByName<std::size_t> labels{};  // to the statement's index
  ByName<std::vector<std::string_view>> branchTargets{};
};

struct Function {
  unsigned line = 0;
  std::string_view name;
  bool isKernel = false;
  std::vector<const Declaration*> results;
  std::vector<const Declaration*> parameters;
  std::vector<const Declaration*> locals;  // the .local variables of every scope
  unsigned maxThreads = 0;
  unsigned minBlocks = 0;
  unsigned maxRegisters = 0;
  std::array<unsigned, 3> clusterSize{};
  unsigned maxClusterBlocks = 0;
  bool needsCluster = false;
  std::vector<Scope> scopes;  // the parameters', then the body's; empty if only declared
  std::vector<Statement> body;
  std::optional<SourceError> syntaxError;  // why it could not be read; it then has no body

  [[nodiscard]] bool isDefined() const { return !scopes.empty() || syntaxError.has_value(); }
  // Such an error concerns only the kernels that reach the function.
  void requireWellFormed() const {
    if (syntaxError) throw SourceError(*syntaxError);
  }
};

struct Module {
  std::deque<Declaration> declarations;  // of every scope
  ByName<const Declaration*> variables;  // those outside functions
  std::vector<Function> functions;
  ByName<std::size_t> functionIndex;
  LineTable lines;

  [[nodiscard]] const Function* function(std::string_view name) const {
    const auto found = functionIndex.find(name);
    return found == functionIndex.end() ? nullptr : &functions[found->second];
  }
};

}  // namespace warploom::toolchain::ptx
