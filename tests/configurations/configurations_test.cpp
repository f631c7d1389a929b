// The examples on random chips. Each program checks its results against the host, and a frame must
// be the same in both modes. WARPLOOM_FIRST_CHIP and WARPLOOM_CHIPS choose the seeds.
#include <array>

#include "tests/configurations/random_chip.hpp"
#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

using Arguments = std::vector<std::string>;

constexpr std::array kExamples{WARPLOOM_EXAMPLES};
constexpr std::array kScenes{"layers.toml", "mirror.toml", "spikes.toml"};
constexpr unsigned kExamplesPerChip = 3;

unsigned numberIn(const char* variable, unsigned otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoul(text) : otherwise;
}

class RandomChips : public CommandTest, public testing::WithParamInterface<unsigned> {
 protected:
  // A hang that the watchdog misses ends at the time limit.
  [[nodiscard]] Outcome onChip(const char* command, const Arguments& rest) const {
    Arguments words{"timeout", "120", WARPLOOM_COMMAND, command, "--gpu", chip.base};
    for (const std::string& setting : chip.settings) words.insert(words.end(), {"--set", setting});
    words.insert(words.end(), rest.begin(), rest.end());
    Outcome outcome = execute(words);
    std::string line;
    for (const std::string& word : words) line += word + ' ';
    EXPECT_EQ(outcome.status, 0) << line << '\n' << outcome.out << outcome.err;
    return outcome;
  }

  const RandomChip chip = randomChip(GetParam());
};

TEST_P(RandomChips, RunTheExamples) {
  for (unsigned turn = 0; turn < kExamplesPerChip; ++turn) {
    const std::string name = kExamples[(GetParam() * kExamplesPerChip + turn) % kExamples.size()];
    // Its ballots count on 32 lanes.
    if (name == "compaction" && chip.config.sm.warpSize < 32) continue;
    Arguments program{WARPLOOM_PROGRAMS "/" + name};
    if (name == "matmul") program.emplace_back("48");
    EXPECT_THAT(onChip("run", program).out, testing::StartsWith(name + " PASS"));
  }
}

TEST_P(RandomChips, DrawTheSameFrameInBothModes) {
  const std::string scene = WARPLOOM_SCENES "/" + std::string(kScenes[GetParam() % kScenes.size()]);
  for (const std::string mode : {"timed", "fast"})
    std::ignore = onChip("render", {"--mode", mode, "--size", "40x30", "-o", mode + ".png", scene});
  EXPECT_TRUE(readFile(folder.path() / "timed.png") == readFile(folder.path() / "fast.png"));
}

const unsigned kFirst = numberIn("WARPLOOM_FIRST_CHIP", 0);
INSTANTIATE_TEST_SUITE_P(, RandomChips,
                         testing::Range(kFirst, kFirst + numberIn("WARPLOOM_CHIPS", 8)),
                         [](const auto& each) { return std::to_string(each.param); });

}  // namespace
}  // namespace warploom::test
