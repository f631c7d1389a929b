// Guards the simulator's speed by counts, which are the same on a busy machine. Each budget is about
// a tenth above what the code took when it was set; docs/performance.md says what to do on a miss.
#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

// For each warp instruction that the larger size adds, so that start-up does not count.
struct Budget {
  const char* program;
  unsigned smallSize;
  unsigned largeSize;
  const char* gpu;
  const char* mode;
  double wakeUps;
  double hostInstructions;
};

constexpr const char* kScene = "layers";  // its size is the side of the frame

constexpr auto kBudgets = std::to_array<Budget>({
    {"saxpy", 16384, 65536, "gtx480", "timed", 4.5, 6600},
    {"saxpy", 16384, 65536, "g80", "timed", 9.0, 11700},
    {"sgemm", 32, 96, "v100", "timed", 1.2, 3050},
    {"reduce", 8192, 40960, "gtx480", "timed", 0.9, 1720},
    {"collatz", 256, 2048, "v100", "timed", 0.56, 1480},
    {"bfs", 512, 2048, "gtx480", "timed", 2.1, 3130},
    {"histogram", 4096, 32768, "gtx480", "timed", 11.9, 13900},
    {"sgemm", 32, 160, "gtx480", "fast", 0.00066, 235},
    {"reduce", 8192, 262144, "gtx480", "fast", 0.0055, 207},
    {"collatz", 256, 8192, "gtx480", "fast", 0.00032, 181},
    {kScene, 32, 96, "g80", "timed", 10.6, 23300},
    {kScene, 32, 160, "mobile", "fast", 0.86, 7200},
});

class Budgets : public CommandTest, public testing::WithParamInterface<Budget> {
 protected:
  // Returns the run's statistics.
  nlohmann::json run(std::vector<std::string> command, unsigned size) {
    const Budget& budget = GetParam();
    const bool draws = budget.program == kScene;
    const std::string program = budget.program;
    const std::string side = std::to_string(size);
    command.insert(command.end(), {WARPLOOM_COMMAND, draws ? "render" : "run", "--gpu", budget.gpu,
                                   "--mode", budget.mode, "--stats", "run.json"});
    if (draws) {
      command.insert(command.end(), {"--size", side + "x" + side, WARPLOOM_SCENES "/" + program + ".toml"});
    } else {
      command.insert(command.end(), {WARPLOOM_PROGRAMS "/bench_" + program, side});
    }
    const Outcome outcome = execute(command);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return nlohmann::json::parse(readFile(folder.path() / "run.json"));
  }

  // What count(size) gains for each further warp instruction. It returns both figures.
  template <class Count>
  static double slopeOf(Count count) {
    const auto [small, smallWork] = count(GetParam().smallSize);
    const auto [large, largeWork] = count(GetParam().largeSize);
    return (large - small) / (largeWork - smallWork);
  }

  static double workOf(const nlohmann::json& statistics) {
    return statistics.at("total").at("warp_instructions");
  }

  // A budget that has grown slack guards nothing.
  static void expectWithin(double count, double budget) {
    EXPECT_LE(count, budget);
    EXPECT_GT(count, budget / 2) << "lower the budget";
  }
};

TEST_P(Budgets, WakeUps) {
  const double wakeUps = slopeOf([&](unsigned size) {
    const nlohmann::json statistics = run({}, size);
    return std::pair<double, double>(statistics.at("host").at("wake_ups"), workOf(statistics));
  });
  expectWithin(wakeUps, GetParam().wakeUps);
}

TEST_P(Budgets, HostInstructions) {
#ifndef WARPLOOM_COUNTS_HOST_INSTRUCTIONS
  GTEST_SKIP() << "the budgets are for a release build by GCC for x86-64";
#endif
  if (readFile("/proc/cpuinfo").find(" avx2") == std::string::npos)
    GTEST_SKIP() << "the budgets are for a host with AVX2";
  const double instructions = slopeOf([&](unsigned size) {
    const std::string counts = "counts-" + std::to_string(size) + "-";
    const double work = workOf(run({"valgrind", "--tool=cachegrind", "--cache-sim=no",
                                    "--trace-children=yes", "--cachegrind-out-file=" + counts + "%p"},
                                   size));
    double total = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
      if (!file.path().filename().string().starts_with(counts)) continue;
      const std::string text = readFile(file.path());
      total += std::stod(text.substr(text.rfind("summary:") + sizeof "summary:"));
    }
    return std::pair(total, work);
  });
  expectWithin(instructions, GetParam().hostInstructions);
}

INSTANTIATE_TEST_SUITE_P(Speed, Budgets, testing::ValuesIn(kBudgets), [](const auto& each) {
  return std::string(each.param.program) + "_" + each.param.gpu + "_" + each.param.mode;
});

}  // namespace
}  // namespace warploom::test
