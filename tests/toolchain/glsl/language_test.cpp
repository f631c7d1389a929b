// Most cases are one text that is both GLSL, run as a vertex shader, and C++ with glm, run here.
#include <gtest/gtest.h>

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/packing.hpp>
#include <random>

#include "tests/toolchain/glsl/shader_warp.hpp"

namespace warploom::test {
namespace {

using namespace glm;

// a and b lie between -2 and 2, and p between 0.1 and 0.9; i has any bits, and n is 1 to 9.
struct Inputs {
  vec4 a, b, p;
  ivec4 i, n;
};

struct Case {
  std::string body;
  vec4 (*expected)(vec4 a, vec4 b, vec4 p, ivec4 i, ivec4 n);
};

#define ON_HOST(...)                                                            \
  []([[maybe_unused]] vec4 a, [[maybe_unused]] vec4 b, [[maybe_unused]] vec4 p, \
     [[maybe_unused]] ivec4 i, [[maybe_unused]] ivec4 n) -> vec4 { __VA_ARGS__ }
#define BODY(...)                      \
  Case {                               \
    #__VA_ARGS__, ON_HOST(__VA_ARGS__) \
  }
#define FLOATS(...) BODY(return vec4(__VA_ARGS__);)
#define INTEGERS(...) BODY(return intBitsToFloat(ivec4(__VA_ARGS__));)

Inputs randomInputs(std::mt19937& random) {
  const auto between = [&](float low, float high) {
    return low + (high - low) * (random() % 4096) / 4096;
  };
  Inputs inputs{};
  for (int axis = 0; axis < 4; ++axis) {
    inputs.a[axis] = between(-2, 2);
    inputs.b[axis] = between(-2, 2);
    inputs.p[axis] = between(0.1F, 0.9F);
    inputs.i[axis] = static_cast<int>(random());
    inputs.n[axis] = static_cast<int>(1 + random() % 9);
  }
  return inputs;
}

toolchain::LinkedShaders compile(const Config& config, const std::string& body,
                                 const std::string& declarations) {
  return link(config,
              "#version 450\n" + declarations +
                  "\nlayout(location = 0) in vec4 a; layout(location = 1) in vec4 b;"
                  "layout(location = 2) in vec4 p; layout(location = 3) in ivec4 i;"
                  "layout(location = 4) in ivec4 n;"
                  "vec4 f() {" +
                  body + "} void main() { gl_Position = f(); }",
              "void main() {}");
}

// A tolerance of 0 asks for the same bits.
void check(const Config& config, const Case& given, float tolerance,
           const std::string& declarations) {
  SCOPED_TRACE(given.body + " with warps of " + std::to_string(config.sm.warpSize));
  const toolchain::LinkedShaders linked = compile(config, given.body, declarations);
  ShaderWarp warp(linked.vertex, config);
  std::mt19937 random(1);
  std::vector<vec4> expected;
  for (unsigned lane = 0; lane < config.sm.warpSize; ++lane) {
    const Inputs in = randomInputs(random);
    expected.push_back(given.expected(in.a, in.b, in.p, in.i, in.n));
    const auto byLocation = std::bit_cast<std::array<uvec4, 5>>(in);
    for (unsigned index = 0; index < linked.inputs.size(); ++index) {
      warp.set(1 + 4 * index, lane, byLocation.at(linked.inputs[index].location.value()));
    }
  }
  warp.run();
  for (unsigned lane = 0; lane < config.sm.warpSize; ++lane) {
    for (int axis = 0; axis < 4; ++axis) {
      const float found = warp.get(1 + 4 * linked.inputs.size() + axis, lane);
      const float wanted = expected[lane][axis];
      if (tolerance == 0) {
        ASSERT_EQ(floatBitsToInt(found), floatBitsToInt(wanted)) << lane << "." << axis;
      } else {
        ASSERT_NEAR(found, wanted, tolerance * max(1.0F, abs(wanted))) << lane << "." << axis;
      }
    }
  }
}

void check(std::initializer_list<Case> cases, float tolerance = 1e-5F,
           const std::string& declarations = "") {
  for (const Config& config : shaderChips()) {
    for (const Case& given : cases) check(config, given, tolerance, declarations);
  }
}

TEST(Language, Arithmetic) {
  check({FLOATS(a + b * p), FLOATS(a * b - p), FLOATS(p - a * b), FLOATS(-(a * 2.0f) - b * p),
         FLOATS(a / p), FLOATS(a * vec4(1, 0, -1, 2) + vec4(0, 1, 0, 3)),
         FLOATS(dot(a, vec4(1, 0, -1, 2)), dot(a, b), -abs(a.x) * b.y, a.w - 0.0f),
         FLOATS(mod(a, p)), FLOATS(fma(a.x, b.x, p.x)), FLOATS(n), FLOATS(uvec4(i)),
         FLOATS(ivec4(a * 9.0f)), FLOATS(uvec4(p * 9.0f))});
  // 41 times its reciprocal is below 1.
  check({FLOATS(mod(vec4(n) * 41.0f, 41.0f) + 1.0f)}, 0);
}

TEST(Language, CommonFunctions) {
  check({
    FLOATS(floor(a)), FLOATS(ceil(a)), FLOATS(trunc(a)), FLOATS(roundEven(a)), FLOATS(fract(a)),
        FLOATS(sign(trunc(a))), FLOATS(min(a, b) + max(a, p.x)), FLOATS(clamp(a, -p, p)),
        FLOATS(clamp(a * b + p, 0.0f, 1.0f)), FLOATS(max(0.0f, min(-a.x, 1.0f))),
        FLOATS(mix(a, b, p)), FLOATS(mix(a, b, lessThan(a, p))), FLOATS(step(a, b)),
        FLOATS(smoothstep(-p, p, a)), FLOATS(ldexp(a, n - 5)),
        BODY(vec4 whole; vec4 part = modf(a, whole); return part + 8.0f * whole;),
        BODY(ivec4 power; vec4 part = frexp(a, power); return part + 2.0f * vec4(power);),
        FLOATS(isnan(sqrt(a))), FLOATS(isinf(1.0f / trunc(a)))
  });
}

TEST(Language, TranscendentalFunctions) {
  check({FLOATS(sin(a * 3.0f)), FLOATS(cos(a * 3.0f)), FLOATS(tan(p)), FLOATS(asin(a * 0.5f)),
         FLOATS(acos(a * 0.5f)), FLOATS(atan(a)), FLOATS(atan(a, b)), FLOATS(sinh(a)),
         FLOATS(cosh(a)), FLOATS(tanh(a)), FLOATS(asinh(a)), FLOATS(acosh(p + 1.0f)),
         FLOATS(atanh(p)), FLOATS(radians(a) + degrees(b)), FLOATS(pow(p, a)),
         FLOATS(pow(a, vec4(1, 2, 3, 4))), FLOATS(exp(a.x), exp2(a.y), log(p.x), log2(p.y)),
         FLOATS(sqrt(p) + inversesqrt(p))});
}

TEST(Language, GeometricFunctions) {
  check({FLOATS(length(a), distance(a, b), length(vec2(b)), length(a.x)), FLOATS(normalize(a)),
         FLOATS(cross(vec3(a), vec3(b)), 1), FLOATS(faceforward(p, a, b)), FLOATS(reflect(a, b))});
  // glm's refract gives NaN for a ray that is reflected.
  check({{"return refract(normalize(a), normalize(b), 2 * p.x);",
          ON_HOST(const float cosine = dot(normalize(a), normalize(b));
                  const bool isReflected = 4 * p.x * p.x * (1 - cosine * cosine) > 1;
                  return isReflected ? vec4(0) : refract(normalize(a), normalize(b), 2 * p.x);)}},
        1e-4F);
}

TEST(Language, Matrices) {
  check(
      {FLOATS(mat4(a, b, p, a * b) * p), FLOATS(p * mat4(a, b, p, a * b)),
       FLOATS(mat2x4(a, b) * transpose(mat2x4(p, a)) * mat3x4(b, p, a) * vec3(a)),
       FLOATS((mat3x4(a, b, p) * mat2x3(vec3(p), vec3(a)))[1]), FLOATS(outerProduct(a, vec3(b))[2]),
       FLOATS(matrixCompMult(mat2x4(a, b), mat2x4(p, p) * 2.0f)[1]),
       FLOATS(determinant(mat4(a, b, p, a * b)), determinant(mat3(vec3(a), vec3(b), vec3(p))),
              determinant(mat2(a.x, a.y, a.z, a.w)), 0),
       FLOATS(inverse(mat4(a, b, p, a * b) + mat4(9.0f)) * a),
       FLOATS(inverse(mat3(vec3(a), vec3(b), vec3(p)) + mat3(9.0f)) * vec3(a), 0),
       FLOATS(inverse(mat2(a.x, a.y, a.z, a.w) + mat2(9.0f)) * vec2(b), 0, 0)},
      1e-4F);
}

TEST(Language, Integers) {
  check(
      {
        INTEGERS(uvec4(i) * uvec4(i) + uvec4(n)), INTEGERS(-n - i / 2), INTEGERS(i / n),
            INTEGERS(i % n), INTEGERS(i / 8), INTEGERS(i % 8), INTEGERS(uvec4(i) / uvec4(n)),
            INTEGERS(uvec4(i) % uvec4(n)), INTEGERS(uvec4(i) / 16u + uvec4(i) % 4u),
            INTEGERS((i >> n) ^ (~i & n) ^ ((n << n) | 3)), INTEGERS(uvec4(i) >> uvec4(n)),
            INTEGERS(abs(i) * sign(n - 5)), INTEGERS(min(i, n) + max(i, n)),
            INTEGERS(clamp(i, -n, n)), INTEGERS(clamp(uvec4(i), uvec4(n), uvec4(1u << 31))),
            INTEGERS(bitCount(i)), INTEGERS(findLSB(n - 1)),
            INTEGERS(findMSB(uvec4(i) >> uvec4(n))), INTEGERS(bitfieldReverse(uvec4(i))),
            INTEGERS(bitfieldExtract(uvec4(i), n.x, n.y)),
            BODY(uvec4 carry; uvec4 sum = uaddCarry(uvec4(i), uvec4(i), carry);
                 return uintBitsToFloat(sum + carry);),
            BODY(uvec4 high; uvec4 low; umulExtended(uvec4(i), uvec4(i), high, low);
                 return uintBitsToFloat(high ^ low);),
            BODY(ivec4 high; ivec4 low; imulExtended(i, n, high, low);
                 return intBitsToFloat(high ^ low);)
      },
      0);
  // glm departs from GLSL in these.
  check({{"return vec4(findMSB(-n));", ON_HOST(return findMSB(n - 1);)},
         {"return vec4(bitfieldExtract(i, 4, 8));", ON_HOST(return i8vec4(i >> 4);)},
         {"return vec4(bitfieldInsert(n, i, 1, 2));", ON_HOST(return (n & ~6) | (i & 3) << 1;)},
         {"uvec4 borrow; uvec4 rest = usubBorrow(uvec4(n), uvec4(5), borrow); return vec4(rest + "
          "9u * borrow);",
          ON_HOST(return n - 5 + 9 * ivec4(lessThan(n, ivec4(5)));)}},
        0);
}

TEST(Language, Packing) {
  check({INTEGERS(packUnorm4x8(a * p), packSnorm4x8(a * p), packUnorm2x16(vec2(b * p)),
                  packSnorm2x16(vec2(b * p))),
         INTEGERS(packHalf2x16(vec2(n) / -8.0f))},
        0);
  check({FLOATS(unpackUnorm4x8(uint(i.x))), FLOATS(unpackSnorm4x8(uint(i.x))),
         FLOATS(unpackUnorm2x16(uint(i.x)), unpackSnorm2x16(uint(i.y))),
         FLOATS(unpackHalf2x16(uint(i.x) & 0xbfffbfffu), 0, 0)});
}

TEST(Language, Decisions) {
  check({
    FLOATS(a.x <= b.x, a.y >= b.y, n.x != n.y, uint(i.x) > uint(i.y)),
        FLOATS(any(greaterThan(a, p)), all(lessThan(i, n)), vec2(n) == vec2(n.y, n.x),
               !(a.x < 0.0f)),
        FLOATS((a.x > 0.0f) != (b.x > 0.0f), a.x > 0.0f && b.x > 0.0f, a.y > 0.0f || i.x < 0,
               bool(n.x - 1)),
        FLOATS(a.x > b.x ? a * 2.0f : b + p),
        BODY(int k = 0; bool both = a.x > 0.0f && ++k > n.x - 5; return vec4(both, k, 0, 0);)
  });
}

TEST(Language, ControlFlow) {
  check({
    BODY(vec4 sum = p; for (int k = 0; k < n.x; ++k) {
      if (k == n.y) continue;
      if (k > n.z + 2) break;
      for (int m = 0; m < k; ++m) {
        if (m == n.w) return -sum;
        sum = sum * 0.5f + a;
      }
    } return sum;),
        BODY(
            float x = a.x; float y = b.x; int k = n.x; do {
              float t = x;
              x = y;
              y = t + 1.0f;
            } while (--k > 0);
            while (true) {
              if (x > 3.0f) break;
              x += p.x;
            } return vec4(x, y, k, 0);),
        BODY(vec4 r = a; switch (n.x) {
          case 1: return b;
          case 2:
          case 5: r *= 2.0f; break;
          case 7: r += p; break;
          default: r = -r;
        } return r + 1.0f;),
    {
      "float r = 0; switch (n.x) { case 1: r += 1; default: r += 2; case 3: r += 4; break; case 4: "
      "r = 8; }"
      "return vec4(r);",
          ON_HOST(return vec4(n.x == 1   ? 7
                              : n.x == 3 ? 4
                              : n.x == 4 ? 8
                                         : 6);)
    }
  });
}

TEST(Language, IndicesKnownOnlyAtRunTime) {
  check({
    FLOATS(a[n.x % 4], (a + b)[n.y % 4], 0, 0), BODY(vec4 r = a; r[n.x % 4] = 9.0f; return r;),
        BODY(mat4 m = mat4(a, b, p, -a); m[n.x % 4][n.y % 4] = 9.0f; return m[n.z % 4];),
        BODY(vec4 big[10]; for (int k = 0; k < 10; ++k) big[k] = a * float(k); big[n.x].y = 9.0f;
             return big[n.y] + big[3];),
        BODY(const float table[5] = {3, 1, 4, 1.5f, 9}; return vec4(table[n.x % 5]);),
        BODY(float table[3] = {3, 1, 4}; table[1] = a.x; return vec4(table[n.x % 3]);), {
      "float big[40]; big[39] = a.x; return vec4(big[39 + n.x * 1000]);", ON_HOST(return vec4(a.x);)
    }
  });
}

TEST(Language, FunctionsAndStructures) {
  check({{"S s = S(a, float[](p.x, p.y)); float old; bump(s, old); bump(s, old);"
          "return s.v + s.k[1] + old + calls;",
          ON_HOST(return a * 4.0f + (p.y + 2) + (p.y + 1) + 12.0f;)},
         {"float big[20]; for (int k = 0; k < 20; ++k) big[k] = a.x * k;"
          "return vec4(pick(big, n.x), pick(big, n.y), first(b), first(p));",
          ON_HOST(return vec4(a.x * n.x, a.x * n.y, b.x > 0 ? b.x : b.y, p.x);)}},
        1e-5F,
        "struct S { vec4 v; float k[2]; }; float calls = 10;"
        "void bump(inout S s, out float old) { old = s.k[1]++; s.v *= 2; ++calls; }"
        "float pick(float all[20], int k) { return all[k]; }"
        "float first(const vec4 v) { if (v.x > 0) return v.x; return v.y; }");
}

// Fused, the difference would be the product's rounding error.
TEST(Language, PreciseProductsAreRounded) {
  check({{"precise vec4 r = p * (p + 0.1) - vec4(n); return r;",
          ON_HOST(return p * (p + 0.1f) - vec4(n);)}},
        0);
}

constexpr const char* kHalves =
    "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require";
constexpr const char* kHalfLoop =
    "f16vec4 x = f16vec4(a), y = f16vec4(p);"
    "for (int k = 0; k < n.x; ++k) x = fma(x, y, y) * y.x - y; return vec4(-x);";

// To the nearest half, ties to even.
vec4 half(dvec4 exact) {
  for (int axis = 0; axis < 4; ++axis) {
    const int unit = std::max(std::ilogb(exact[axis]), -14) - 10;
    exact[axis] = std::ldexp(std::nearbyint(std::ldexp(exact[axis], -unit)), unit);
  }
  return exact;
}

void checkHalves(bool hasPairs) {
  for (Config config : shaderChips()) {
    config.features.fp16 = hasPairs;
    for (const Case& given : std::initializer_list<Case>{
             {kHalfLoop, ON_HOST(dvec4 x = half(a); const dvec4 y = half(p);
                                 for (int k = 0; k < n.x; ++k)
                                     x = half(dvec4(half(dvec4(half(x * y + y)) * y.x)) - y);
                                 return -x;)},
             {"f16vec3 x = f16vec3(a.xyz) + f16vec3(p.wzy);"
              "return vec4(x, sqrt(float16_t(n.x)));",
              ON_HOST(const vec4 x = half(a); const vec4 y = half(p);
                      return half(dvec4(x.x + y.w, x.y + y.z, x.z + y.y, std::sqrt(n.x)));)},
             {"return vec4(unpackFloat2x16(packFloat2x16(f16vec2(a.xy))), a.zw);",
              ON_HOST(return vec4(vec2(half(a)), a.z, a.w);)}}) {
      check(config, given, 0, kHalves);
    }
  }
}

TEST(Language, HalvesAreRoundedAtEachStep) {
  checkHalves(false);
}

TEST(Language, HalvesInPairsGiveTheSame) {
  checkHalves(true);
}

TEST(Language, HalvesStayPairedRoundALoop) {
  Config config = shaderChips()[1];
  config.features.fp16 = true;
  const auto code = instructionsOf(compile(config, kHalfLoop, kHalves).vertex);
  const auto count = [&](isa::Opcode opcode) {
    return std::ranges::count(code, opcode, &isa::Instruction::opcode);
  };
  EXPECT_EQ(count(isa::Opcode::Hfma), 2);
  EXPECT_EQ(count(isa::Opcode::Hmul), 2);
  EXPECT_EQ(count(isa::Opcode::Hadd), 2);
  EXPECT_EQ(count(isa::Opcode::Imad24), 5);  // x and y twice each, and y.x with itself
}

}  // namespace
}  // namespace warploom::test
