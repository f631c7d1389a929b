// `warploom render` as a user runs it, against Mesa's software renderer.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "platform/render/frame_data.hpp"
#include "platform/scene/load.hpp"
#include "tests/support/command.hpp"
#include "tests/support/mesa_renderer.hpp"
#include "tlm/config/load.hpp"

namespace warploom::test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string kOwn = WARPLOOM_SOURCE "/tests/platform/render/scenes/";
const std::string kExamples = WARPLOOM_SOURCE "/examples/scenes/";
const std::string kAssimp = "/usr/share/assimp/models/";

enum class Bar : std::uint8_t { Colours, Textures };

struct Case {
  const char* name;
  std::string scene;
  Words parameters{};
  unsigned samples = 1;
  Bar bar = Bar::Colours;
  std::optional<scene::Size> size{};
};

constexpr scene::Size kSmall{240, 180};

// clang-format off
const std::vector<Case> kCases{
    {"smooth", kOwn + "soup.toml"},
    {"smooth_msaa", kOwn + "soup.toml", {}, 4},
    {"noperspective", kOwn + "soup.toml", {"style=1"}},
    {"flat_strip", kOwn + "soup.toml", {"style=2", "topology=triangle_strip", "vertices=40", "cull=back"}},
    {"depth_and_facing", kOwn + "soup.toml", {"style=3", "depth_test=greater_equal", "clear_depth=0.2"}},
    {"coordinates", kOwn + "soup.toml", {"style=4", "cull=front"}},
    {"derivatives", kOwn + "soup.toml", {"style=5"}},
    {"tiny", kOwn + "soup.toml", {"vertices=9000", "spread=0.02", "style=2"}, 4},
    {"huge", kOwn + "soup.toml", {"vertices=300", "spread=9.0"}},
    {"lines", kOwn + "soup.toml", {"topology=lines", "corners=2"}},
    {"line_strip", kOwn + "soup.toml", {"topology=line_strip", "vertices=40", "style=2"}},
    {"lines_msaa", kOwn + "soup.toml", {"topology=lines", "corners=2", "vertices=60"}, 4},
    {"sprites", kOwn + "sprites.toml"},
    {"state", kOwn + "state.toml"},
    {"state_msaa", kOwn + "state.toml", {}, 4},
    {"geometry", kOwn + "geometry.toml"},
    {"trilinear", kOwn + "textures.toml", {}, 1, Bar::Textures},
    {"bilinear", kOwn + "textures.toml", {"mip_filter=nearest", "wrap=mirror"}, 1, Bar::Textures},
    {"odd_texture", kOwn + "textures.toml", {"size=[100, 37]"}, 4, Bar::Textures},
    {"unfiltered", kOwn + "textures.toml", {"mip_filter=none", "min_filter=nearest", "mag_filter=nearest"}, 1, Bar::Textures},
    {"triangle", kExamples + "triangle.toml", {}, 1, Bar::Colours, kSmall},
    {"spikes", kExamples + "spikes.toml", {}, 1, Bar::Colours, kSmall},
    {"mirror", kExamples + "mirror.toml", {}, 4, Bar::Textures, kSmall},
    {"showcase", kExamples + "showcase.toml", {}, 1, Bar::Textures, kSmall},
    {"obj", kAssimp + "OBJ/spider.obj", {}, 1, Bar::Textures, kSmall},
    {"gltf", kAssimp + "glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", {}, 1, Bar::Textures, kSmall},
    {"glmark2", "/usr/share/glmark2/models/horse.3ds", {}, 1, Bar::Colours, kSmall},
};
// clang-format on

const Case& caseNamed(std::string_view name) {
  return *std::ranges::find(kCases, name, &Case::name);
}

