// One shader in SPIR-V. The words are trusted, for they come from glslang.
#pragma once

#include <spirv/unified1/spirv.h>

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace warploom::toolchain::spirv {

using Id = std::uint32_t;

struct Instruction {
  SpvOp op = SpvOpNop;
  Id type = 0;
  Id result = 0;
  std::vector<std::uint32_t> operands;
  unsigned line = 1;
};

// A value of any type is a list of words without gaps: one for each number, a matrix column by
// column, and two for a sampler. A Bool is 0 or 1, and a Half is extended with zeros.
struct Type {
  enum class Kind : std::uint8_t {
    Other,
    Bool,
    Int,
    Uint,
    Float,
    Half,
    Sampler2d,
    Sampler3d,
    SamplerCube,
    Vector,
    Matrix,
    Array,
    Struct,
    Pointer
  };
  static constexpr unsigned kTooManyWords = 1U << 20;  // `words` stops here

  Id id = 0;
  Kind kind = Kind::Other;
  unsigned words = 0;
  unsigned count = 0;             // of elements or members
  const Type* element = nullptr;  // or what a pointer points to
  std::vector<const Type*> members{};
  unsigned depth = 0;  // of arrays and structures within each other

  [[nodiscard]] const Type& part(unsigned index) const {
    return kind == Kind::Struct ? *members[index] : *element;
  }
  [[nodiscard]] unsigned offsetOf(unsigned index) const;
  // What vectors, matrices and arrays are made of.
  [[nodiscard]] Kind innermost() const { return element != nullptr ? element->innermost() : kind; }
};

[[noreturn]] void refuse(std::string_view shader, unsigned line, std::string_view message);

class Module {
 public:
  static constexpr unsigned kWhole = ~0U;  // in place of a member's number

  // `name` is for messages.
  Module(std::string name, std::span<const std::uint32_t> words);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  [[nodiscard]] std::span<const Instruction> instructions() const { return instructions_; }
  [[nodiscard]] const Instruction& definition(Id id) const { return instructions_[places_[id]]; }
  // From its OpFunction up to its OpFunctionEnd.
  [[nodiscard]] std::span<const Instruction> function(Id id) const;
  [[nodiscard]] Id entryPoint() const { return entryPoint_; }
  [[nodiscard]] const std::vector<const Instruction*>& globals() const { return globals_; }

  [[nodiscard]] const Type& type(Id id) const { return types_.at(id); }
  [[nodiscard]] const Type& typeOf(Id value) const { return type(definition(value).type); }
  // Null unless it is a constant.
  [[nodiscard]] const std::vector<std::uint32_t>* constant(Id id) const;

  [[nodiscard]] std::string nameOf(Id id, unsigned member = kWhole) const;
  // These two give the first argument, or 0 if there is none.
  [[nodiscard]] std::optional<unsigned> decoration(Id id, SpvDecoration which,
                                                   unsigned member = kWhole) const;
  [[nodiscard]] std::optional<unsigned> mode(SpvExecutionMode which) const;
  [[nodiscard]] bool hasInvariantOutput() const { return hasInvariantOutput_; }

  // An input of a geometry shader that has an element for each vertex.
  [[nodiscard]] bool isPerVertex(const Instruction& variable) const;

  [[noreturn]] void refuse(unsigned line, std::string_view message) const {
    spirv::refuse(name_, line, message);
  }

 private:
  void note(const Instruction& instruction);
  void decorate(Id id, unsigned member, std::span<const std::uint32_t> arguments);
  [[nodiscard]] Type makeType(const Instruction& instruction) const;
  [[nodiscard]] std::vector<std::uint32_t> makeConstant(const Instruction& instruction) const;

  std::string name_;
  std::vector<Instruction> instructions_;
  std::vector<std::size_t> places_;  // by id
  std::vector<const Instruction*> globals_;
  std::map<Id, Type> types_;
  std::map<Id, std::vector<std::uint32_t>> constants_;
  std::map<std::pair<Id, unsigned>, std::string> names_;
  std::map<std::tuple<Id, unsigned, unsigned>, unsigned> decorations_;
  std::map<unsigned, unsigned> modes_;
  Id entryPoint_ = 0;
  bool isGeometryShader_ = false;
  bool hasInvariantOutput_ = false;
};

}  // namespace warploom::toolchain::spirv
