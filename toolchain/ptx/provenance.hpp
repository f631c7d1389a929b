// Which variable or argument the addresses of a function come from. With that, an access that
// leaves its array shows even where it lands inside the next one.
#pragma once

#include <cstdint>
#include <vector>

#include "toolchain/ptx/syntax.hpp"

namespace warploom::toolchain::ptx {

// "ld" of "ld.shared.f32".
constexpr std::string_view opcodeOf(const Statement& statement) {
  return statement.text.substr(0, statement.text.find('.'));
}

// It ignores the order of statements, which loses little: compilers assign most registers once.
class Provenance {
 public:
  struct Source {
    const Declaration* declaration = nullptr;  // a variable, or a parameter of the kernel
    std::uint64_t offset = 0;                  // of the pointer within a parameter

    bool operator==(const Source&) const = default;
  };

  Provenance(const Module& module, const Function& function);

  // Of an operand of `user`; its declaration is null unless that is certain.
  [[nodiscard]] Source sourceOf(const Operand& address, const Statement& user) const;
  [[nodiscard]] bool isReassigned(std::string_view name) const;
  [[nodiscard]] bool isReadOnce(std::string_view name) const;

 private:
  struct Value {
    enum class Kind : std::uint8_t {
      Unset,
      Plain,     // a number, or a pointer from nobody knows where
      Argument,  // of the kernel: a number until a cvta shows it to be a pointer
      Pointer,
      Mixed,  // made from pointers in some other way, so anything added to it is suspect too
    };

    Kind kind = Kind::Unset;
    Source source{};

    bool operator==(const Value&) const = default;
    [[nodiscard]] bool isNumber() const { return kind == Kind::Plain || kind == Kind::Argument; }
  };

  void propagate();
  static Value join(const Value& a, const Value& b);
  static Value sum(const Value& a, const Value& b);
  [[nodiscard]] const Declaration* variable(std::string_view name, const Statement& user) const;
  [[nodiscard]] Value valueOf(const Operand& operand, const Statement& user) const;
  [[nodiscard]] Value resultOf(const Statement& statement) const;
  [[nodiscard]] Value loaded(const Statement& load) const;
  [[nodiscard]] Value scrambled(const Statement& statement, std::size_t first,
                                std::size_t end) const;

  const Module& module_;
  const Function& function_;
  ByName<Value> registers_;
  ByName<unsigned> assignments_;
  ByName<std::vector<std::size_t>> mentions_;  // the statement of each
};

}  // namespace warploom::toolchain::ptx
