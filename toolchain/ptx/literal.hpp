// Numbers and constant expressions.
#pragma once

#include <cstdint>

#include "toolchain/ptx/lexer.hpp"
#include "toolchain/ptx/types.hpp"

namespace warploom::toolchain::ptx {

struct Literal {
  Type type = kB64;  // a 64-bit integer, f32 (only when written 0f...) or f64
  std::uint64_t bits = 0;
};

// A number, or C's integer operators on numbers.
Literal parseLiteral(Lexer& lexer);
std::uint64_t parseInteger(Lexer& lexer);

// One number, without looking for operators after it.
std::uint64_t parseCount(Lexer& lexer);

// The literal as a value of `type`.
std::uint64_t bitsAs(const Literal& literal, Type type, unsigned line);

}  // namespace warploom::toolchain::ptx
