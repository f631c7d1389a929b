#include "tests/rtl/sv/cases.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tlm/isa/table.hpp"

namespace warploom::rtl {
namespace {

using isa::LaneInput;
using isa::Modifiers;
using isa::Opcode;
using enum isa::Opcode;

constexpr std::array kArithmetic{Fadd, Fmul, Fmad, Ffma};
constexpr std::uint32_t kSign = 0x8000'0000;
constexpr unsigned kCasesPerInstruction = 125;

float valueOf(std::uint64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}
std::uint32_t bitsOf(double value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}
std::uint32_t productOf(const LaneInput& input) {
  return bitsOf(valueOf(input[0]) * valueOf(input[1]));
}

}  // namespace

std::vector<Opcode> coveredOpcodes() {
  return {Mov, Sel, Iadd, Iaddc, Imad16, Imad24, Imad, Imin, Imax, Isad, And,  Or,
          Xor, Shl, Shr,  Isetp, Plop,   Fadd,   Fmul, Fmad, Ffma, Fmin, Fmax, Fsetp};
}

std::vector<Modifiers> formsOf(Opcode opcode) {
  using namespace isa::modifier;
  std::vector<Modifiers> forms(1);
  const auto vary = [&]<class Value>(std::uint32_t flag, Value Modifiers::* member, int values) {
    if ((isa::info(opcode).modifiers & flag) == 0) return;
    for (Modifiers form : std::vector(forms)) {
      for (int value = 1; value < values; ++value) {
        form.*member = static_cast<Value>(value);
        forms.push_back(form);
      }
    }
  };
  vary(kType, &Modifiers::type, 2);
  vary(kRounding, &Modifiers::rounding, 4);
  vary(kCompare, &Modifiers::compare, opcode == Isetp ? 6 : 14);
  vary(kLogic, &Modifiers::logic, 3);
  vary(kFlush, &Modifiers::flush, 2);
  vary(kSaturate, &Modifiers::saturate, 2);
  vary(kHigh, &Modifiers::high, 2);
  vary(kHighA, &Modifiers::highA, 2);
  vary(kHighB, &Modifiers::highB, 2);
  return forms;
}

Workload specialValues(Opcode opcode) {
  const auto& sources = isa::info(opcode).src;
  const auto edges = isa::edgesOf(sources[0] == isa::Slot::Float ? isa::Type::F32 : isa::Type::U32);
  // Two values of c are enough for a predicate, or for an integer that is only added.
  const auto thirds =
      sources[2] == isa::Slot::Float ? edges : std::vector<std::uint64_t>{0, 0xffff'ffff};
  isa::LaneInputs inputs;
  for (const std::uint64_t a : edges) {
    for (const std::uint64_t b : edges) {
      for (const std::uint64_t c : thirds) inputs.push_back({a, b, c});
    }
  }
  // The float edges have both signs already.
  const auto signs = sources[0] == isa::Slot::Negatable ? std::vector{0, 1, 4, 5} : std::vector{0};
  Workload workload;
  for (const Modifiers& form : formsOf(opcode)) {
    for (const int sign : signs) {
      workload.push_back({isa::makeInstruction(opcode, form, sign), inputs});
    }
  }
  return workload;
}

Workload CaseGenerator::aimed(Aim aim, unsigned count) {
  Workload workload;
  for (const Opcode opcode : kArithmetic) {
    for (const Modifiers& form : formsOf(opcode)) {
      Cases& cases = workload.emplace_back(Cases{isa::makeInstruction(opcode, form), {}});
      while (cases.inputs.size() < count) cases.inputs.push_back(arithmetic(opcode, aim));
    }
  }
  return workload;
}

Workload CaseGenerator::mixed(unsigned count) {
  const std::vector<Opcode> opcodes = coveredOpcodes();
  Workload workload;
  while (count > 0) {
    const Opcode opcode = between(0, 1) == 0 ? pick(kArithmetic) : pick(opcodes);
    Modifiers form = pick(formsOf(opcode));
    form.saturate = form.saturate && between(0, 3) == 0;  // It hides most results.
    const int signs = between(0, 1) * between(0, 63);
    Cases& cases = workload.emplace_back(Cases{isa::makeInstruction(opcode, form, signs), {}});
    const bool floats = isa::info(opcode).src[0] == isa::Slot::Float;
    for (; count > 0 && cases.inputs.size() < kCasesPerInstruction; --count) {
      const auto aim = static_cast<Aim>(between(0, static_cast<int>(Aim::Count) - 1));
      LaneInput input = floats ? arithmetic(opcode, aim) : words();
      if (floats && between(0, 7) == 0) input[between(0, 2)] = pick(floatEdges_);
      cases.inputs.push_back(input);
    }
  }
  return workload;
}

int CaseGenerator::between(int least, int most) {
  return least + static_cast<int>(random_() % (most - least + 1));
}

// Runs of zeros and ones make long carries, and leave single bits for the sticky bit to find.
std::uint32_t CaseGenerator::pattern() {
  auto bits = static_cast<std::uint32_t>(random_());
  switch (between(0, 4)) {
    case 0: bits <<= between(0, 31); break;
    case 1: bits >>= between(0, 31); break;
    case 2: bits = 1U << between(0, 31); break;
    default: break;
  }
  return between(0, 2) == 0 ? ~bits : bits;
}

// Of either sign, and about 2^exponent if a finite float can be.
std::uint32_t CaseGenerator::floatAt(int exponent) {
  const double significand = 1 + std::ldexp(pattern() % (1U << 23), -23);
  return bitsOf(std::ldexp(significand, std::min(exponent, 127))) | kSign * between(0, 1);
}

std::uint32_t CaseGenerator::near(std::uint32_t bits) {
  return between(0, 3) == 0 ? bits ^ pattern() >> between(9, 31) : bits + between(-2, 2);
}

LaneInput CaseGenerator::productAt(int exponent, int addendExponent) {
  const int first = between(std::max(-149, exponent - 127), std::min(127, exponent + 149));
  return {floatAt(first), floatAt(exponent - first), floatAt(addendExponent)};
}

// The exact result is half way between two floats, or just beside that.
LaneInput CaseGenerator::tie() {
  const int exponent = between(-130, 127);
  if (between(0, 1) == 0) {  // The product is about half of c's last place.
    const int first = between(-20, 20);
    const std::uint32_t a = bitsOf(std::ldexp(1, first)) + between(-1, 1) * between(0, 1);
    const std::uint32_t b = bitsOf(std::ldexp(1, std::max(exponent, -126) - 24 - first));
    return {a, b + between(0, 1) * between(0, 1), floatAt(exponent)};
  }
  // The product of two odd 13-bit numbers has 25 bits, and c is zero or far smaller.
  const auto odd = [&](int scale) {
    return bitsOf(std::ldexp(between(4096, 5790) | 1, scale - 12));
  };
  return {odd(exponent / 2) | kSign * between(0, 1), odd(exponent - exponent / 2),
          between(0, 1) == 0 ? 0 : floatAt(exponent - between(25, 90))};
}

LaneInput CaseGenerator::multiplyAdd(Aim aim) {
  const int exponent = between(-150, 128);
  switch (aim) {
    case Aim::Overlap: return productAt(exponent, exponent + between(-52, 28));
    case Aim::Ties: return tie();
    case Aim::Overflow: return productAt(between(125, 129), 127 - between(0, 1) * between(0, 30));
    case Aim::Underflow: return productAt(between(-156, -124), between(-156, -124));
    case Aim::Cancellation: {
      const LaneInput input = productAt(exponent, 0);
      return {input[0], input[1], near(productOf(input) ^ kSign)};
    }
    default: return {random_() >> 32, random_() >> 32, random_() >> 32};
  }
}

LaneInput CaseGenerator::arithmetic(Opcode opcode, Aim aim) {
  const LaneInput input = multiplyAdd(aim);
  if (opcode == Fmul || opcode == Fmad || opcode == Ffma || aim == Aim::Anywhere) return input;
  // Sums and comparisons want their two sources related as the product and c are.
  return {productOf(input), input[2], random_() >> 32};
}

LaneInput CaseGenerator::words() {
  const std::uint32_t a = pattern();
  const std::array<std::uint32_t, 4> seconds{pattern(), pattern(), near(a), pattern() % 40};
  return {a, pick(seconds), pattern()};
}

}  // namespace warploom::rtl
