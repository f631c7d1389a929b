#include "tests/support/lane_bench.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tlm/isa/disassembler.hpp"
#include "tlm/isa/lanes/lanes.hpp"
#include "tlm/isa/number_types.hpp"
#include "tlm/isa/table.hpp"

namespace warploom::isa {
namespace {

using Values = std::vector<std::uint64_t>;

int fractionBitsOf(Type type) {
  return type == Type::F16 ? 10 : type == Type::F32 ? 23 : 52;
}

Values floatEdges(Type type) {
  const std::uint64_t sign = std::uint64_t{1} << (bitsOf(type) - 1);
  const std::uint64_t unit = std::uint64_t{1} << fractionBitsOf(type);  // of the exponent
  const std::uint64_t infinity = sign - unit;
  const std::uint64_t one = sign / 2 - unit;
  Values edges;
  for (const std::uint64_t size :
       Values{0, 1, unit - 1, unit, unit + 1, one - unit, one - 1, one, one + 1, one + unit / 2,
              one + unit + unit / 4, infinity - 1, infinity, infinity + 1, sign - 1}) {
    edges.insert(edges.end(), {size, size | sign});
  }
  return edges;
}

Values integerEdges() {
  Values edges{0, 1, 2, 31, 32, 33};
  for (const int bit : {7, 8, 15, 16, 23, 24, 31, 32, 63}) {
    const std::uint64_t power = std::uint64_t{1} << bit;
    edges.insert(edges.end(), {power - 1, power, ~power});
  }
  edges.push_back(~std::uint64_t{0});
  return edges;
}

// Short fractions make ties and cancellation likely; `spread` limits the exponent about zero.
std::uint64_t randomFloat(std::mt19937_64& random, Type type, unsigned spread) {
  const int fractionBits = fractionBitsOf(type);
  const unsigned exponents = 1U << (bitsOf(type) - 1 - fractionBits);
  const std::uint64_t exponent = (exponents / 2 + random() % (2 * spread) - spread) % exponents;
  std::uint64_t fraction = random() << (random() % 2 * (random() % 64));
  if (random() % 8 == 0) fraction = ~fraction;
  return (random() % 2 * exponents + exponent) << fractionBits | fraction >> (64 - fractionBits);
}

// Rows for three sources and a result, each wide enough for 64-bit values.
class Warp {
 public:
  Warp(const Instruction& instruction, unsigned lanes, unsigned resultRow)
      : instruction_(instruction) {
    operands_ = {.source = {rows_[0].data(), rows_[1].data(), rows_[2].data()},
                 .result = rows_[resultRow].data(),
                 .lanes = lanes};
    for (auto& row : rows_) row.fill(0xdead'beef);
  }

  void set(unsigned lane, const LaneInput& input) {
    operands_.mask |= LaneMask{1} << lane;
    for (unsigned position = 0; position < 3; ++position) {
      rows_[position][lane] = input[position];
      rows_[position][operands_.lanes + lane] = input[position] >> 32;
      operands_.predicate[position] |= (input[position] & 1) << lane;
    }
  }

  void run(LaneFunction function, std::vector<LaneOutput>& outputs) {
    const Row before = resultRow();
    function(instruction_, operands_);
    Row after = resultRow();
    const auto& slots = info(instruction_.opcode).dst;
    const unsigned width = slots[0] == Slot::Predicate ? 0 : destinationWidth(instruction_, 0);
    const bool setsPredicate = slots[0] == Slot::Predicate || slots[1] == Slot::Predicate;
    for (unsigned lane = 0; lane < operands_.lanes; ++lane) {
      if ((operands_.mask >> lane & 1) == 0) continue;
      LaneOutput output{.predicate = setsPredicate && (operands_.predicateResult >> lane & 1) != 0};
      for (unsigned word = 0; word < width; ++word) {
        const unsigned at = word * operands_.lanes + lane;
        output.value |= std::uint64_t{std::exchange(after[at], before[at])} << 32 * word;
      }
      outputs.push_back(output);
    }
    ASSERT_TRUE(after == before) << disassemble(instruction_) << " wrote outside its mask";
  }

 private:
  using Row = std::array<std::uint32_t, 2 * kMaxLanes>;

  [[nodiscard]] Row resultRow() const {
    Row row;
    std::copy_n(operands_.result, row.size(), row.begin());
    return row;
  }

  const Instruction& instruction_;
  std::array<Row, 4> rows_;
  LaneOperands operands_;
};

std::vector<LaneOutput> runOnPath(const Instruction& instruction, const LaneInputs& inputs,
                                  HostVectors vectors) {
  const LaneFunction function = laneFunction(instruction, vectors);
  std::mt19937_64 random(static_cast<unsigned>(vectors));
  std::vector<LaneOutput> outputs;
  for (std::size_t next = 0; next < inputs.size();) {
    const unsigned lanes = 16U << random() % 3;
    const LaneMask mask = random() % 2 == 0 ? ~LaneMask{0} : random();
    Warp warp(instruction, lanes, random() % 4);
    for (unsigned lane = 0; lane < lanes && next < inputs.size(); ++lane) {
      if ((mask >> lane & 1) != 0) warp.set(lane, inputs[next++]);
    }
    warp.run(function, outputs);
  }
  return outputs;
}

}  // namespace

Instruction makeInstruction(Opcode opcode, const Modifiers& modifiers, unsigned signs) {
  const auto operandFor = [](Slot slot, unsigned index) {
    return slot == Slot::None ? Operand{} : slot == Slot::Predicate ? predicate(0) : reg(index);
  };
  const OpcodeInfo& row = info(opcode);
  Instruction instruction{.opcode = opcode, .modifiers = modifiers};
  instruction.dst = {operandFor(row.dst[0], 0), operandFor(row.dst[1], 0)};
  for (unsigned position = 0; position < 3; ++position, signs >>= 2) {
    const Slot slot = row.src[position];
    Operand& source = instruction.src[position] = operandFor(slot, 2 + 2 * position);
    source.negate = (signs & 1) != 0 && takesNegate(slot) && slot != Slot::Predicate;
    source.absolute = (signs & 2) != 0 && takesAbsolute(slot);
  }
  EXPECT_EQ(whyIllegal(instruction), std::nullopt);
  return instruction;
}

Values edgesOf(Type type) {
  return isFloatingPoint(type) ? floatEdges(type) : integerEdges();
}

LaneInputs inputsOf(Type type, unsigned randomCount) {
  std::mt19937_64 random(7);
  const Values edges = edgesOf(type);
  LaneInputs inputs;
  for (const std::uint64_t b : edges) {
    for (const std::uint64_t a : edges) inputs.push_back({a, b, edges[random() % edges.size()]});
  }
  for (unsigned count = 0; count < randomCount; ++count) {
    const unsigned spread = std::array{2U, 14U, 70U, 1024U}[count / 128 % 4];
    LaneInput& input = inputs.emplace_back();
    for (std::uint64_t& value : input) {
      const std::uint64_t integer = static_cast<std::int64_t>(random()) >> random() % 64;
      value = isFloatingPoint(type) ? randomFloat(random, type, spread) : integer;
    }
    if (count % 16 == 0) input[2] = edges[random() % edges.size()];
  }
  return inputs;
}

std::vector<LaneOutput> runLanes(const Instruction& instruction, const LaneInputs& inputs) {
  auto outputs = runOnPath(instruction, inputs, HostVectors::Baseline);
  for (const HostVectors vectors : availableHostVectors().subspan(1)) {
    EXPECT_TRUE(runOnPath(instruction, inputs, vectors) == outputs)
        << disassemble(instruction) << " differs on path " << static_cast<int>(vectors);
  }
  return outputs;
}

void expectLanes(const Instruction& instruction, const LaneInputs& inputs,
                 const std::function<LaneOutput(const LaneInput&)>& reference) {
  const auto outputs = runLanes(instruction, inputs);
  ASSERT_EQ(outputs.size(), inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const LaneOutput expected = reference(inputs[i]);
    if (outputs[i] == expected) continue;
    FAIL() << disassemble(instruction) << std::hex << " of " << inputs[i][0] << ' ' << inputs[i][1]
           << ' ' << inputs[i][2] << " gave " << outputs[i].value << ' ' << outputs[i].predicate
           << ", not " << expected.value << ' ' << expected.predicate;
  }
}

}  // namespace warploom::isa
