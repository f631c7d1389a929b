// Sweeps of scenes and models.
#include "platform/sweep/grid.hpp"
#include "platform/sweep/study_file.hpp"
#include "tests/platform/sweep/sweep_test.hpp"
#include "tlm/config/load.hpp"

namespace warploom::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kScene = R"(format = 1
size = [16, 8]
[parameters]
layers = 1
shader = "a.vert"
[mesh.sheet]
shape = "grid"
[program.flat]
vertex = "$shader"
[[draw]]
mesh = "sheet"
program = "flat"
depth_test = "always"
repeat = "$layers"
)";
const std::string kShader =
    "#version 330 core\nin vec4 position;\nvoid main() { gl_Position = position; }\n";

class SceneSweep : public SweepTest {
 protected:
  SceneSweep() {
    folder.write("art/s.toml", kScene);
    folder.write("art/a.vert", kShader);
    folder.write("art/b.vert", kShader);
  }
};

TEST_F(SceneSweep, VariesParametersLikeKeysAndKeepsEachFrame) {
  sweep(0, {"--vary", "scene.layers=1,3", "art/s.toml", "--size", "8x8", "--vary",
            "graphics.pipeline=immediate,tiled"});
  EXPECT_THAT(column("scene.layers"), ElementsAre("1", "1", "3", "3"));
  EXPECT_THAT(column("rasterised_fragments"), ElementsAre("64", "64", "192", "192"));
  EXPECT_THAT(column("overdraw"), ElementsAre("1", "1", "3", "1"));
  EXPECT_EQ(column("dram_bytes_by_kind_colour").back(), "256");
  for (const std::string& point : column("folder"))
    EXPECT_THAT(read("out/" + point + "/frame.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(SceneSweep, RunsAgainOnlyThePointsThatReadAChangedFile) {
  const Words request{"--mode", "fast", "--vary", "scene.shader=a.vert,b.vert", "art/s.toml"};
  sweep(0, request);
  const Words before = column("folder");
  EXPECT_THAT(sweep(0, request).err, HasSubstr("0 to run"));
  folder.write("art/b.vert", kShader + "// edited\n");
  EXPECT_THAT(sweep(0, request).err, HasSubstr("1 to run"));
  EXPECT_THAT(column("folder"), ElementsAre(before[0], testing::Ne(before[1])));
}

TEST_F(SceneSweep, AStudyMixesScenesModelsAndPrograms) {
  folder.write("art/one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  folder.write("art/study.toml", R"(format = 1
mode = "fast"
[vary]
frame.samples = [1, 4]
[[program]]
path = "s.toml"
samples = 4
parameters = { layers = 2 }
[[program]]
path = "one.obj"
size = "24x8"
)");
  sweep(0, {"art/study.toml", "--program", "'" + kProbe + "'"});
  EXPECT_THAT(column("samples"), ElementsAre("1", "4", "1", "4", "", ""));
  EXPECT_THAT(column("width"), ElementsAre("16", "16", "24", "24", "", ""));
  EXPECT_THAT(column("assembled_primitives"), ElementsAre("4", "4", "1", "1", "", ""));
  EXPECT_EQ(takeStarts().size(), 1);  // samples mean nothing to a program
}

TEST_F(SceneSweep, VariesLoneKeysOneAtATime) {
  sweep(0, {"--mode", "fast", "--vary-alone", "scene.layers=2,1,3", "--vary-alone",
            "frame.size=8x8,8x16", "art/s.toml"});
  EXPECT_THAT(column("rasterised_fragments"), ElementsAre("128", "256", "64", "192"));
}

TEST_F(SceneSweep, SaysWhatIsWrong) {
  const auto expectRefused = [&](const Words& arguments, const std::string& cause) {
    expectRefusal(Words{"sweep", "--out", "out"} + arguments, {cause});
  };
  expectRefused({"--vary", "scene.layer=1,2", "art/s.toml"}, "there is no parameter 'layer'");
  expectRefused({"--size", "big", "art/s.toml"}, "'big' is not a size");
  expectRefused({"--vary", "frame.width=1", "art/s.toml"}, "frame.size and frame.samples");
  expectRefused({"--param", "layers=2", "--vary", "scene.layers=1", "art/s.toml"},
                "both set and varied");
  expectRefused({"--time-kernel", "1", "art/s.toml"}, "no kernels");
  expectRefused({"--program", "art/s.toml 3"}, "takes no arguments");
  expectRefused({"--program", "art/gone.toml"}, "gone.toml");
  expectRefused({"--param", "layers=2", kProbe}, "this sweep draws none");

  sweep(1, {"--mode", "fast", "--vary", "scene.shader=a.vert,c.vert", "art/s.toml"});
  EXPECT_THAT(column("status"), ElementsAre("ok", "invalid"));
  EXPECT_THAT(column("message").back(), HasSubstr("c.vert"));
}

TEST_F(SceneSweep, TheManualsStudiesAreValid) {
  const std::string studies = WARPLOOM_SOURCE_DIR "/examples/studies/";
  sweep(0, {studies + "unified_or_split.toml", "--mode", "fast", "--size", "8x8"});
  EXPECT_EQ(rows().size(), 2 * 6);

  // Its many triangles would take long at any size.
  const sweep::Study study = sweep::readStudy(studies + "immediate_or_tiled.toml");
  const sweep::Grid grid = sweep::gridOf(study, [](const std::string& gpu, const Words& settings) {
    return loadConfig(gpu, settings);
  });
  EXPECT_EQ(grid.chips.size(), 2 * (1 + 3 + 1 + 3 + 3));
  for (const sweep::Chip& chip : grid.chips) EXPECT_EQ(chip.complaint, "");
  Words baseline{"--mode", "fast", "--size", "8x8"};
  for (const std::string& setting : grid.chips.front().sceneSettings)
    baseline = baseline + Words{"--set", setting};
  sweep(0, baseline + Words{study.programs.at(0).file});
}

}  // namespace
}  // namespace warploom::test
