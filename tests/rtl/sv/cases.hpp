// The instructions and operands that the RTL is tried on.
#pragma once

#include <random>
#include <vector>

#include "tests/support/lane_bench.hpp"

namespace warploom::rtl {

struct Cases {
  isa::Instruction instruction;
  isa::LaneInputs inputs;
};
using Workload = std::vector<Cases>;

// Every opcode that the RTL is meant to cover.
std::vector<isa::Opcode> coveredOpcodes();

// Every legal combination of the opcode's modifiers.
std::vector<isa::Modifiers> formsOf(isa::Opcode opcode);

// In every form, every pair of edge values; for fmad and ffma, every triple.
Workload specialValues(isa::Opcode opcode);

// Where float operands are aimed.
enum class Aim : std::uint8_t { Anywhere, Overlap, Cancellation, Ties, Overflow, Underflow, Count };

class CaseGenerator {
 public:
  explicit CaseGenerator(std::uint64_t seed) : random_(seed) {}

  // `count` cases for each form of fadd, fmul, fmad and ffma.
  Workload aimed(Aim aim, unsigned count);

  // `count` cases of random opcodes, forms, signs and aims. Over half are float arithmetic.
  Workload mixed(unsigned count);

 private:
  int between(int least, int most);
  template <class Values>
  auto pick(const Values& values) {
    return values[random_() % values.size()];
  }

  std::uint32_t pattern();
  std::uint32_t floatAt(int exponent);
  std::uint32_t near(std::uint32_t bits);
  isa::LaneInput productAt(int exponent, int addendExponent);
  isa::LaneInput tie();
  isa::LaneInput multiplyAdd(Aim aim);
  isa::LaneInput arithmetic(isa::Opcode opcode, Aim aim);
  isa::LaneInput words();

  std::mt19937_64 random_;
  std::vector<std::uint64_t> floatEdges_ = isa::edgesOf(isa::Type::F32);
};

}  // namespace warploom::rtl
