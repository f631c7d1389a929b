#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "tlm/config/keys.hpp"
#include "tlm/config/load.hpp"
#include "tlm/config/occupancy.hpp"

namespace warploom {
namespace {

using testing::AllOf;
using testing::HasSubstr;

template <class Load>
std::string complaintOf(Load load) {
  try {
    load();
  } catch (const ConfigError& error) {
    return error.what();
  }
  return "accepted";
}

std::string complaintAbout(const std::vector<std::string>& settings) {
  return complaintOf([&] { loadConfig("g80", settings); });
}

std::string complaintAboutText(std::string_view text) {
  return complaintOf([&] { parseConfig(text, "mine.toml"); });
}

TEST(Presets, HaveTheChipsCounts) {
  EXPECT_EQ(loadConfig("g80").smCount(), 16);
  EXPECT_EQ(loadConfig("GT200").smCount(), 30);
}

TEST(Presets, GiveEveryKeyWithItsProvenance) {
  for (const Preset& preset : presets()) {
    std::istringstream lines{std::string(preset.toml)};
    std::size_t values = 0;
    bool hasBase = false;
    for (std::string line; std::getline(lines, line);) {
      hasBase |= line.starts_with("base =");
      if (line.empty() || line[0] == '#' || line[0] == '[') continue;
      if (line.starts_with("format") || line.starts_with("base =")) continue;
      EXPECT_THAT(line, testing::ContainsRegex("# (published: |fitted: |assumed)"));
      ++values;
    }
    Config config;
    EXPECT_TRUE(hasBase || values == keysOf(config).size()) << preset.name;
  }
}

TEST(Settings, TheL2AndTheCpusTrafficMustBePossible) {
  EXPECT_THAT(complaintAbout({"l2.bytes=1000"}), HasSubstr("l2.bytes (1000) is not a multiple"));
  EXPECT_THAT(complaintAbout({"host.dram_gb_per_s=5"}), HasSubstr("needs memory.shared_with_cpu"));
  EXPECT_EQ(complaintAbout({"host.dram_gb_per_s=5", "memory.shared_with_cpu=true"}), "accepted");
}

TEST(Settings, ApplyInOrder) {
  const std::vector<std::string> settings{"spa.tpcs=3", "spa.tpcs = 5.0", "clock.core_mhz=287.5",
                                          "sm.mul_on_sfu=true", "sm.scheduler=greedy_then_oldest"};
  const Config config = loadConfig("g80", settings);
  EXPECT_EQ(config.spa.tpcs, 5);
  EXPECT_EQ(config.clock.coreMhz, 287.5);
  EXPECT_TRUE(config.sm.mulOnSfu);
  EXPECT_EQ(config.sm.scheduler, "greedy_then_oldest");
}

TEST(Settings, AnUnknownKeySuggestsTheNearest) {
  EXPECT_THAT(complaintAbout({"spa.tpc=4"}), HasSubstr("did you mean 'spa.tpcs'"));
  EXPECT_THAT(complaintAbout({"partitions=4"}), HasSubstr("did you mean 'memory.partitions'"));
  EXPECT_THAT(complaintAbout({"sm.shader_mhz=4"}), HasSubstr("did you mean 'clock.shader_mhz'"));
}

TEST(Settings, AnEndlessKeyGetsNoSuggestion) {
  EXPECT_THAT(complaintAbout({std::string(1'000'000, 'x') + "=4"}),
              HasSubstr("no key has more than 100 characters"));
}

TEST(Settings, AChoiceSetByHandMustBeSpeltExactly) {
  Config config = loadConfig("g80");
  config.graphics.pipeline = "Tiled";
  EXPECT_THAT(complaintOf([&] { validate(config); }),
              HasSubstr("graphics.pipeline must be spelt 'tiled', not 'Tiled'"));
}

TEST(Settings, BadValuesNameTheCause) {
  EXPECT_THAT(complaintAbout({"spa.tpcs=0"}), HasSubstr("spa.tpcs must be from 1 to 128"));
  EXPECT_THAT(complaintAbout({"spa.tpcs=1e30"}), HasSubstr("from 1 to 128"));
  EXPECT_THAT(complaintAbout({"clock.core_mhz=nan"}), HasSubstr("from 1 to"));
  EXPECT_THAT(complaintAbout({"spa.tpcs=2.5"}), HasSubstr("a whole number"));
  EXPECT_THAT(complaintAbout({"clock.core_mhz=575,5"}), HasSubstr("a number, not '575,5'"));
  EXPECT_THAT(complaintAbout({"sm.warp_size=48"}), HasSubstr("a power of two"));
  EXPECT_THAT(complaintAbout({"sm.mul_on_sfu=1"}), HasSubstr("true or false"));
  EXPECT_THAT(complaintAbout({"sm.scheduler=gto"}), HasSubstr("greedy_then_oldest"));
  EXPECT_THAT(complaintAbout({"spa.tpcs"}), HasSubstr("KEY=VALUE"));
}

TEST(Settings, AnImpossibleCombinationNamesBothKeys) {
  EXPECT_THAT(complaintAbout({"sm.warp_size=16", "sm.sp_lanes=32"}),
              AllOf(HasSubstr("sm.sp_lanes (32)"), HasSubstr("sm.warp_size (16)")));
  EXPECT_THAT(complaintAbout({"constant_cache.ways=3"}), HasSubstr("constant_cache.bytes (2048)"));
}

TEST(Variants, StartFromTheirBase) {
  const Config config = parseConfig(
      "\xEF\xBB\xBF"
      "base = \"gt200\"\r\n[spa]\r\ntpcs = 5",
      "v");
  EXPECT_EQ(config.smCount(), 15);
  EXPECT_EQ(parseConfig("spa.tpcs = 5", "v").smCount(), 10);
}

TEST(Variants, ErrorsGiveTheLine) {
  EXPECT_THAT(complaintAboutText("[spa]\n\ntpc = 5"), HasSubstr("mine.toml:3: unknown key"));
  EXPECT_THAT(complaintAboutText("[spa]\ntpcs = = 5"), HasSubstr("mine.toml:2: "));
  EXPECT_THAT(complaintAboutText("[spa]\ntpcs = [5]"), HasSubstr("mine.toml:2: spa.tpcs"));
  EXPECT_THAT(complaintAboutText("[spa]\nbase = 'g80'"), HasSubstr("above the first"));
  EXPECT_THAT(complaintAboutText("base = 80"), HasSubstr("mine.toml:1: base must name a preset"));
  EXPECT_THAT(complaintAboutText("format = 2"), HasSubstr("reads format = 1"));
  EXPECT_THAT(complaintOf([] { loadConfig("g81"); }), HasSubstr("not a preset (g80, gt200"));
}

TEST(Variants, MayBuildOnAFileBesideThemButNotOnThemselves) {
  const auto folder =
      std::filesystem::temp_directory_path() / ("variants " + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  std::ofstream(folder / "a.toml") << "base = 'gt200'\nspa.tpcs = 2";
  std::ofstream(folder / "b.toml") << "base = 'a.toml'\nspa.sms_per_tpc = 7";
  std::ofstream(folder / "c.toml") << "base = 'c.toml'";
  EXPECT_EQ(loadConfig((folder / "b.toml").string()).smCount(), 14);
  EXPECT_THAT(complaintOf([&] { loadConfig((folder / "c.toml").string()); }),
              HasSubstr("lead back"));
  EXPECT_THAT(complaintOf([&] { loadConfig(folder.string()); }), HasSubstr("it is a folder"));
  std::filesystem::remove_all(folder);
}

TEST(Variants, WrittenOnesReadBack) {
  Config config = loadConfig("gt200");
  config.device.name = "a \"quoted\"\nnäme\\";
  config.clock.shaderMhz = 1296.125;
  const Config again = parseConfig(toToml(config), "written");
  EXPECT_EQ(again.device.name, config.device.name);
  EXPECT_EQ(again.clock.shaderMhz, 1296.125);
  EXPECT_EQ(toToml(again), toToml(config));
}

// The expected values follow the CUDA Occupancy Calculator's rules, worked by hand.
TEST(Occupancy, FollowsTheAllocationRules) {
  const Config g80 = loadConfig("g80");
  const auto expectBlocks = [&](BlockDemand demand, unsigned blocks, OccupancyLimit limit) {
    EXPECT_EQ(occupancyOf(g80, demand).blocks, blocks);
    EXPECT_EQ(occupancyOf(g80, demand).limit, limit);
  };
  expectBlocks({256, 10, 40}, 3, OccupancyLimit::WarpSlots);
  expectBlocks({256, 11, 40}, 2, OccupancyLimit::Registers);
  expectBlocks({96, 16, 40}, 4, OccupancyLimit::Registers);  // three warps pay for four
  expectBlocks({32, 4, 40}, 8, OccupancyLimit::BlockSlots);
  expectBlocks({64, 4, 4097}, 3, OccupancyLimit::SharedMemory);
  expectBlocks({512, 17, 40}, 0, OccupancyLimit::Registers);
  EXPECT_EQ(registerBudget(g80, 512), 16);
  EXPECT_EQ(registerBudget(g80, 32), 128);
}

}  // namespace
}  // namespace warploom
