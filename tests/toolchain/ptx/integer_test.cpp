#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "tests/toolchain/ptx/harness.hpp"

namespace warploom::test {
namespace {

using Big = __int128;
using std::uint64_t;

Big valueOf(uint64_t raw, unsigned bits, bool isSigned) {
  const Big value = raw & ((Big{1} << bits) - 1);
  return isSigned && (value >> (bits - 1)) != 0 ? value - (Big{1} << bits) : value;
}

Big clampTo(Big value, unsigned bits, bool isSigned) {
  const Big lowest = isSigned ? -(Big{1} << (bits - 1)) : 0;
  return std::clamp(value, lowest, lowest + (Big{1} << bits) - 1);
}

Big product(Big a, Big b) {
  return static_cast<Big>(static_cast<unsigned __int128>(a) * static_cast<unsigned __int128>(b));
}

struct IntegerType {
  unsigned bits;
  bool isSigned;

  [[nodiscard]] std::string name() const { return (isSigned ? "s" : "u") + std::to_string(bits); }
};

// In a body, '$' is the type and '#' its width.
class Integers : public testing::TestWithParam<IntegerType> {
 protected:
  void check(const std::string& body, const std::function<Big(Big, Big, Big)>& reference) {
    std::string text = withWidth(body, bits_);
    while (text.find('$') != std::string::npos) text.replace(text.find('$'), 1, GetParam().name());
    expectEqual(text, cases_, [&](const Inputs& in) {
      return static_cast<uint64_t>(reference(valueOf(in.a, bits_, signed_),
                                             valueOf(in.b, bits_, signed_),
                                             valueOf(in.c, bits_, signed_)));
    });
  }

