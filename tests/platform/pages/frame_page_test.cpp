// Frames that were really drawn: their statistics against arithmetic, and their page.
#include <map>

#include "tests/platform/pages/browser.hpp"

namespace warploom::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

// Of 16 by 8 pixels, one draw covers all, and a nearer one with other shaders the lowest 3 rows.
constexpr const char* kScene = R"(format = 1
size = [16, 8]
[mesh.sheet]
shape = "grid"
[program.far]
vertex_source = """#version 330 core
in vec2 position;
void main() { gl_Position = vec4(position, 0.5, 1.0); }"""
[program.near]
vertex_source = """#version 330 core
in vec2 position;
void main() { gl_Position = vec4(position.x, position.y * 0.375 - 0.625, 0.0, 1.0); }"""
fragment_source = """#version 330 core
out vec4 result;
void main() {
  result = sin(gl_FragCoord);  // </script><img src=x onerror=alert(1)>
}"""
[[draw]]
mesh = "sheet"
program = "far"
[[draw]]
mesh = "sheet"
program = "near"
)";

class FramePage : public PageTest {
 protected:
  // Writes NAME.html and NAME.json, and returns the page's data.
  json run(const std::string& name, Words words) {
    words.insert(words.end(), {"--report", name + ".html", "--stats", name + ".json"});
    outcome = warploom(words);
    frames = framesIn(name + ".json");
    const std::string page = readFile(folder.path() / (name + ".html"));
    const std::size_t start = page.find('{', page.find("id=\"data\""));
    return json::parse(page.substr(start, page.find("</script>", start) - start));
  }

  json draw(const std::string& name, Words options = {}, const std::string& scene = "two.toml") {
    folder.write(scene, kScene);
    options.insert(options.begin(), {"render", scene});
    return run(name, options);
  }

  [[nodiscard]] json framesIn(const std::string& file) const {
    return json::parse(readFile(folder.path() / file)).at("frames");
  }

  Outcome outcome;
  json frames;
};

TEST_F(FramePage, OverdrawIsWhatTheDrawsCover) {
  const json twiceThenOnce{2, 3 * 16, 1, 5 * 16};
  EXPECT_EQ(draw("a")["frames"][0]["overdrawMap"]["runs"], twiceThenOnce);
  EXPECT_THAT(outcome.err, Not(HasSubstr("launch")));
  EXPECT_EQ(frames.at(0).at("name"), "two");
  EXPECT_EQ(frames.at(0).at("completed"), true);
  EXPECT_EQ(frames.at(0).at("overdraw"), 11.0 / 8);
  EXPECT_EQ(frames.at(0).at("vertex_reuse"), 6.0 / 4);

  EXPECT_EQ(draw("fast", {"--mode", "fast"})["frames"][0]["overdrawMap"]["runs"], twiceThenOnce);
  EXPECT_EQ(frames.at(0).at("overdraw"), 11.0 / 8);
  for (const char* field : {"time_ns", "gpixels_per_s", "dram_bytes_by_kind", "busy_share"})
    EXPECT_TRUE(frames.at(0).at(field).is_null()) << field;

  // A tile shades only what shows, and writes it once.
  EXPECT_EQ(draw("b", {"--set", "graphics.pipeline=tiled"})["frames"][0]["overdrawMap"]["runs"],
            json({1, 16 * 8}));
  EXPECT_EQ(frames.at(0).at("dram_bytes_by_kind").at("colour"), 16 * 8 * 4);
  const std::string comparison = warploom({"compare", "a.json", "b.json"}).out;
  EXPECT_THAT(comparison, testing::StartsWith("frame "));
  EXPECT_THAT(comparison, testing::ContainsRegex("overdraw +1.38 +1.00 +0.727x"));
}

TEST_F(FramePage, ShadersThatShareAnSmEachGetTheirOwnCounts) {
  const Words oneSm{"--set", "spa.tpcs=1", "--set", "spa.sms_per_tpc=1"};
  const json data = draw("a", oneSm);
  const json& shaders = data.at("frames").at(0).at("listings");
  EXPECT_EQ(shaders.size(), 4);
  std::map<std::string, std::uint64_t> sums;
  for (const json& shader : shaders) {
    sums[shader.at("stage")] += shader.at("issued").get<std::uint64_t>();
    for (const json& instruction : shader.at("instructions")) {
      EXPECT_NE(instruction.at("text"), "");
      for (const auto& counter : instruction.at("counters").items())
        sums[counter.key()] += counter.value().get<std::uint64_t>();
    }
  }
  const json& counters = frames.at(0).at("counters");
  EXPECT_EQ(sums["vertex"], counters.at("vertex_instructions"));
  EXPECT_EQ(sums["fragment"], counters.at("pixel_instructions"));
  for (const auto& counter : counters.items()) {
    if (!counter.key().starts_with("cycles_") || counter.key() == "cycles_idle") continue;
    EXPECT_EQ(sums[counter.key()], counter.value()) << counter.key();
  }

  Words unwatched{"render", "two.toml", "--stats", "plain.json"};
  unwatched.insert(unwatched.end(), oneSm.begin(), oneSm.end());
  ASSERT_EQ(warploom(unwatched).status, 0);
  EXPECT_EQ(framesIn("plain.json"), frames);
}

