// Random CUDA expressions that have no side effect and one defined value, on host and device alike.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/dice.hpp"

namespace warploom::test {

enum class Scalar : std::uint8_t { Bool, U8, I8, U16, I16, U32, I32, U64, I64, F32, F64 };

// A bit for each Scalar.
using Scalars = unsigned;
constexpr Scalars setOf(auto... types) {
  return ((1U << static_cast<unsigned>(types)) | ...);
}
inline constexpr Scalars kSigned = setOf(Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64);
inline constexpr Scalars kUnsigned = setOf(Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64);
inline constexpr Scalars kIntegers = kSigned | kUnsigned;
inline constexpr Scalars kReals = setOf(Scalar::F32, Scalar::F64);
inline constexpr Scalars kNumbers = kIntegers | kReals;
inline constexpr Scalars kScalars = kNumbers | setOf(Scalar::Bool);

std::string nameOf(Scalar type);

// A variable, a member or an element.
struct Place {
  Scalar type = Scalar::U32;
  std::string pattern;
  bool writable = true;
  unsigned weight = 4;
};

class Expressions {
 public:
  // Each kernel favours some types, so that values of one type meet often.
  explicit Expressions(Dice& dice);

  Scalar type(Scalars among = kScalars);
  std::string of(Scalar type) { return of(type, kDepth); }
  // There must be one.
  Place writablePlace(Scalars among = kScalars);

  // Replaces each $word of the pattern, from left to right:
  //   $x, $y       an expression of `type`, or of `other`
  //   $u32, $bool  and so on: an expression of that type
  //   $index       a short expression of type u32
  //   $k           a literal of `type`; $l one of `other`
  //   $T, $U       the name of `type`, and of the unsigned type in which its arithmetic can wrap
  //   $top, $bit   the number of its top bit, and of any of its bits
  std::string expand(std::string_view pattern, Scalar type = Scalar::U32) {
    return expand(pattern, type, type, kDepth);
  }

  std::vector<Place> places;  // those in scope

 private:
  static constexpr unsigned kDepth = 2;

  std::string of(Scalar type, unsigned depth);
  std::string leaf(Scalar type, unsigned depth);
  std::string literal(Scalar type);
  std::string expand(std::string_view pattern, Scalar type, Scalar other, unsigned depth);
  std::string meaningOf(std::string_view word, Scalar type, Scalar other, unsigned depth);

  Dice& dice_;
  std::vector<unsigned> typeWeights_;
};

}  // namespace warploom::test