class Render : public CommandTest {
 protected:
  scene::Image draw(const Case& what, Words arguments) {
    arguments.insert(arguments.begin(), {"render", what.scene, "--stats", "frame.json", "--samples",
                                         std::to_string(what.samples)});
    for (const std::string& parameter : what.parameters)
      arguments.push_back("--param=" + parameter);
    if (what.size)
      arguments.push_back(fmt::format("--size={}x{}", what.size->width, what.size->height));
    const Outcome outcome = warploom(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return scene::decodeImage(readFile(folder.path() / "frame.png"), "frame.png");
  }

  [[nodiscard]] nlohmann::json totals() const {
    return nlohmann::json::parse(readFile(folder.path() / "frame.json"))["total"];
  }

  static scene::Scene load(const Case& what) {
    return scene::loadScene(what.scene, {what.size, what.samples, what.parameters});
  }

  static void expectAlike(const scene::Image& ours, const scene::Scene& scene, Bar bar) {
    const scene::Image mesa = renderWithMesa(scene);
    scene::Scene empty = scene;
    empty.draws.clear();
    EXPECT_LT(shareWithin(mesa, renderWithMesa(empty), 2), 0.97) << "too little is drawn to judge";
    const double figure = bar == Bar::Colours ? shareWithin(ours, mesa, 2) : psnr(ours, mesa);
    RecordProperty(bar == Bar::Colours ? "share" : "decibels", std::to_string(figure));
    EXPECT_GE(figure, bar == Bar::Colours ? 0.995 : 40);
  }
};

class Scenes : public Render, public testing::WithParamInterface<Case> {};
INSTANTIATE_TEST_SUITE_P(, Scenes, testing::ValuesIn(kCases),
                         [](const auto& each) { return each.param.name; });

TEST_P(Scenes, AreMesasInEveryMode) {
  const scene::Image image = draw(GetParam(), {});
  expectAlike(image, load(GetParam()), GetParam().bar);
  EXPECT_TRUE(draw(GetParam(), {"--set=graphics.pipeline=tiled"}) == image);
  EXPECT_TRUE(draw(GetParam(), {"--mode=fast"}) == image);
  EXPECT_TRUE(draw(GetParam(), {"--mode=fast", "--set=graphics.pipeline=tiled",
                                "--set=tiler.tile_size=16", "--set=sm.warp_size=64"}) == image);
}

// Mesa gets the texels that compression has left.
TEST_F(Render, OnMobileIsMesasWithCompressedTextures) {
  const Case& what = caseNamed("mirror");
  scene::Scene scene = load(what);
  for (scene::Texture& texture : scene.textures) {
    const render::TextureImage image = render::imageOf(texture, loadConfig("mobile"));
    ASSERT_EQ(image.descriptor.kind == WL_TEXEL_ASTC, texture.mayCompress);
    for (std::size_t level = 0; const render::TextureLevel& decoded : render::decodedLevels(image))
      texture.faces.at(0).at(level++).bytes = decoded.rgba;
  }
  const scene::Image image = draw(what, {"--gpu=mobile"});
  expectAlike(image, scene, Bar::Textures);
  EXPECT_EQ(totals()["counters"]["copied_bytes"], 0);
  EXPECT_TRUE(draw(what, {"--gpu=mobile", "--set=graphics.pipeline=immediate"}) == image);
}

TEST_F(Render, MissesNoWakeUp) {
  for (const char* name : {"state_msaa", "geometry"}) {
    Case what = caseNamed(name);
    what.size = {64, 48};
    for (const char* chip : {"--gpu=g80", "--gpu=mobile"}) {
      draw(what, {chip});
      const nlohmann::json sleeping = totals();
      draw(what, {chip, "--set=simulation.wake_every_cycle=true"});
      EXPECT_EQ(nlohmann::json::diff(sleeping, totals()).dump(), "[]") << name << " " << chip;
    }
  }
}

TEST_F(Render, CountsTheSameWorkInFastMode) {
  for (const char* chip : {"--gpu=g80", "--gpu=mobile"}) {
    draw(caseNamed("state"), {chip});
    const nlohmann::json timed = totals()["counters"];
    draw(caseNamed("state"), {chip, "--mode=fast"});
    const nlohmann::json fast = totals()["counters"];
    EXPECT_GT(fast["discarded_fragments"], 0);
    for (const auto& [name, count] : fast.items()) EXPECT_EQ(count, timed[name]) << name;
  }
}

TEST_F(Render, GivesTheLineOfAShadersErrorAndKeepsTheOldFrame) {
  folder.write("bad.frag",
               "#version 330 core\nout vec4 result;\nvoid main() {\n  result = nonsense;\n}\n");
  folder.write("scene.toml",
               "format = 1\nmesh.m.shape = 'cube'\nprogram.p.fragment = 'bad.frag'\n"
               "[[draw]]\nmesh = 'm'\nprogram = 'p'\n");
  folder.write("frame.png", "old");
  expectRefusal({"render", "scene.toml"}, {"bad.frag:4:", "nonsense"});
  EXPECT_EQ(readFile(folder.path() / "frame.png"), "old");
}

TEST_F(Render, CompareSaysWhenFramesAreNotTheSameWork) {
  const auto comparedWith = [&](const std::string& option) {
    const std::string scene = kExamples + "fill.toml";
    EXPECT_EQ(warploom({"render", scene, "--size=16x16", "--stats=a.json"}).status, 0);
    EXPECT_EQ(warploom({"render", scene, "--size=16x16", "--stats=b.json", option}).status, 0);
    return warploom({"compare", "a.json", "b.json"}).out;
  };
  EXPECT_THAT(comparedWith("--param=layers=2"),
              HasSubstr("differs in draws, assembled_primitives"));
  EXPECT_THAT(comparedWith("--gpu=mobile"), testing::Not(HasSubstr("not the same work")));
}

TEST_F(Render, RefusesWithTheCause) {
  const std::string triangle = kExamples + "triangle.toml";
  folder.write("broken.gltf", "{ not json");
  expectRefusal({"render", "broken.gltf"}, {"broken.gltf"});
  expectRefusal({"render", "absent.obj"}, {"absent.obj"});
  expectRefusal({"render", triangle, "--size=9000x10"}, {"8192"});
  expectRefusal({"render", triangle, "--samples=2"}, {"--samples"});
  expectRefusal({"render", triangle, "--param=absent=1"}, {"absent"});
  expectRefusal({"render", triangle, "-o", "no/such/folder.png"}, {"no/such/folder.png"});
  expectRefusal({"render", triangle, "-o", "a", "--stats", "a"}, {"the same file"});
  expectRefusal({"render", triangle, "--set=graphics.vertex_sms=16"}, {"none of the 16 SMs"});

  const Outcome outcome =
      warploom({"render", triangle, "--size=4096x4096", "--set=memory.megabytes=64"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("does not fit in video memory"));
  EXPECT_THAT(warploom({"render", kExamples + "spikes.toml", "--set=sm.registers=256"}).err,
              testing::ContainsRegex("spikes.toml:[0-9]+: .*too many registers"));
}

TEST_F(Render, DoesNotOverwriteATextureOfTheScene) {
  const std::string png = scene::encodePng({2, 2});
  folder.write("frame.png", png);
  folder.write("scene.toml",
               "format = 1\nmesh.m.shape = 'cube'\ntexture.t.file = 'frame.png'\n"
               "[[draw]]\nmesh = 'm'\ntextures.baseTexture = 't'\n");
  expectRefusal({"render", "scene.toml"}, {"would overwrite 'frame.png'"});
  expectRefusal({"render", "scene.toml", "-o", "a.png", "--stats", "frame.png"}, {"--stats would"});
  EXPECT_EQ(readFile(folder.path() / "frame.png"), png);
}

}  // namespace
}  // namespace warploom::test