TEST_F(FramePage, OpensWholeFastOrCutShort) {
  const std::string odd = "<img src=x onerror=alert(1)>";
  draw("whole", {"--gpu", "mobile", "--set", "host.dram_gb_per_s=20"}, odd + ".toml");
  const double middle =
      frames[0]["start_ns"].get<double>() + frames[0]["time_ns"].get<double>() / 2;
  draw("partial", {"--gpu", "mobile", "--max-cycles", std::to_string(static_cast<int>(middle))});
  EXPECT_EQ(frames.at(0).at("completed"), false);
  draw("fast", {"--mode", "fast"});

  const json seen = visit({"whole.html", "partial.html", "fast.html"}, 4);
  const json& whole = seen.at("whole.html").at("opened");
  EXPECT_THAT(whole.at("headline").get<std::string>(), testing::StartsWith(odd + " is limited"));
  for (const char* section : {"image", "overdraw"})
    EXPECT_EQ(whole.at("sections").at(section).at("pictures"), json::parse("[[16, 8]]"));
  EXPECT_THAT(whole.at("sections").at("traffic").dump(), HasSubstr("the CPU's"));
  EXPECT_THAT(whole.at("sections").at("funnel").dump(), HasSubstr(R"(["Written","","128"])"));
  EXPECT_THAT(seen.at("whole.html").dump(), HasSubstr(R"(["16","  result = sin(gl_FragCoord);)"));
  EXPECT_THAT(seen.at("partial.html").at("opened").at("notices").dump(), HasSubstr("Partial"));
  EXPECT_FALSE(seen.at("fast.html").at("opened").at("sections").contains("stages"));
}

#ifdef WARPLOOM_LAUNCH_FIRMWARE
TEST_F(FramePage, FirmwaresFramesAreRecordedToo) {
  ASSERT_EQ(warploom({"firmware", WARPLOOM_PAGES_TESTS "/frames.c"}).status, 0);
  const json data = run("boot", {"boot", "firmware.elf"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("3 frames"));
  ASSERT_EQ(frames.size(), 3);
  EXPECT_EQ(frames[1].at("dram_bytes_by_kind").at("colour"), 16 * 8 * 4);
  EXPECT_EQ(frames[2].at("name"), "frame@0x30000000");
  EXPECT_EQ(frames[2].at("completed"), false);
  EXPECT_EQ(frames[2].at("fault").at("kind"), "unmapped");

  EXPECT_EQ(data.at("frames").at(0).at("frames"), 2);
  EXPECT_EQ(data.at("frames").at(0).at("image").at("runs"), json({0x112233, 16 * 8}));
  const json opened = visit({"boot.html"}, 2).at("boot.html").at("opened");
  EXPECT_THAT(opened.at("notices").dump(), HasSubstr("frame 3, frame@0x30000000, faulted"));
}
#endif

TEST_F(FramePage, ASweepsPagePlotsTrafficByKind) {
  folder.write("two.toml", kScene);
  ASSERT_EQ(warploom({"sweep", "two.toml", "--out", ".", "--vary",
                      "graphics.pipeline=tiled,immediate", "--vary", "frame.size=16x8,8x8"})
                .status,
            0);
  const json opened = visit({"report.html"}, 16).at("report.html").at("opened");
  EXPECT_THAT(opened.at("headline").dump(), HasSubstr("of 2 designs"));  // those of one size
  // Each kind's bytes: tiled at both sizes, a gap, and immediate. One kind is the image.
  const json& kinds = opened.at("sections").at("traffic").at("charts").at(0);
  EXPECT_TRUE(std::ranges::any_of(kinds, [](const json& bars) {
    return bars.size() == 5 && bars[0] == 0.512 && bars[1] == 0.256 && bars[2].is_null();
  })) << kinds;
}

}  // namespace
}  // namespace warploom::test
