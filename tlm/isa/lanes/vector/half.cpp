// Half-precision arithmetic, by way of floats. They have more than twice the precision, so a sum
// that is rounded to a float and then narrowed is as if rounded once, and a product is exact.
#include "tlm/isa/lanes/vector/functions.hpp"
#include "tlm/isa/lanes/vector/half_format.hpp"
#include "tlm/isa/number_types.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {
namespace {

struct Halves {
  Floats low;
  Floats high;
};

class HalfPairFormat {
 public:
  WARPLOOM_INLINE HalfPairFormat(const Instruction& instruction, const Rows& rows) : rows_(rows) {
    for (unsigned position = 0; position < flip_.size(); ++position)
      flip_[position] = instruction.src[position].negate ? kHalfSigns : 0;
  }

  [[nodiscard]] WARPLOOM_INLINE Halves read(unsigned position, unsigned lane) const {
    const Words bits = rows_.read(position, lane) ^ flip_[position];
    return {widenHalf(bits), widenHalf(bits >> 16)};
  }

  WARPLOOM_INLINE static Words pack(Halves x) {
    return narrowToHalf(x.low) | narrowToHalf(x.high) << 16;
  }

 private:
  const Rows& rows_;
  std::array<std::uint32_t, 3> flip_{};
};

WARPLOOM_INLINE Halves add(Halves a, Halves b) {
  return {a.low + b.low, a.high + b.high};
}

WARPLOOM_INLINE Halves multiply(Halves a, Halves b) {
  return {a.low * b.low, a.high * b.high};
}

// A product is too long for a sum's two roundings to be harmless, so an inexact sum gets an odd
// last bit. The error term is Knuth's two-sum.
WARPLOOM_INLINE Floats sumToOdd(Floats a, Floats b) {
  const Floats sum = a + b;
  const Floats fromB = sum - a;
  const Floats error = (a - (sum - fromB)) + (b - fromB);
  const Words overshot = (as<Words>(sum) ^ as<Words>(error)) >> 31;
  return magnitude(error) > 0 ? as<Floats>((as<Words>(sum) - overshot) | 1) : sum;
}

WARPLOOM_INLINE Halves multiplyAdd(Halves a, Halves b, Halves c) {
  return {sumToOdd(a.low * b.low, c.low), sumToOdd(a.high * b.high, c.high)};
}

}  // namespace

LaneFunction halfFunction(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Opcode::Hadd: return mapLanes<HalfPairFormat, add>;
    case Opcode::Hmul: return mapLanes<HalfPairFormat, multiply>;
    case Opcode::Hfma: return mapLanes<HalfPairFormat, multiplyAdd>;
    default: return nullptr;
  }
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
