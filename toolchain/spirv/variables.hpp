// Where variables live, and how they are read and written.
#pragma once

#include <deque>

#include "toolchain/spirv/constant_memory.hpp"
#include "toolchain/spirv/environment.hpp"
#include "toolchain/spirv/indexing.hpp"

namespace warploom::toolchain::spirv {

struct Variable {
  enum class Home : std::uint8_t { Registers, Local, Constant, Input, Output };

  const Instruction* declaration = nullptr;
  Home home = Home::Registers;
  unsigned start = 0;  // words into its memory
  Words registers{};
};

struct Pointer {
  const Variable* variable = nullptr;
  const Type* type = nullptr;
  unsigned offset = 0;  // words
  std::vector<Step> steps{};
  Operand vertex{};  // in place of a step through a geometry shader's vertices
};

class Variables {
 public:
  Variables(const Module& module, Maths& emit, Environment& environment, ConstantMemory& constants);

  Pointer create(const Instruction& declaration, unsigned line);
  Pointer global(Id id, unsigned line);

  // A function's local memory is free again when it has returned.
  [[nodiscard]] unsigned localWords() const { return localWords_; }
  void freeLocalFrom(unsigned words) { localWords_ = words; }

  // An index beyond the end means the last element.
  Pointer partOf(Pointer whole, const Operand& index);
  Words load(const Pointer& from, const Words& pixelOffset = {});
  void store(const Pointer& to, const Words& value, unsigned line);
  [[nodiscard]] std::size_t storedWords() const { return storedWords_; }

 private:
  void settle(Variable& variable, const Type& type, unsigned line);
  Operand localAddress(const Pointer& pointer, unsigned word);
  Operand registerOf(const Variable& variable, unsigned word);
  Operand pick(const Pointer& from, unsigned word, std::span<const Step> steps,
               const Words& pixelOffset);
  void replace(const Variable& variable, unsigned word, std::span<const Step> steps,
               const Operand& condition, const Operand& value, unsigned line);

  const Module& module_;
  Maths& emit_;
  Environment& environment_;
  ConstantMemory& constants_;
  Indexing indexing_;
  std::deque<Variable> all_;
  std::map<Id, Pointer> globals_;
  unsigned localWords_ = 0;
  std::size_t storedWords_ = 0;
};

}  // namespace warploom::toolchain::spirv
