// What leaves the process or enters it: statistics, their manual, and the run's options.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>

#include "io/output_file.hpp"
#include "platform/report/counter_table.hpp"
#include "platform/report/statistics.hpp"
#include "tests/platform/report/sample_run.hpp"
#include "tests/support/scratch_folder.hpp"

namespace warploom::report {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using test::readFile;
using testing::HasSubstr;
using testing::ThrowsMessage;

json statisticsOf(const RunRecord& run) {
  std::stringstream text;
  writeStatistics(text, run);
  return json::parse(text);
}

LaunchRecord faultedLaunch() {
  LaunchRecord launch = sampleLaunch("k");
  launch.fault = {isa::FaultKind::Unmapped, 0x1234, true, 3, 5, {2, 1, 0}, 17};
  return launch;
}

std::ptrdiff_t filesIn(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

TEST(Statistics, HoldTheConfigurationAndEachLaunch) {
  const json run = statisticsOf(sampleRun({sampleLaunch("_Z4copyPf"), sampleLaunch("_Z4copyPf")}));
  EXPECT_EQ(run.at("schema"), 1);
  EXPECT_EQ(run.at("config").at("spa").at("tpcs"), 8);
  EXPECT_EQ(run.at("config").at("features").at("fp64"), false);
  EXPECT_EQ(run.at("total").at("time_ns"), 1e6);
  ASSERT_EQ(run.at("kernels").size(), 2);

  const json expected = json::parse(R"({
    "name": "copy", "symbol": "_Z4copyPf", "grid": [8, 4, 1], "start_ns": 2000, "time_ns": 100000,
    "cycles": 135000, "warp_instructions": 108000, "thread_instructions": 2592000,
    "registers_per_thread": 16, "blocks_per_sm": 2, "occupancy_limit": "registers",
    "achieved_occupancy": 0.5, "coalescing_efficiency": 0.125, "transactions_per_access": 16,
    "bank_conflict_factor": 3, "divergent_branch_share": 0.25, "active_lane_share": 0.75,
    "fp32_gflops": 34.56, "dram_gb_per_s": 43.2, "emulated": [], "completed": true, "fault": null})");
  const json& kernel = run.at("kernels").at(1);
  for (const auto& field : expected.items()) {
    EXPECT_EQ(kernel.at(field.key()), field.value()) << field.key();
  }
  EXPECT_EQ(kernel.at("partitions").at(2).at("read_bytes"), 2'000'000);
  EXPECT_EQ(kernel.at("counters").at("cycles_memory"), 1'404'000);
}

TEST(Statistics, InFastModeLeaveOutWhatWasNotModelled) {
  const json kernel = statisticsOf(sampleRun({sampleLaunch("k")}, Mode::Fast)).at("kernels").at(0);
  for (const char* field : {"time_ns", "start_ns", "cycles", "fp32_gflops", "partitions",
                            "achieved_occupancy", "coalescing_efficiency"}) {
    EXPECT_TRUE(kernel.at(field).is_null()) << field;
  }
  EXPECT_FALSE(kernel.at("counters").contains("dram_read_bytes"));
  EXPECT_EQ(kernel.at("counters").at("branches"), 4000);
}

TEST(Statistics, DescribeAFault) {
  const json kernel = statisticsOf(sampleRun({faultedLaunch()})).at("kernels").at(0);
  EXPECT_EQ(kernel.at("completed"), false);
  EXPECT_EQ(kernel.at("fault"), json::parse(R"({"kind": "unmapped", "address": 4660,
    "is_write": true, "code_offset": 24, "sm": 5, "block": [2, 1, 0], "thread": 17})"));
}

TEST(Statistics, StayValidWithNoLaunchOrAnOddName) {
  EXPECT_EQ(statisticsOf(sampleRun({})).at("kernels"), json::array());
  EXPECT_EQ(statisticsOf(sampleRun({sampleLaunch("a\"\n\xff")})).at("kernels").at(0).at("name"),
            "a\"\n\uFFFD");
}

TEST(Manual, DefinesEveryCounterAsTheTableDoes) {
  std::string rows;
  std::set<std::string_view> names;
  for (const CounterInfo& info : counterTable()) {
    EXPECT_TRUE(names.insert(info.name).second) << info.name << " names two counters";
    rows += fmt::format("| `{}` | {} | {} | {} |\n", info.name, info.unit,
                        info.modes == Modes::Both ? "both" : "timed", info.definition);
  }
  EXPECT_TRUE(readFile(WARPLOOM_SOURCE_DIR "/docs/statistics.md").ends_with("---|\n" + rows))
      << "docs/statistics.md must end with these rows:\n"
      << rows;
}

TEST(Manual, NamesEveryField) {
  const std::string manual = readFile(WARPLOOM_SOURCE_DIR "/docs/statistics.md");
  const json run = statisticsOf(sampleRun({faultedLaunch()}));
  const json& kernel = run.at("kernels").at(0);
  for (const json& object : {run, run.at("host"), run.at("peaks"), kernel, kernel.at("fault"),
                             kernel.at("partitions").at(0)}) {
    for (const auto& field : object.items()) {
      EXPECT_NE(manual.find('`' + field.key() + '`'), std::string::npos) << field.key();
    }
  }
}

TEST(OutputFile, KeepsTheOldContentsUntilTheNewAreWhole) {
  const test::ScratchFolder folder;
  const fs::path path = folder.path() / "s.json";
  folder.write("s.json", "old");
  const auto failHalfway = [](std::ostream& out) { (out << "ne").setstate(std::ios::badbit); };
  EXPECT_THROW(io::writeWhole(path, failHalfway), std::system_error);
  io::checkWritable(path);
  EXPECT_EQ(readFile(path), "old");
  EXPECT_EQ(filesIn(folder.path()), 1);

  io::writeWhole(path, [](std::ostream& out) { out << "new"; });
  EXPECT_EQ(readFile(path), "new");
  EXPECT_EQ(filesIn(folder.path()), 1);
}

TEST(OutputFile, WritesThroughALink) {
  const test::ScratchFolder folder;
  folder.write("real", "old");
  fs::create_symlink("real", folder.path() / "link");
  io::writeWhole(folder.path() / "link", [](std::ostream& out) { out << "new"; });
  EXPECT_EQ(readFile(folder.path() / "real"), "new");
}

void exportVariables(const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
}

class Environment : public testing::Test {
 protected:
  void SetUp() override { TearDown(); }
  void TearDown() override {
    for (const auto& variable : toEnvironment(RunOptions{})) unsetenv(variable.first.c_str());
  }
};

TEST_F(Environment, WithNothingSetMeansATimedG80) {
  const RunOptions options = optionsFromEnvironment();
  EXPECT_EQ(options.config.smCount(), 16);
  EXPECT_EQ(options.mode, Mode::Timed);
  EXPECT_FALSE(options.strict);
  EXPECT_TRUE(options.statistics.empty());
}

TEST_F(Environment, CarriesEveryOption) {
  const Config config = loadConfig("gt200", std::vector<std::string>{"clock.core_mhz=601.25"});
  exportVariables(toEnvironment({config, Mode::Fast, true, "my stats.json", "/a/receipt"}));
  const RunOptions options = optionsFromEnvironment();
  EXPECT_EQ(options.config.smCount(), 30);
  EXPECT_EQ(options.config.clock.coreMhz, 601.25);
  EXPECT_EQ(options.mode, Mode::Fast);
  EXPECT_TRUE(options.strict);
  EXPECT_EQ(options.statistics, fs::current_path() / "my stats.json");
  EXPECT_EQ(options.receipt, "/a/receipt");
}

TEST_F(Environment, RefusesAnUnknownMode) {
  exportVariables({{"WARPLOOM_MODE", "quick"}});
  EXPECT_THAT([] { optionsFromEnvironment(); }, ThrowsMessage<ConfigError>(HasSubstr("quick")));
}

}  // namespace
}  // namespace warploom::report
