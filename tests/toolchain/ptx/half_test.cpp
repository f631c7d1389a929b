// Narrow floats against exact arithmetic, which is rounded by searching among a format's values.
#include <gtest/gtest.h>
#include <mpfr.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "tests/toolchain/ptx/harness.hpp"
#include "tlm/isa/disassembler.hpp"
#include "toolchain/ptx_module.hpp"

namespace warploom::test {
namespace {

using std::uint64_t;

class Exact {
 public:
  explicit Exact(long double a, double b = 1, double c = -0.0) {
    mpfr_init2(value_, 1200);
    mpfr_set_ld(value_, a, MPFR_RNDN);
    mpfr_mul_d(value_, value_, b, MPFR_RNDN);
    const bool wasNegative = isNegative();
    const bool wasZero = mpfr_zero_p(value_);
    if (c != 0 || std::isnan(c)) mpfr_add_d(value_, value_, c, MPFR_RNDN);
    if (c == 0 && wasZero) mpfr_setsign(value_, value_, wasNegative && std::signbit(c), MPFR_RNDN);
  }
  ~Exact() { mpfr_clear(value_); }
  Exact(const Exact&) = delete;
  Exact& operator=(const Exact&) = delete;

  [[nodiscard]] bool isNan() const { return mpfr_nan_p(value_); }
  [[nodiscard]] bool isInfinite() const { return mpfr_inf_p(value_); }
  [[nodiscard]] bool isNegative() const { return mpfr_signbit(value_); }
  [[nodiscard]] int compareMagnitude(double other) const {
    return isNegative() ? -mpfr_cmp_d(value_, -other) : mpfr_cmp_d(value_, other);
  }

 private:
  mpfr_t value_;
};

struct Format {
  std::string name;
  int exponentBits;
  int fractionBits;

  [[nodiscard]] uint64_t sign() const { return uint64_t{1} << (exponentBits + fractionBits); }
  [[nodiscard]] uint64_t nan() const { return sign() - 1; }
  [[nodiscard]] uint64_t infinity() const { return sign() - (1 << fractionBits); }
  [[nodiscard]] uint64_t one() const { return (infinity() >> 1) & infinity(); }

  // As if the top exponent were one like the others.
  [[nodiscard]] double step(uint64_t bits) const {
    const int field = bits >> fractionBits;
    const double fraction = std::ldexp(bits % (1 << fractionBits), -fractionBits);
    return std::ldexp(fraction + (field > 0), std::max(field, 1) + 1 - (1 << (exponentBits - 1)));
  }

  [[nodiscard]] double value(uint64_t bits) const {
    const uint64_t rest = bits & nan();
    const double magnitude = rest < infinity() ? step(rest) : rest == infinity() ? INFINITY : NAN;
    return (bits & sign()) != 0 ? -magnitude : magnitude;
  }

  // `mode` is PTX's. `top` is the first pattern that is too large.
  [[nodiscard]] uint64_t round(const Exact& x, const std::string& mode = "rn",
                               uint64_t top = 0) const {
    if (x.isNan()) return nan();
    if (top == 0) top = infinity();
    uint64_t below = 0;
    for (uint64_t bit = sign() / 2; bit != 0; bit /= 2) {
      if (below + bit < top && x.compareMagnitude(step(below + bit)) >= 0) below += bit;
    }
    const int side = x.compareMagnitude((step(below) + step(below + 1)) / 2);
    bool up = mode == (x.isNegative() ? "rm" : "rp") && x.compareMagnitude(step(below)) > 0;
    if (mode.starts_with("rn")) up = side > 0 || (side == 0 && (mode == "rna" || below % 2 == 1));
    return (x.isNegative() ? sign() : 0) + below + (up || x.isInfinite() ? 1 : 0);
  }

