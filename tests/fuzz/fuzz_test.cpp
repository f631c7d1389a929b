// Keeps the fuzzer's targets working, and what it has found mended.
#include <gtest/gtest.h>

#include "io/input_file.hpp"
#include "tests/fuzz/target.hpp"

namespace warploom::test {
namespace {

using Fuzzing = testing::TestWithParam<const Target*>;

TEST_P(Fuzzing, AcceptsItsSeedsAndRefusesNoise) {
  const Inputs seeds = GetParam()->seeds();
  ASSERT_FALSE(seeds.empty());
  for (const std::string& seed : seeds) EXPECT_TRUE(GetParam()->take(seed)) << seed;
  EXPECT_FALSE(GetParam()->take("@ neither code, nor a file, nor a packet"));
}

INSTANTIATE_TEST_SUITE_P(, Fuzzing, testing::ValuesIn(kTargets),
                         [](const auto& each) { return std::string(each.param->name); });

// findings/TARGET/ has the inputs that once crashed, hung or broke a sanitizer's rule.
TEST(Findings, AreSurvived) {
  unsigned count = 0;
  for (const Target* target : kTargets) {
    std::error_code absent;
    const std::string folder = WARPLOOM_SOURCE_DIR "/tests/fuzz/findings/";
    for (const auto& file : std::filesystem::directory_iterator(folder + target->name, absent)) {
      EXPECT_NO_THROW(target->take(io::readFile(file))) << file;
      ++count;
    }
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace warploom::test
