// A frame's waveforms and timeline, against its statistics and its listing.
#include <cmath>
#include <iomanip>
#include <regex>
#include <set>

#include "tests/traces/watchers/traced_run.hpp"

namespace warploom::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

constexpr const char* kScene = WARPLOOM_SOURCES "/two_draws.toml";

// An immediate-mode chip without an L2, and a tiled one with.
class TracedFrame : public TracedRun, public testing::WithParamInterface<const char*> {
 protected:
  static Words onChip(Words words) {
    words.insert(words.end(), {"--gpu", GetParam(), "--set", "spa.tpcs=1", kScene});
    return words;
  }

  void render(Words options) {
    options.insert(options.begin(), {"render", "--stats", "run.json"});
    require(warploom(onChip(options)));
    statistics = json::parse(readFile(folder.path() / "run.json"));
  }

  void dump(Words options = {}) {
    options.insert(options.end(), {"--vcd", "run.fst"});
    render(options);
    vcd = parseVcd(require(execute({"fst2vcd", "run.fst"})));
  }

  [[nodiscard]] std::vector<json> slices(const std::string& category) const {
    const json timeline = json::parse(readFile(folder.path() / "t.json"));
    std::vector<json> found;
    for (const json& event : timeline.at("traceEvents")) {
      if (event.value("cat", "") == category) found.push_back(event);
    }
    return found;
  }

  [[nodiscard]] std::vector<std::uint64_t> valuesOf(const std::string& pattern) const {
    std::vector<std::uint64_t> values;
    for (const auto& [path, each] : vcd.signals) {
      if (!matches(pattern, path)) continue;
      for (const VcdChange& change : each.changes) values.push_back(change.value());
    }
    return values;
  }

  [[nodiscard]] std::uint64_t counter(const std::string& name) const {
    return statistics.at("total").at("counters").at(name);
  }
  static bool isTiled() { return GetParam() == std::string("mobile"); }
  static Words phases() {
    return isTiled() ? Words{"binning", "tiles", "finishing"} : Words{"drawing", "finishing"};
  }
  static std::int64_t startOf(const json& slice) {
    return std::llround(slice.at("ts").get<double>() * 1000);
  }
  static std::int64_t endOf(const json& slice) {
    return startOf(slice) + std::llround(slice.at("dur").get<double>() * 1000);
  }
};

INSTANTIATE_TEST_SUITE_P(, TracedFrame, testing::Values("g80", "mobile"),
                         [](const auto& each) { return std::string(each.param); });

TEST_P(TracedFrame, WatchingChangesNeitherImageNorCounter) {
  for (const char* mode : {"timed", "fast"}) {
    render({"--mode", mode, "-o", "plain.png"});
    const json plain = statistics.at("total");
    render({"--mode", mode, "-o", "watched.png", "--vcd", "run.vcd", "--timeline", "t.json"});
    EXPECT_EQ(statistics.at("total"), plain) << mode;
    EXPECT_EQ(readFile(folder.path() / "watched.png"), readFile(folder.path() / "plain.png"));
    EXPECT_EQ(parseVcd(readFile(folder.path() / "run.vcd"))["gpu.graphics.frame"].timesOf(1).size(),
              1);
  }
}

TEST_P(TracedFrame, EveryUnitWorksAndEveryQueueDrains) {
  dump();
  const std::string manual = readFile(WARPLOOM_DOCS "/waveforms.md");
  for (const auto& [path, each] : vcd.signals) {
    EXPECT_THAT(manual, HasSubstr('`' + path.substr(path.rfind('.') + 1) + '`'));
    if (matches("graphics.*.active", path)) {
      EXPECT_FALSE(each.timesOf(1).empty()) << path;
    }
    if (matches("graphics.*.depth", path) || path.ends_with("_warps")) {
      EXPECT_EQ(each.changes.back().value(), 0) << path;
    }
  }
  EXPECT_THAT(valuesOf("graphics.setup.draw"), ElementsAre(0, 1));
  Words seen;
  for (const std::uint64_t phase : valuesOf("graphics.phase")) {
    if (phase != 0) seen.push_back(wordsOf("phase").at(phase));
  }
  EXPECT_EQ(seen, phases());

  // Each of a ROP's transactions has a number of its own, although payloads are used again.
  const std::vector<std::uint64_t> ids = valuesOf("graphics.rop0.from_mmu.sent");
  EXPECT_GT(ids.size(), 8);
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), ids.size());
}

TEST_P(TracedFrame, TheSmsHoldPixelWarpsForAsLongAsTheStatisticsSay) {
  dump();
  std::uint64_t cycles = 0;
  for (const auto& [path, each] : vcd.signals) {
    if (!path.ends_with(".pixel_warps")) continue;
    for (std::size_t i = 0; i + 1 < each.changes.size(); ++i) {
      if (each.changes[i].value() == 0) continue;
      cycles += clock("core").cycleAt(each.changes[i + 1].time) -
                clock("core").cycleAt(each.changes[i].time);
    }
  }
  EXPECT_GT(cycles, 0);
  EXPECT_EQ(cycles, counter("pixel_sm_cycles"));
}