  [[nodiscard]] uint64_t flushed(uint64_t bits) const {
    return (bits & infinity()) == 0 ? bits & sign() : bits;
  }
  [[nodiscard]] uint64_t positive(uint64_t bits) const { return bits < sign() ? bits : 0; }
  [[nodiscard]] uint64_t finite(uint64_t bits) const {
    return (bits & nan()) == infinity() ? bits - 1 : bits;
  }
};

void PrintTo(const Format& format, std::ostream* out) {
  *out << format.name;
}

const Format kHalf{"f16", 5, 10};
const Format kBrain{"bf16", 8, 7};

float single(uint64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

Config withFp16() {
  Config config = modern();
  config.features.fp16 = true;
  return config;
}

// In a body, '$' is the type.
class Halves : public testing::TestWithParam<Format> {
 protected:
  Halves() {
    const uint64_t unit = uint64_t{1} << format_.fractionBits;
    std::vector<uint64_t> edges;
    for (const uint64_t magnitude : {0UL, 1UL, unit - 1, unit, format_.one(), format_.one() + 1,
                                     format_.infinity() - 1, format_.infinity(), format_.nan()}) {
      edges.insert(edges.end(), {magnitude, magnitude + format_.sign()});
    }
    std::mt19937_64 random(1);
    const auto pair = [&](uint64_t low) { return (random() << 16) | low % 0x10000; };
    for (const uint64_t a : edges) {
      for (const uint64_t b : edges)
        cases_.push_back({pair(a), pair(b), pair(edges[random() % 18])});
    }
    for (unsigned i = 0; i < 700; ++i) {
      cases_.push_back({random(), random(), random()});
      // Times 1.5, an odd number is a tie, which an addend far below a single's last place breaks.
      const uint64_t large = format_.one() + 7 * unit + random() % unit;
      cases_.push_back({pair(large), pair(format_.one() + unit / 2), pair(edges[random() % 4])});
    }
  }

  [[nodiscard]] std::string typed(std::string body, const char* suffix = "") const {
    while (body.find('$') != std::string::npos)
      body.replace(body.find('$'), 1, format_.name + suffix);
    return body;
  }

  // Alone, and in pairs.
  void check(const std::string& body, const Reference& ofBits) {
    const auto element = [&](const Inputs& in, unsigned shift) {
      const auto part = [&](uint64_t word) { return (word >> shift) % 0x10000; };
      return ofBits({part(in.a), part(in.b), part(in.c)});
    };
    for (const Config& config : {tesla(), withFp16()}) {
      expectAll(typed(withWidth(body, 16)), cases_, config,
                [&](const Inputs& in, uint64_t result) { return result == element(in, 0); });
    }
    for (const Config& config : {modern(), withFp16()}) {
      expectAll(typed(withWidth(body, 32), "x2"), cases_, config,
                [&](const Inputs& in, uint64_t result) {
                  return result == (element(in, 16) << 16 | element(in, 0));
                });
    }
  }

  [[nodiscard]] uint64_t fused(uint64_t a, uint64_t b, uint64_t c) const {
    return format_.round(Exact(format_.value(a), format_.value(b), format_.value(c)));
  }

  const Format format_ = GetParam();
  Cases cases_;
};

INSTANTIATE_TEST_SUITE_P(Ptx, Halves, testing::Values(kHalf, kBrain),
                         [](const auto& instance) { return instance.param.name; });

TEST_P(Halves, RoundOnce) {
  const Format& f = format_;
  check("add.$ d#, a#, b#;", [&](const Inputs& in) { return fused(in.a, f.one(), in.b); });
  check("sub.rn.$ d#, a#, b#;",
        [&](const Inputs& in) { return fused(in.a, f.one(), in.b ^ f.sign()); });
  check("mul.$ d#, a#, b#;", [&](const Inputs& in) { return fused(in.a, in.b, f.sign()); });
  check("fma.rn.$ d#, a#, b#, c#;", [&](const Inputs& in) { return fused(in.a, in.b, in.c); });
  check("fma.rn.relu.$ d#, a#, b#, c#;",
        [&](const Inputs& in) { return f.positive(fused(in.a, in.b, in.c)); });
  check("fma.rn.sat.$ d#, a#, b#, c#;", [&](const Inputs& in) {
    const uint64_t result = fused(in.a, in.b, in.c);
    return result > f.infinity() ? 0 : std::min(result, f.one());
  });
  check("mul.ftz.$ d#, a#, b#;", [&](const Inputs& in) {
    return f.flushed(fused(f.flushed(in.a), f.flushed(in.b), f.sign()));
  });
}

TEST_P(Halves, ChangeSignsAndChoose) {
  const Format& f = format_;
  const auto isNan = [&](uint64_t bits) { return std::isnan(f.value(bits)); };
  const auto choose = [&](uint64_t a, uint64_t b, bool least) {
    if (isNan(a) || isNan(b)) return isNan(a) ? (isNan(b) ? f.nan() : b) : a;
    return (f.value(a) < f.value(b) || (a == f.sign() && b == 0)) == least ? a : b;
  };
  check("neg.$ d#, a#;", [&](const Inputs& in) { return in.a ^ f.sign(); });
  check("abs.$ d#, a#;", [&](const Inputs& in) { return in.a & f.nan(); });
  check("min.$ d#, a#, b#;", [&](const Inputs& in) { return choose(in.a, in.b, true); });
  check("max.NaN.$ d#, a#, b#;", [&](const Inputs& in) {
    return isNan(in.a) || isNan(in.b) ? f.nan() : choose(in.a, in.b, false);
  });
  check("max.xorsign.abs.$ d#, a#, b#;", [&](const Inputs& in) {
    const uint64_t larger = choose(in.a & f.nan(), in.b & f.nan(), false);
    return isNan(larger) ? larger : larger | ((in.a ^ in.b) & f.sign());
  });
}

TEST_P(Halves, Compare) {
  const Format& f = format_;
  check("set.lt.$.$ d#, a#, b#;",
        [&](const Inputs& in) { return f.value(in.a) < f.value(in.b) ? f.one() : 0; });
  check("set.geu.u#.$ d#, a#, b#;",
        [&](const Inputs& in) { return f.value(in.a) < f.value(in.b) ? 0 : 0xFFFF; });
  check("set.eq.ftz.s#.$ d#, a#, b#;", [&](const Inputs& in) {
    return f.value(f.flushed(in.a)) == f.value(f.flushed(in.b)) ? 0xFFFF : 0;
  });
  expectEqual(typed("setp.gt.$ p, a16, b16;"), cases_,
              [&](const Inputs& in) { return f.value(in.a) > f.value(in.b); });
  expectEqual(typed("setp.le.$x2 q|p, a32, b32;"), cases_,
              [&](const Inputs& in) { return f.value(in.a >> 16) <= f.value(in.b >> 16); });
  expectEqual(typed("set.hi.$.u64 d16, a64, b64;"), cases_,
              [&](const Inputs& in) { return in.a > in.b ? f.one() : 0; });
}

// The bounds are the ISA's.
TEST_P(Halves, ApproximateWithinTheirBounds) {
  const Format& f = format_;
  const bool isHalf = f.fractionBits == 10;
  Cases every;
  for (uint64_t bits = 0; bits < 0x10000; ++bits) every.push_back({bits});
  expectAll(typed("tanh.approx.$ d16, a16;"), every, tesla(), [&](const Inputs& in, uint64_t d) {
    const double exact = std::tanh(f.value(in.a));
    if (std::isnan(exact)) return d == f.nan();
    return std::abs(f.value(d) - exact) <= std::exp2(isHalf ? -10.987 : -8);
  });
  expectAll(typed("ex2.approx.$ d16, a16;"), every, tesla(), [&](const Inputs& in, uint64_t d) {
    const double exact = std::exp2(f.value(in.a));
    return d == f.round(Exact(exact)) ||
           std::abs(f.value(d) - exact) <= exact * std::exp2(isHalf ? -9.9 : -7);
  });
}

TEST_P(Halves, AreNarrowedOnceFromEveryType) {
  const Format& f = format_;
  const Format& other = f.fractionBits == 10 ? kBrain : kHalf;
  Cases doubles = floatCases(64);
  Cases integers = integerCases(64);
  // Just beside a tie, by less than a single can hold.
  for (uint64_t odd = 1; odd < 40; odd += 2) {
    const uint64_t tie = (uint64_t{2} << f.fractionBits) + odd;
    doubles.push_back({std::bit_cast<uint64_t>(static_cast<double>(tie)) + odd % 3 - 1});
    integers.push_back({(tie << 40) + odd % 3 - 1});
  }
  for (const std::string mode : {"rn", "rz", "rm", "rp"}) {
    const std::string opcode = "cvt." + mode + ".$.";
    const auto from = [&](const std::string& source, const Cases& cases, auto&& valueOf) {
      expectAll(typed(opcode + source + ';'), cases, modern(), [&](const Inputs& in, uint64_t d) {
        return d == f.round(Exact(valueOf(in.a)), mode);
      });
    };
    from("f32 d16, a32", floatCases(32), single);
    from("f64 d16, a64", doubles, [](uint64_t a) { return std::bit_cast<double>(a); });
    from("s64 d16, a64", integers, [](uint64_t a) { return static_cast<std::int64_t>(a); });
    from("u16 d16, a16", cases_, [](uint64_t a) { return a % 0x10000; });
    from(other.name + " d16, a16", cases_, [&](uint64_t a) { return other.value(a); });
  }
  expectAll(typed("cvt.rn.relu.satfinite.$.f32 d16, a32;"), floatCases(32), modern(),
            [&](const Inputs& in, uint64_t d) {
              return d == f.positive(f.finite(f.round(Exact(single(in.a)))));
            });
  expectAll(
      typed("cvt.rz.$x2.f32 d32, a32, b32;"), floatCases(32), modern(),
      [&](const Inputs& in, uint64_t d) {
        return d == (f.round(Exact(single(in.a)), "rz") << 16 | f.round(Exact(single(in.b)), "rz"));
      });
}

TEST_P(Halves, WidenAndRoundToWholeNumbers) {
  const Format& f = format_;
  std::erase_if(cases_, [&](const Inputs& in) { return std::isnan(f.value(in.a)); });
  expectEqual(typed("cvt.f64.$ d64, a16;"), cases_,
              [&](const Inputs& in) { return std::bit_cast<uint64_t>(f.value(in.a)); });
  expectEqual(typed("cvt.rmi.s16.$ d32, a16;"), cases_, [&](const Inputs& in) {
    return static_cast<int>(std::clamp(std::floor(f.value(in.a)), -32768.0, 32767.0));
  });
  expectEqual(typed("cvt.rni.$.$ d16, a16;"), cases_,
              [&](const Inputs& in) { return f.round(Exact(std::nearbyint(f.value(in.a)))); });
}

TEST_P(Halves, MixWithSingles) {
  const auto mixed = [&](const std::string& body, auto&& reference) {
    expectAll(typed(body), cases_, modern(), [&](const Inputs& in, uint64_t d) {
      const float expected = reference(format_.value(in.a), format_.value(in.b), single(in.c));
      return std::isnan(expected) ? std::isnan(single(d)) : single(d) == expected;
    });
  };
  mixed("sub.f32.$ d32, a16, c32;", [](float a, float, float c) { return a - c; });
  mixed("fma.rn.f32.$ d32, a16, b16, c32;",
        [](float a, float b, float c) { return std::fma(a, b, c); });
}

// First a whole block on one word, then each thread on its own.
TEST_P(Halves, AreAtomic) {
  const Format& f = format_;
  const std::string cleared = "st.shared.u32 [s], 0; bar.sync 0;";
  const Cases ones(64, {f.one() * 0x10001});
  const uint64_t total = f.round(Exact(64));
  const auto after = [&](const std::string& update) {
    return evaluate(typed(cleared + update + "bar.sync 0; ld.shared.u32 d32, [s];"), ones, tesla(),
                    ".shared .u32 s;")[0];
  };
  EXPECT_EQ(after("red.shared.add.noftz.$ [s+2], a16;"), total << 16);
  EXPECT_EQ(after("atom.shared.add.noftz.$x2 t32, [s], a32;"), total * 0x10001);
  EXPECT_EQ(after("cvt.rn.$.u32 t16, %tid.x; red.max.noftz.v2.$ [s], {a16, t16};"),
            f.round(Exact(63)) << 16 | f.one());
  check(
      "st.global.b# [at], a#; atom.global.add.noftz.$ t#, [at], b#; ld.global.b# d#, [at];"
      "xor.b# t#, t#, a#; xor.b# d#, d#, t#;",
      [&](const Inputs& in) { return fused(in.a, f.one(), in.b); });
}

TEST(NarrowFloats, OfTheTensorCoresAreConverted) {
  const Format tensor{"tf32", 8, 10};
  for (const std::string mode : {"rna", "rn", "rz"}) {
    expectAll("cvt." + mode + ".satfinite.tf32.f32 d32, a32;", floatCases(32), modern(),
              [&](const Inputs& in, uint64_t d) {
                return d == tensor.finite(tensor.round(Exact(single(in.a)), mode)) << 13;
              });
  }
  Cases every;
  for (uint64_t bits = 0; bits < 0x10000; ++bits) every.push_back({bits | bits << 16});
  for (const Format& f : {Format{"e4m3", 4, 3}, Format{"e5m2", 5, 2}}) {
    const uint64_t top = f.fractionBits == 3 ? f.nan() : f.infinity();
    const auto narrowed = [&](double x) {
      const uint64_t bits = f.round(Exact(x), "rn", top);
      return !std::isnan(x) && (bits & f.nan()) == top ? bits - 1 : bits;
    };
    expectAll(
        "cvt.rn.satfinite." + f.name + "x2.f16x2 d16, a32;", every, tesla(),
        [&](const Inputs& in, uint64_t d) { return d == narrowed(kHalf.value(in.a)) * 0x101; });
    expectEqual("cvt.rn.satfinite.relu." + f.name + "x2.f32 d16, a32, b32;", floatCases(32),
                [&](const Inputs& in) {
                  return f.positive(narrowed(single(in.a))) << 8 |
                         f.positive(narrowed(single(in.b)));
                });
    const auto widened = [&](uint64_t bits) {
      const double finite = std::copysign(f.step(bits & f.nan()), f.value(bits));
      return kHalf.round(Exact((bits & f.nan()) < top ? finite : f.value(bits)));
    };
    expectEqual("cvt.rn.f16x2." + f.name + "x2 d32, a16;", integerCases(16),
                [&](const Inputs& in) { return widened(in.a >> 8) << 16 | widened(in.a); });
  }
}

TEST(NarrowFloats, SubtractingAConstantNegatesBothItsHalves) {
  // (3, 5) less (1, -2) is (2, 7), whether the compiler or the chip works it out.
  for (const std::string first : {"a32", "u32"}) {
    const std::string body =
        "mov.b32 u32, 0x42004500; mov.b32 t32, 0x3c00c000; sub.f16x2 d32, " + first + ", t32;";
    EXPECT_EQ(evaluate(body, {{0x4200'4500}}, withFp16())[0], 0x4000'4700U) << first;
  }
}

TEST(NarrowFloats, APairTakesOneInstructionAsASingleDoesOnAChipWithFp16) {
  const auto lengthOf = [](const std::string& type, const Config& config) {
    std::string text =
        ".entry k(.param .u64 p) { .reg .b32 x; .reg .b64 at; ld.param.u64 at, [p];"
        "ld.global.b32 x, [at];";
    for (const std::string step :
         {"add.rn.$ x, x, x;", "mul.rn.$ x, x, x;", "fma.rn.$ x, x, x, x;"})
      text += step.substr(0, step.find('$')) + type + step.substr(step.find('$') + 1);
    text += "st.global.b32 [at], x; }";
    const std::string listing =
        isa::disassemble(toolchain::PtxModule(kPtxHeader + text, "").compile("k", config).code);
    return std::ranges::count(listing, '\n');
  };
  EXPECT_EQ(lengthOf("f16x2", withFp16()), lengthOf("f32", withFp16()));
  EXPECT_GT(lengthOf("f16x2", modern()), lengthOf("f32", modern()));
}

TEST(NarrowFloats, NeedTheirFeatureForArithmeticOnly) {
  const auto needsIt = [](const std::string& instruction) {
    const std::string text = kPtxHeader + (".entry k() { .reg .b16 h; .reg .f32 f;" + instruction);
    const toolchain::Kernel kernel = toolchain::PtxModule(text + '}', "").compile("k", tesla());
    return kernel.features.test(static_cast<std::size_t>(isa::Feature::Fp16));
  };
  EXPECT_TRUE(needsIt("add.f16 h, h, h;"));
  EXPECT_FALSE(needsIt("cvt.f32.f16 f, h;"));
}

}  // namespace
}  // namespace warploom::test
