// What is too long for every test run. ./dev verify-rtl runs it.
#include <gtest/gtest.h>

#include <iostream>

#include "tests/rtl/sv/bench.hpp"

namespace warploom::rtl {
namespace {

TEST(Soak, EveryPlacingOfTheRegistersAgrees) {
  for (const unsigned depth : {1, 2, 3, 4, 5, 6, 7, 8, 64}) {
    const Workload workload = CaseGenerator(depth).mixed(20'000);
    Bench bench({.lanes = 1, .depth = depth});
    EXPECT_EQ(bench.firstFault(workload), "") << "at depth " << depth;
    EXPECT_EQ(bench.firstFault(workload, kRoughTraffic), "") << "at depth " << depth;
  }
}

TEST(Soak, AHundredMillionRandomCasesAgree) {
  Bench bench;
  for (unsigned seed = 1; seed <= 1000; ++seed) {
    const Traffic traffic = seed % 10 == 0 ? kRoughTraffic : Traffic{};
    ASSERT_EQ(bench.firstFault(CaseGenerator(seed).mixed(100'000), traffic), "") << "seed " << seed;
    if (seed % 100 == 0) std::cerr << bench.totals().cases << " cases agree\n";
  }
  EXPECT_EQ(bench.totals().cases, 100'000'000U);
}

}  // namespace
}  // namespace warploom::rtl