  const unsigned bits_ = GetParam().bits;
  const bool signed_ = GetParam().isSigned;
  Cases cases_ = integerCases(bits_);
};

INSTANTIATE_TEST_SUITE_P(Ptx, Integers,
                         testing::Values(IntegerType{16, false}, IntegerType{16, true},
                                         IntegerType{32, false}, IntegerType{32, true},
                                         IntegerType{64, false}, IntegerType{64, true}),
                         [](const auto& instance) { return instance.param.name(); });

TEST_P(Integers, AddMultiplyAndOrder) {
  check("add.$ d#, a#, b#;", [](Big a, Big b, Big) { return a + b; });
  check("sub.$ d#, a#, b#;", [](Big a, Big b, Big) { return a - b; });
  check("add.$ d#, a#, -5;", [](Big a, Big, Big) { return a - 5; });
  check("mad.lo.$ d#, a#, b#, c#;",
        [](Big a, Big b, Big c) { return static_cast<std::uint64_t>(product(a, b)) + c; });
  check("mad.hi.$ d#, a#, b#, c#;",
        [&](Big a, Big b, Big c) { return (product(a, b) >> bits_) + c; });
  check("min.$ d#, a#, b#;", [](Big a, Big b, Big) { return std::min(a, b); });
  check("max.$ d#, a#, b#;", [](Big a, Big b, Big) { return std::max(a, b); });
  check("sad.$ d#, a#, b#, c#;", [](Big a, Big b, Big c) { return (a < b ? b - a : a - b) + c; });
  if (bits_ < 64) {
    check(withWidth("mul.wide.$ d#, ", 2 * bits_) + "a#, b#;",
          [](Big a, Big b, Big) { return a * b; });
  }
  if (signed_) {
    check("abs.$ d#, a#;", [](Big a, Big, Big) { return a < 0 ? -a : a; });
    check("neg.$ d#, a#;", [](Big a, Big, Big) { return -a; });
  }
}

TEST_P(Integers, Divide) {
  evaluate(withWidth("div.u# d#, a#, b#; rem.s# d#, d#, b#;", bits_), {{7, 0}, {0, 0}}, tesla());
  for (const std::uint64_t quotient : evaluate("div.u32 d32, a32, b32;", {{7, 0}, {0, 0}}, tesla()))
    EXPECT_EQ(quotient, 0xffff'ffff);
  // Remainders of 0 and of one less than the divisor test the last correction.
  for (const Inputs& in : integerCases(bits_)) {
    const auto b = static_cast<uint64_t>(valueOf(in.b, bits_, false));
    const auto a = static_cast<uint64_t>(valueOf(in.a, bits_, false));
    if (b != 0) cases_.push_back({a - a % b - in.c % 2, b});
  }
  std::erase_if(cases_, [&](const Inputs& in) { return valueOf(in.b, bits_, false) == 0; });
  check("div.$ d#, a#, b#;", [](Big a, Big b, Big) { return a / b; });
  check("rem.$ d#, a#, b#;", [](Big a, Big b, Big) { return a % b; });
  check("div.$ d#, a#, 7;", [](Big a, Big, Big) { return a / 7; });
}

TEST_P(Integers, Compare) {
  check("setp.eq.$ p, a#, b#;", [](Big a, Big b, Big) { return a == b; });
  check("setp.ne.$ p, a#, b#;", [](Big a, Big b, Big) { return a != b; });
  check("setp.lt.$ p, a#, b#;", [](Big a, Big b, Big) { return a < b; });
  check("setp.le.$ q|p, a#, b#;", [](Big a, Big b, Big) { return a > b; });
  check("set.gt.u32.$ d32, a#, b#;", [](Big a, Big b, Big) { return a > b ? -1 : 0; });
  check("set.ge.f32.$ d32, a#, b#;", [](Big a, Big b, Big) { return a >= b ? 0x3F80'0000 : 0; });
  check("setp.lt.$ q, a#, c#; setp.lt.and.$ q|p, a#, b#, !q;",
        [](Big a, Big b, Big c) { return a >= b && a >= c; });
  check("setp.lt.$ q, a#, c#; setp.gt.xor.$ p, a#, b#, q;",
        [](Big a, Big b, Big c) { return (a > b) != (a < c); });
  check("setp.gt.$ p, c#, 9; selp.$ d#, a#, b#, p;",
        [](Big a, Big b, Big c) { return c > 9 ? a : b; });
  if (!signed_) check("setp.hs.$ p, a#, b#;", [](Big a, Big b, Big) { return a >= b; });
}

TEST_P(Integers, Shift) {
  const auto left = [](Big a, Big count) { return count >= 64 ? 0 : product(a, Big{1} << count); };
  const auto right = [](Big a, Big count) { return a >> std::min<Big>(count, 64); };
  for (Inputs& in : cases_)
    in.b = static_cast<uint64_t>(valueOf(in.b, std::min(bits_ - 1, 32U), false));
  check("shl.b# d#, a#, b32;", [&](Big a, Big b, Big) { return left(a, b); });
  check("shr.$ d#, a#, b32;", [&](Big a, Big b, Big) { return right(a, b); });
  for (const unsigned count : {0, 1, 31, 32, 33, 64}) {
    const std::string operands = " d#, a#, " + std::to_string(count) + ';';
    check("shl.b#" + operands, [&](Big a, Big, Big) { return left(a, count); });
    check("shr.$" + operands, [&](Big a, Big, Big) { return right(a, count); });
  }
}

TEST_P(Integers, Convert) {
  for (const unsigned to : {8, 16, 32, 64}) {
    for (const bool toSigned : {false, true}) {
      const std::string types = IntegerType{to, toSigned}.name() + ".$ d64, a#;";
      check("cvt." + types, [&](Big a, Big, Big) { return valueOf(a, to, toSigned); });
      check("cvt.sat." + types, [&](Big a, Big, Big) { return clampTo(a, to, toSigned); });
    }
  }
  check("cvt.$.s8 d#, a16;", [](Big a, Big, Big) { return valueOf(a, 8, true); });
  check("cvt.$.u8 d#, a8;", [](Big a, Big, Big) { return valueOf(a, 8, false); });
}

TEST_P(Integers, Logic) {
  check("and.b# d#, a#, b#; xor.b# d#, d#, c#;", [](Big a, Big b, Big c) { return (a & b) ^ c; });
  check("not.b# d#, a#; or.b# d#, d#, b#;", [](Big a, Big b, Big) { return ~a | b; });
  check("cnot.b# d#, a#;", [](Big a, Big, Big) { return a == 0; });
}

class Words : public Integers {};

INSTANTIATE_TEST_SUITE_P(Ptx, Words,
                         testing::Values(IntegerType{32, false}, IntegerType{32, true},
                                         IntegerType{64, false}, IntegerType{64, true}),
                         [](const auto& instance) { return instance.param.name(); });

TEST_P(Words, CountBits) {
  const auto raw = [&](Big a) { return static_cast<uint64_t>(valueOf(a, bits_, false)); };
  const auto highest = [&](Big a) {
    return static_cast<int>(std::bit_width(raw(a < 0 ? ~a : a))) - 1;
  };
  check("popc.b# d32, a#;", [&](Big a, Big, Big) { return std::popcount(raw(a)); });
  check("clz.b# d32, a#;", [&](Big a, Big, Big) { return bits_ - std::bit_width(raw(a)); });
  check("bfind.$ d32, a#;", [&](Big a, Big, Big) { return highest(a); });
  check("bfind.shiftamt.$ d32, a#;",
        [&](Big a, Big, Big) { return highest(a) < 0 ? ~0U : bits_ - 1 - highest(a); });
  check("brev.b# d#, a#;", [&](Big a, Big, Big) {
    Big result = 0;
    for (unsigned bit = 0; bit < bits_; ++bit) result = 2 * result + ((a >> bit) & 1);
    return result;
  });
}

TEST_P(Words, Fields) {
  const auto extract = [&](Big a, unsigned position, unsigned length) {
    const Big fill =
        signed_ && length > 0 ? (a >> std::min(position + length - 1, bits_ - 1)) & 1 : 0;
    Big result = 0;
    for (unsigned bit = 0; bit < bits_; ++bit) {
      result |= (bit < length && position + bit < bits_ ? (a >> (position + bit)) & 1 : fill)
                << bit;
    }
    return result;
  };
  check("bfe.$ d#, a#, b32, c32;",
        [&](Big a, Big b, Big c) { return extract(a, b & 255, c & 255); });
  check("bfe.$ d#, a#, 27, 9;", [&](Big a, Big, Big) { return extract(a, 27, 9); });
  check("not.b# t#, a#; bfi.b# d#, t#, a#, b32, c32;", [&](Big a, Big b, Big c) {
    Big result = a;
    for (unsigned bit = 0; bit < (c & 255) && (b & 255) + bit < bits_; ++bit) {
      const Big place = Big{1} << ((b & 255) + bit);
      result = ((~a >> bit) & 1) != 0 ? result | place : result & ~place;
    }
    return result;
  });
}

TEST_P(Words, CarryChains) {
  const auto u = [&](Big x) { return valueOf(x, bits_, false); };
  check("add.cc.$ t#, a#, b#; addc.cc.$ t#, c#, 0; addc.$ d#, t#, t#;", [&](Big a, Big b, Big c) {
    const Big middle = u(c) + ((u(a) + u(b)) >> bits_);
    return 2 * middle + (middle >> bits_);
  });
  check("sub.cc.$ t#, a#, b#; subc.cc.$ t#, c#, 0; subc.$ d#, t#, 5;", [&](Big a, Big b, Big c) {
    const Big middle = u(c) - (u(a) < u(b) ? 1 : 0);
    return middle - 5 - (middle < 0 ? 1 : 0);
  });
  check("mad.lo.cc.$ t#, a#, b#, c#; madc.hi.$ d#, a#, b#, 0;", [&](Big a, Big b, Big c) {
    return (product(a, b) >> bits_) + ((u(product(a, b)) + u(c)) >> bits_);
  });
}

Big s32(uint64_t raw) {
  return valueOf(raw, 32, true);
}

TEST(Word, SaturatesAndMultiplies24Bits) {
  const Cases cases = integerCases(32);
  const auto product24 = [](const Inputs& in, bool isSigned) {
    return valueOf(in.a, 24, isSigned) * valueOf(in.b, 24, isSigned);
  };
  expectEqual("add.sat.s32 d32, a32, b32;", cases,
              [](const Inputs& in) { return clampTo(s32(in.a) + s32(in.b), 32, true); });
  expectEqual("sub.sat.s32 d32, a32, b32;", cases,
              [](const Inputs& in) { return clampTo(s32(in.a) - s32(in.b), 32, true); });
  expectEqual("mul24.lo.s32 d32, a32, b32;", cases,
              [&](const Inputs& in) { return product24(in, true); });
  expectEqual("mad24.hi.u32 d32, a32, b32, c32;", cases,
              [&](const Inputs& in) { return (product24(in, false) >> 16) + in.c; });
  expectEqual("slct.b64.s32 d64, a64, b64, c32;", cases,
              [](const Inputs& in) { return s32(in.c) >= 0 ? in.a : in.b; });
}

uint64_t joined(const Inputs& in) {
  return in.b << 32 | static_cast<std::uint32_t>(in.a);
}

TEST(Word, ShiftsThroughAFunnel) {
  const Cases cases = integerCases(32);
  const auto clamped = [](const Inputs& in) { return std::min<std::uint32_t>(in.c, 32); };
  expectEqual("shf.l.wrap.b32 d32, a32, b32, c32;", cases,
              [](const Inputs& in) { return joined(in) << in.c % 32 >> 32; });
  expectEqual("shf.r.wrap.b32 d32, a32, b32, c32;", cases,
              [](const Inputs& in) { return joined(in) >> in.c % 32; });
  expectEqual("shf.l.clamp.b32 d32, a32, b32, c32;", cases,
              [&](const Inputs& in) { return joined(in) << clamped(in) >> 32; });
  expectEqual("shf.r.clamp.b32 d32, a32, b32, c32;", cases,
              [&](const Inputs& in) { return joined(in) >> clamped(in); });
}

TEST(Word, PermutesBytes) {
  const auto check = [](const std::string& mode,
                        const std::function<uint64_t(uint64_t, uint64_t)>& nibbleFor) {
    expectEqual("prmt.b32" + mode + " d32, a32, b32, c32;", integerCases(32),
                [&](const Inputs& in) {
                  uint64_t result = 0;
                  for (unsigned index = 0; index < 4; ++index) {
                    const uint64_t nibble = nibbleFor(mode.empty() ? in.c : in.c % 4, index);
                    const uint64_t byte = (joined(in) >> 8 * (nibble % 8)) & 255;
                    result |= (nibble < 8 ? byte : byte / 128 * 255) << 8 * index;
                  }
                  return result;
                });
  };
  check("", [](uint64_t c, uint64_t index) { return (c >> 4 * index) & 15; });
  check(".f4e", [](uint64_t c, uint64_t index) { return c + index; });
  check(".b4e", [](uint64_t c, uint64_t index) { return (c - index) % 8; });
  check(".rc8", [](uint64_t c, uint64_t) { return c; });
  check(".ecl", [](uint64_t c, uint64_t index) { return std::max(c, index); });
  check(".ecr", [](uint64_t c, uint64_t index) { return std::min(c, index); });
  check(".rc16", [](uint64_t c, uint64_t index) { return c % 2 * 2 + index % 2; });
}

TEST(Word, PermutesBytesByAConstant) {
  for (unsigned selector = 0; selector < 0x8000; selector += 151) {
    uint64_t expected = 0;
    for (unsigned index = 0; index < 4; ++index) {
      const unsigned nibble = (selector >> 4 * index) % 16;
      expected |= uint64_t{nibble < 8 ? 0xA0 + nibble : 0xFF} << 8 * index;
    }
    const std::string body = withWidth("prmt.b32 d32, a32, b32, #;", selector);
    EXPECT_EQ(evaluate(body, {{0xA3A2'A1A0, 0xA7A6'A5A4}}, tesla())[0], expected) << body;
  }
}

TEST(Word, LooksUpEveryTruthTable) {
  for (unsigned table = 0; table < 256; ++table) {
    const std::string body = withWidth("lop3.b32 d32, a32, b32, c32, #;", table);
    EXPECT_EQ(evaluate(body, {{0xF0F0'F0F0, 0xCCCC'CCCC, 0xAAAA'AAAA}}, tesla())[0],
              table * 0x0101'0101U);
  }
}

TEST(Word, LooksUpIntoAPredicate) {
  expectEqual("setp.lt.u32 q, a32, b32; lop3.and.b32 _|p, a32, b32, c32, 0x80, q;",
              integerCases(32), [](const Inputs& in) {
                return s32(in.a & in.b & in.c) != 0 &&
                       valueOf(in.a, 32, false) < valueOf(in.b, 32, false);
              });
}

TEST(Word, MasksAndExtendsFields) {
  for (const std::string mode : {"wrap", "clamp"}) {
    const auto count = [&](std::uint32_t x) { return mode == "wrap" ? x % 32 : std::min(x, 32U); };
    expectEqual("bmsk." + mode + ".b32 d32, a32, b32;", integerCases(32),
                [&](const Inputs& in) { return ((Big{1} << count(in.b)) - 1) << count(in.a); });
    for (const bool isSigned : {false, true}) {
      expectEqual("szext." + mode + (isSigned ? ".s32" : ".u32") + " d32, a32, b32;",
                  integerCases(32), [&](const Inputs& in) {
                    return count(in.b) == 0 ? 0 : valueOf(in.a, count(in.b), isSigned);
                  });
    }
  }
}

TEST(Word, FindsTheNthSetBit) {
  Cases cases = integerCases(32);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    cases[i].b %= 32;
    if (i % 8 != 0) cases[i].c = i % 2 == 0 ? i % 7 - 3 : i % 67 - 33;
  }
  expectEqual("fns.b32 d32, a32, b32, c32;", cases, [](const Inputs& in) -> uint64_t {
    const Big offset = s32(in.c);
    if (offset == 0) return (in.a >> in.b) % 2 == 1 ? in.b : ~0U;
    Big left = offset < 0 ? -offset : offset;
    for (uint64_t position = in.b; position < 32; position += offset < 0 ? -1 : 1) {
      if ((in.a >> position) % 2 == 1 && --left == 0) return position;
    }
    return ~0U;
  });
}

TEST(Word, GoesThroughQuadWordsAndVectorsOfEight) {
  const Cases cases = integerCases(64);
  const std::string declared = ".reg .b128 v, w; .local .align 32 .b8 l[32];";
  expectEqual(declared +
                  "mov.b128 v, {a64, b64}; mov.b128 w, v; st.local.b128 [l+16], w;"
                  "ld.local.v8.u32 {_, _, _, _, _, t32, _, u32}, [l]; sub.u32 d32, t32, u32;",
              cases, [](const Inputs& in) { return (in.a >> 32) - (in.b >> 32); });
  expectEqual(declared +
                  "st.local.v8.b32 [l], {0, 1, 2, 3, 4, 5, a32, b32};"
                  "ld.local.b128 v, [l+16]; mov.b128 {_, d64}, v;",
              cases, joined);
}

TEST(Word, SwapsHalfOfItselfAtomically) {
  expectEqual(
      "st.global.b32 [at], a32; atom.sys.global.cas.b16 t16, [at], b16, c16;"
      "ld.global.b32 d32, [at];",
      integerCases(32), [](const Inputs& in) {
        return (in.a ^ in.b) % 0x10000 == 0 ? (in.a & 0xFFFF'0000) | in.c % 0x10000 : in.a;
      });
}

TEST(Word, PacksAndUnpacks) {
  const Cases cases = integerCases(64);
  expectEqual("mov.b64 d64, {a32, b32};", cases, joined);
  expectEqual("mov.b64 {_, d32}, a64;", cases, [](const Inputs& in) { return in.a >> 32; });
  expectEqual("mov.b64 {_, _, _, d16}, a64;", cases, [](const Inputs& in) { return in.a >> 48; });
  expectEqual("mov.b32 d32, {a8, b8, 7, c8};", cases,
              [](const Inputs& in) { return in.a % 256 | in.b % 256 << 8 | 7 << 16 | in.c << 24; });
  expectEqual(
      ".reg .v2 .b32 v; mov.v2.b32 v, {b32, a32}; mov.v2.b32 v, {v.y, v.x}; mov.b64 d64, {v.x, "
      "v.g};",
      cases, joined);
}

}  // namespace
}  // namespace warploom::test
