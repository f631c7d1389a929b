#include "tlm/isa/matrix/product.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tlm/isa/lanes/nan.hpp"

namespace warploom::isa {
namespace {

template <unsigned Count>
struct alignas(64) Registers : std::array<std::uint32_t, Count * kMatrixLanes> {};

// A conversion or a fused multiply-add, as the SM's other units do it.
class LaneOperation {
 public:
  LaneOperation(Opcode opcode, const Modifiers& modifiers)
      : instruction_{.opcode = opcode, .modifiers = modifiers},
        function_(laneFunction(instruction_)) {}

  void operator()(std::uint32_t* result, const std::array<const std::uint32_t*, 3>& sources) const {
    LaneOperands operands{.source = sources,
                          .result = result,
                          .mask = firstLanes(kMatrixLanes),
                          .lanes = kMatrixLanes};
    function_(instruction_, operands);
  }

 private:
  Instruction instruction_;
  LaneFunction function_;
};

// The lane of an 8 by 8 product that has word `word` of a's row, or of b's column, for one of the
// two sums of `lane`.
constexpr unsigned laneOfA(unsigned lane, unsigned word) {
  return lane / 4 * 4 + word;
}
constexpr unsigned laneOfB(unsigned lane, unsigned sum, unsigned word) {
  return (lane % 4 * 2 + sum) * 4 + word;
}

void multiplyDoubles(const Modifiers& product, const std::uint32_t* a, const std::uint32_t* b,
                     Registers<4>& sums) {
  const LaneOperation fma(Opcode::Dfma, {.rounding = product.rounding});
  for (unsigned sum = 0; sum < 2; ++sum) {
    std::uint32_t* pair = sums.data() + 2 * sum * kMatrixLanes;
    for (unsigned k = 0; k < 4; ++k) {
      Registers<2> left;
      Registers<2> right;
      for (const unsigned first : {0U, kMatrixLanes}) {
        for (unsigned lane = 0; lane < kMatrixLanes; ++lane) {
          left[first + lane] = a[first + laneOfA(lane, k)];
          right[first + lane] = b[first + laneOfB(lane, sum, k)];
        }
      }
      fma(pair, {left.data(), right.data(), pair});
    }
  }
}

void multiplyBits(const Modifiers& product, const std::uint32_t* a, const std::uint32_t* b,
                  Registers<4>& sums) {
  const unsigned rowBlocks = rowBlocksOf(product.tile);
  for (unsigned index = 0; index < 2 * rowBlocks * kMatrixLanes; ++index) {
    const unsigned lane = index % kMatrixLanes;
    const unsigned sum = index / kMatrixLanes;
    for (unsigned step = 0; step < stepsOf(product.tile); ++step) {
      for (unsigned word = 0; word < 4; ++word) {
        const auto left = a[(step * rowBlocks + sum / 2) * kMatrixLanes + laneOfA(lane, word)];
        const auto right = b[step * kMatrixLanes + laneOfB(lane, sum % 2, word)];
        sums[index] += std::popcount(product.logic == Logic::Xor ? left ^ right : left & right);
      }
    }
  }
}

// Volta's shape. Lanes 4q to 4q + 3 and those 16 above them have a product of their own.
class QuadPairFactor {
 public:
  QuadPairFactor(const std::uint32_t* halves, bool isTransposed) : isTransposed_(isTransposed) {
    widenHalves(halves, 2, values_.data());
  }

  // `line` is a row of a, or a column of b.
  [[nodiscard]] float at(unsigned quadPair, unsigned line, unsigned k) const {
    const unsigned lane = line / 4 * 16 + quadPair * 4 + (isTransposed_ ? k : line % 4);
    return std::bit_cast<float>(values_[(isTransposed_ ? line % 4 : k) * kMatrixLanes + lane]);
  }

 private:
  Registers<4> values_;
  bool isTransposed_;
};

void multiplyInQuadPairs(const Modifiers& product, const std::uint32_t* a, const std::uint32_t* b,
                         Registers<4>& sums) {
  const QuadPairFactor left(a, product.transposeA);
  const QuadPairFactor right(b, product.transposeB);
  const bool hasHalves = product.type == Type::F16;
  Registers<8> widened;
  if (hasHalves) widenHalves(sums.data(), 4, widened.data());
  std::uint32_t* floats = hasHalves ? widened.data() : sums.data();
  for (unsigned index = 0; index < (hasHalves ? 8U : 4U); ++index) {
    for (unsigned lane = 0; lane < kMatrixLanes; ++lane) {
      const unsigned row = lane / 16 * 4 + (hasHalves ? lane % 4 : (index & 2) + (lane & 1));
      const unsigned column = hasHalves ? index : (product.high ? 4 : 0) + (lane & 2) + (index & 1);
      std::uint32_t& word = floats[index * kMatrixLanes + lane];
      auto sum = std::bit_cast<float>(word);
      for (unsigned k = 0; k < 4; ++k)
        sum += left.at(lane / 4 % 4, row, k) * right.at(lane / 4 % 4, column, k);
      word = std::isnan(sum) ? kFloatNan : std::bit_cast<std::uint32_t>(sum);
    }
  }
  if (hasHalves) narrowToHalves(floats, 4, sums.data());
}

}  // namespace

void multiply(const Modifiers& product, const std::uint32_t* a, const std::uint32_t* b,
              const std::uint32_t* c, std::uint32_t* d) {
  const Element element = product.elementA;
  if (element != Element::F64 && element != Element::B1 && product.tile != Tile::QuadPairs) {
    WideFactor factor;
    factor.assign(product, a, false);
    return factor.multiply(product, b, c, d);
  }
  const unsigned words =
      kMatrixLanes * registersOfFragment(Slot::Sums, {.opcode = Opcode::Mma, .modifiers = product});
  Registers<4> sums;
  std::copy_n(c, words, sums.begin());
  (element == Element::F64  ? multiplyDoubles
   : element == Element::B1 ? multiplyBits
                            : multiplyInQuadPairs)(product, a, b, sums);
  std::copy_n(sums.begin(), words, d);
}

void widenHalves(const std::uint32_t* halves, unsigned count, std::uint32_t* floats) {
  static const LaneOperation kWiden(Opcode::Cvt, {.type = Type::F32, .sourceType = Type::F16});
  for (; count > 0; --count, halves += kMatrixLanes) {
    for (const unsigned shift : {0, 16}) {
      Registers<1> half;
      for (unsigned lane = 0; lane < kMatrixLanes; ++lane)
        half[lane] = halves[lane] >> shift & 0xffff;
      kWiden(floats, {half.data()});
      floats += kMatrixLanes;
    }
  }
}

void narrowToHalves(const std::uint32_t* floats, unsigned count, std::uint32_t* halves) {
  static const LaneOperation kNarrow(Opcode::Cvt, {.type = Type::F16, .sourceType = Type::F32});
  for (; count > 0; --count, floats += 2 * kMatrixLanes, halves += kMatrixLanes) {
    Registers<2> both{};
    kNarrow(both.data(), {floats});
    kNarrow(both.data() + kMatrixLanes, {floats + kMatrixLanes});
    for (unsigned lane = 0; lane < kMatrixLanes; ++lane)
      halves[lane] = (both[lane] & 0xffff) | both[kMatrixLanes + lane] << 16;
  }
}

}  // namespace warploom::isa
