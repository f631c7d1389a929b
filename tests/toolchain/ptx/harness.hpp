// Compiles small pieces of PTX and runs them against the host's arithmetic.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tlm/config/config.hpp"

namespace warploom::test {

inline constexpr const char* kPtxHeader = ".version 8.0 .target sm_70 .address_size 64 ";

const Config& tesla();
// With fused multiply-add, denormals, exact division, 32-bit multiplies and 64-bit addresses.
const Config& modern();

struct Inputs {
  std::uint64_t a = 0;
  std::uint64_t b = 0;
  std::uint64_t c = 0;
};
using Cases = std::vector<Inputs>;

// Every pair of edge values, then seeded random values of every magnitude.
Cases integerCases(unsigned bits);
Cases floatCases(unsigned bits);

// One thread for each case. `body` finds the inputs in a8, a16, a32, a64 (b and c likewise), has
// predicates p and q and spare registers t16, t32, u32, t64, and leaves its result in d16, d32 or
// d64, whichever it names, or else in p. `declarations` stand before the kernel.
std::vector<std::uint64_t> evaluate(const std::string& body, const Cases& cases,
                                    const Config& config, const std::string& declarations = "");

using Reference = std::function<std::uint64_t(const Inputs&)>;
using Check = std::function<bool(const Inputs&, std::uint64_t result)>;

void expectAll(const std::string& body, const Cases& cases, const Config& config,
               const Check& accepts, const std::string& declarations = "");

// On both chips. The reference is cut to the result's width.
void expectEqual(const std::string& body, const Cases& cases, const Reference& reference);

// Every '#' becomes `bits`.
std::string withWidth(const std::string& text, unsigned bits);

}  // namespace warploom::test
