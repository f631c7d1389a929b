#include "tests/toolchain/ptx/harness.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <utility>

#include "tests/support/kernel_runner.hpp"
#include "tlm/config/load.hpp"
#include "toolchain/ptx_module.hpp"

namespace warploom::test {
namespace {

constexpr unsigned kRandomCases = 2000;
constexpr unsigned kThreads = 64;

std::uint64_t lowBits(std::uint64_t value, unsigned bits) {
  return bits == 64 ? value : value & ((std::uint64_t{1} << bits) - 1);
}

unsigned resultBits(const std::string& body) {
  for (const unsigned bits : {64, 32, 16}) {
    if (body.find(withWidth("d#", bits)) != std::string::npos) return bits;
  }
  return 1;
}

Cases combine(const std::vector<std::uint64_t>& edges,
              const std::function<std::uint64_t()>& random) {
  Cases cases;
  for (const std::uint64_t a : edges) {
    for (const std::uint64_t b : edges)
      cases.push_back({a, b, edges[cases.size() * 7 / 3 % edges.size()]});
  }
  for (unsigned i = 0; i < kRandomCases; ++i) cases.push_back({random(), random(), random()});
  return cases;
}

// Narrow inputs are cut from wide ones, so the words that hold them have stray upper bits.
std::string kernelAround(const std::string& body) {
  std::string text = R"(.entry k(.param .u64 in, .param .u64 out) {
    .reg .pred p, q;  .reg .b16 t16, d16;  .reg .b32 i, t32, u32, d32;  .reg .b64 at, t64, d64;
    mad.lo.u32 i, %ctaid.x, %ntid.x, %tid.x;
    ld.param.u64 at, [in];  mad.wide.u32 at, i, 24, at;)";
  unsigned offset = 0;
  for (const char name : {'a', 'b', 'c'}) {
    std::string load =
        ".reg .b8 ?8; .reg .b16 ?16; .reg .b32 ?32; .reg .b64 ?64;"
        "ld.global.b64 ?64, [at+#]; cvt.u32.u64 ?32, ?64; cvt.u16.u64 ?16, ?64; cvt.u8.u64 ?8, "
        "?64;";
    std::ranges::replace(load, '?', name);
    text += withWidth(load, std::exchange(offset, offset + 8));
  }
  const unsigned bits = resultBits(body);
  text += '\n' + body + "\nld.param.u64 at, [out];  mad.wide.u32 at, i, 8, at;";
  return text +
         (bits == 1 ? "@p st.global.b32 [at], 1;}" : withWidth("st.global.b# [at], d#;}", bits));
}

}  // namespace

const Config& tesla() {
  static const Config kConfig = loadConfig("gt200");
  return kConfig;
}

const Config& modern() {
  static const Config kConfig = [] {
    Config config = tesla();
    config.features.fusedMultiplyAdd = config.features.multiply32 = true;
    config.features.fp32Denormals = config.compiler.exactDivision = true;
    config.features.addressBits = 64;
    return config;
  }();
  return kConfig;
}

std::string withWidth(const std::string& text, unsigned bits) {
  std::string result;
  for (const char c : text) result += c == '#' ? std::to_string(bits) : std::string(1, c);
  return result;
}

Cases integerCases(unsigned bits) {
  std::vector<std::uint64_t> edges = {0, 1, 2, 3, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256};
  for (const unsigned bit : {15, 16, 23, 24, 31, 32, 63}) {
    for (const int delta : {-1, 0, 1}) edges.push_back((std::uint64_t{1} << bit) + delta);
  }
  for (const int negative : {-1, -2, -3, -128}) edges.push_back(negative);
  std::mt19937_64 random(bits);
  return combine(edges, [&] {
    const unsigned length = 1 + random() % bits;
    const std::uint64_t value = lowBits(random(), random() % 2 == 0 ? bits : length);
    return random() % 4 == 0 ? -value : value;
  });
}

Cases floatCases(unsigned bits) {
  const unsigned fractionBits = bits == 32 ? 23 : 52;
  const std::uint64_t unit = std::uint64_t{1} << fractionBits;
  const std::uint64_t bias = bits == 32 ? 127 : 1023;
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  std::vector<std::uint64_t> edges;
  for (const std::uint64_t exponent :
       {0UL, 1UL, bias - 1, bias, bias + 1, 2 * bias, 2 * bias + 1}) {
    for (const std::uint64_t fraction : {0UL, 1UL, unit / 2, unit - 1}) {
      edges.push_back(exponent * unit + fraction);
      edges.push_back(sign + exponent * unit + fraction);
    }
  }
  std::mt19937_64 random(bits);
  return combine(edges, [&] {
    std::uint64_t value = lowBits(random(), bits);
    if (random() % 2 == 0)
      value = (value & (sign | (unit - 1))) + (bias - 4 + random() % 40) * unit;
    // Short fractions make exact results and ties.
    const std::uint64_t tail = lowBits(~std::uint64_t{0}, random() % fractionBits);
    const std::uint64_t shape = random() % 4;
    if (shape == 0) return value | tail;
    return shape == 1 ? value & ~tail : value;
  });
}

std::vector<std::uint64_t> evaluate(const std::string& body, const Cases& cases,
                                    const Config& config, const std::string& declarations) {
  const toolchain::PtxModule module(kPtxHeader + declarations + kernelAround(body), "test.ptx");
  const auto blocks = static_cast<std::uint32_t>((cases.size() + kThreads - 1) / kThreads);
  Cases padded = cases;
  padded.resize(std::size_t{blocks} * kThreads, cases.back());
  KernelRunner runner;
  const std::uint64_t in = runner.upload(padded);
  const std::uint64_t out = runner.allocate(8 * padded.size());
  EXPECT_FALSE(runner.run(module.compile("k", config), {blocks}, {kThreads}, in, out)) << body;
  return runner.download<std::uint64_t>(out, cases.size());
}

void expectAll(const std::string& body, const Cases& cases, const Config& config,
               const Check& accepts, const std::string& declarations) {
  const std::vector<std::uint64_t> results = evaluate(body, cases, config, declarations);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (accepts(cases[i], results[i])) continue;
    FAIL() << body << (&config == &tesla() ? " (Tesla)" : "") << std::hex << " gives " << results[i]
           << " for " << cases[i].a << ", " << cases[i].b << ", " << cases[i].c;
  }
}

void expectEqual(const std::string& body, const Cases& cases, const Reference& reference) {
  const unsigned bits = resultBits(body);
  for (const Config* config : {&tesla(), &modern()}) {
    expectAll(body, cases, *config, [&](const Inputs& inputs, std::uint64_t result) {
      return result == lowBits(reference(inputs), bits);
    });
  }
}

}  // namespace warploom::test