TEST_P(TracedFrame, EachInstructionIsItsOwnShaders) {
  const std::string listing = require(warploom(onChip({"disasm"})));
  std::map<std::pair<std::uint64_t, std::string>, std::string> shaders;
  std::size_t from = 0;
  for (const auto& shader :
       {std::pair{0, "vertex"}, {0, "pixel"}, {1, "vertex"}, {1, "geometry"}, {1, "pixel"}}) {
    const std::size_t end = listing.find("\n\n", from);
    shaders[shader] = listing.substr(from, end - from) + '\n';
    from = end + 1;
  }
  dump();
  const Words texts = wordsOf("instruction");
  const Words stages = wordsOf("stage");
  std::set<std::string> met;
  for (const std::string sm : {"tpc0.sm0.", "tpc0.sm1."}) {
    for (const std::uint64_t time : signal(sm + "issue").timesOf(1)) {
      const auto at = [&](const char* name) { return signal(sm + name).at(time).value(); };
      const std::string& shader = shaders.at({at("draw"), stages.at(at("stage"))});
      std::ostringstream line;
      line << std::hex << std::setfill('0') << std::setw(4) << at("pc") << "  "
           << texts.at(at("instruction")) << '\n';
      ASSERT_THAT(shader, HasSubstr(line.str()));
      met.insert(shader);
    }
  }
  EXPECT_EQ(met.size(), shaders.size());
}

TEST_P(TracedFrame, TheLayoutOpensOnTheChosenFrame) {
  dump({"--vcd-kernel", "frame"});
  const VcdSignal& frame = signal("graphics.frame");
  EXPECT_GT(frame.changes.at(0).time, 0);
  EXPECT_EQ(frame.changes.at(0).value(), 1);

  const std::string layout = readFile(folder.path() / "run.gtkw");
  EXPECT_THAT(layout, HasSubstr("gpu.graphics.rasteriser.active\n"));
  EXPECT_THAT(layout, HasSubstr("gpu.tpc0.sm0.pixel_warps[6:0]\n"));
  std::smatch start;
  ASSERT_TRUE(std::regex_search(layout, start, std::regex(R"(\[timestart\] (\d+))")));
  EXPECT_EQ(frame.at(std::stoull(start[1])).value(), 1);
}

TEST_P(TracedFrame, AnL2ShowsItsLookUpsAndTilesTheirNumbers) {
  dump();
  const auto isSet = [](std::uint64_t value) { return value != 0; };
  EXPECT_EQ(std::ranges::any_of(valuesOf("partition*.l2.hit"), isSet), isTiled());
  EXPECT_EQ(std::ranges::any_of(valuesOf("partition*.l2.miss"), isSet), isTiled());
  const std::vector<std::uint64_t> tiles = valuesOf("graphics.rasteriser.tile");
  const std::uint64_t side = key("tiler", "tile_size");
  EXPECT_EQ(tiles.size(), isTiled() ? (64 / side) * ((48 + side - 1) / side) : 0);
  EXPECT_TRUE(std::ranges::is_sorted(tiles));
}

TEST_P(TracedFrame, TheTimelinesPhasesFillTheFrameAndItsWarpsAddUp) {
  render({"--timeline", "t.json"});
  const json frame = slices("frame").at(0);
  EXPECT_EQ(frame["args"], json::parse(R"({"frame":1,"size":[64,48],"samples":1,"draws":2})"));
  Words names;
  std::int64_t time = startOf(frame);
  for (const json& phase : slices("phase")) {
    names.push_back(phase["name"]);
    EXPECT_EQ(std::exchange(time, endOf(phase)), startOf(phase));
  }
  EXPECT_EQ(time, endOf(frame));
  EXPECT_EQ(names, phases());

  std::map<std::string, std::uint64_t> warps;
  std::map<int, std::int64_t> freeAt;
  for (const char* category : {"shading", "draw", "tile"}) {
    for (const json& slice : slices(category)) {
      EXPECT_GE(startOf(slice), std::max(startOf(frame), freeAt[slice["tid"]])) << slice;
      EXPECT_LE(freeAt[slice["tid"]] = endOf(slice), endOf(frame)) << slice;
      warps[slice["name"]] += slice["args"].value("warps", 0);
    }
  }
  for (const std::string stage : {"vertex", "geometry", "pixel"})
    EXPECT_EQ(warps[stage], counter(stage + "_warps"));
  ASSERT_EQ(slices("draw").size(), 2);
  EXPECT_EQ(slices("draw")[0]["args"]["geometry_warps"], 0);
  EXPECT_EQ(slices("draw")[1]["args"]["geometry_warps"], 1);
  EXPECT_EQ(slices("tile").empty(), !isTiled());
}

TEST_P(TracedFrame, ATimelineThatReachesItsLimitEndsTheFrame) {
  render({"--timeline", "t.json", "--trace-limit", "1GB"});
  const std::size_t limit = readFile(folder.path() / "t.json").find(R"("name":"Phases")");
  render({"--timeline", "t.json", "--trace-limit", std::to_string(limit + 200) + "B"});
  ASSERT_EQ(slices("frame").size(), 1);
  EXPECT_EQ(slices("frame")[0]["args"]["unfinished"], true);
}

TEST_F(TracedRun, AProgramsDumpHasNoSignalOfGraphics) {
  trace("one_warp", {"--vcd-kernel", "2"});
  for (const auto& [path, each] : vcd.signals)
    EXPECT_THAT(path, Not(testing::ContainsRegex("graphics|assembler|rop|pixel|draw")));
}

}  // namespace
}  // namespace warploom::test
