#include <algorithm>
#include <cmath>
#include <utility>

#include "platform/scene/binding.hpp"
#include "tests/platform/scene/scene_fixture.hpp"

namespace warploom::test {
namespace {

namespace fs = std::filesystem;
using namespace scene;
using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;
using Kind = toolchain::Uniform::Kind;

class SceneFile : public SceneTest {
 protected:
  Scene read(const std::string& text, const std::vector<std::string>& parameters = {}) {
    return load("s.toml", "format = 1\n" + text, {{}, {}, parameters});
  }

  // One square over the whole frame, with this fragment shader. `rest` goes on with its draw.
  Scene screen(const std::string& fragment, const std::string& rest, unsigned size = 2) {
    folder.write("a.vert",
                 "#version 330 core\nin vec4 position; in vec2 texcoord; out vec2 uv;\n"
                 "void main() { gl_Position = position; uv = texcoord; }\n");
    folder.write("a.frag", "#version 330 core\nin vec2 uv; out vec4 result;\n" + fragment);
    return read("size = " + std::to_string(size) +
                "\nmesh.m.shape = 'grid'\nprogram.p = { vertex = 'a.vert', fragment = 'a.frag' }\n"
                "[[draw]]\nmesh = 'm'\nprogram = 'p'\n" +
                rest);
  }
};

TEST_F(SceneFile, MistakesGetTheirLineAndCause) {
  const std::string draw = "mesh.m.shape = 'grid'\n[[draw]]\nmesh = 'm'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"sizes = 3", ":2: unknown key 'sizes'; the keys here are format, size"},
      {"\nsize = [", ":3: "},
      {"size = [9000, 1]", ":2: 'size' must be a whole number from 1 to 8192, not 9000"},
      {"samples = 2", ":2: 'samples' must be 1 or 4, not 2"},
      {"samples = '$n'", ":2: there is no parameter 'n'"},
      {"clear.colour = [255, 0, 0]", ":2: 'colour' must be a number from 0 to 1, not 255"},
      {"clear.depth = nan", ":2: 'depth' must be a number from 0 to 1"},
      {"[mesh]\nshape = 'grid'", ":2: start each mesh with [mesh.NAME]"},
      {"[draw]", ":2: start each draw with [[draw]]"},
      {"[[draw]]\nmesh = 'x'", ":3: there is no [mesh.x]"},
      {"[mesh.m]\nshape = 'grid'\nfile = 'a'", ":4: give 'shape' or 'file', not both"},
      {"[mesh.m]\nshape = 'grid'\nsegments = 99999", ":4: that makes 19999600002 triangles"},
      {"[mesh.m]\nposition = [[0], [1]]", ":2: the mesh has 2 vertices"},
      {"[mesh.m]\nposition = [[0],\n[1, 2]]", ":4: 'position' must be an array of 1 numbers"},
      {"[mesh.m]\nposition = [[0]]\nnormal = [[0], [1]]", ":4: 'normal' has 2 vertices"},
      {"[mesh.m]\nvertices = 3\nindices = [0, 1, 3]",
       ":4: 'indices' must be a whole number from 0 to 2"},
      {"[mesh.m]\nfile = 'none.obj'", ":3: cannot read " + folder.path().string() + "/none.obj"},
      {"[texture.t]\nfile = 's.toml'", ":3: " + folder.path().string() + "/s.toml: not a PNG"},
      {"[program.p]\nvertex = '''\nvoid\n'''", ":3: 'vertex' names a file"},
      {"[camera]\nposition = [0, 0, 0]", ":2: the camera stands on its target"},
      {"[camera]\nnear = 2\nfar = 1", ":2: the camera cannot see from 2 to 1"},
      {draw + "cull = 'rear'", R"(:5: 'cull' must be one of "none", "front", "back", "both")"},
      {draw + "depth_write = 1", ":5: 'depth_write' must be true or false"},
      {draw + "stencil = { ref = 1 }", ":5: unknown key 'ref'"},
      {draw + "uniforms.a = 'b'", ":5: 'a' must be a number"}};
  for (const auto& each : cases) {
    EXPECT_THAT(refusalOf([&] { read(each.first); }), HasSubstr("s.toml" + each.second));
  }
  EXPECT_THAT(refusalOf([&] { load("s.toml", "format = 2"); }), HasSubstr(":1: this version"));
  EXPECT_THAT(read(draw + "uniforms.baseColor = 1").warnings,
              ElementsAre(HasSubstr("s.toml:5: no shader of this draw has 'baseColor'")));
}

TEST_F(SceneFile, OptionsWinAndAreChecked) {
  const Scene plain = read("");
  EXPECT_THAT((std::array{plain.width, plain.height, plain.samples}), ElementsAre(1024, 768, 1));
  const Scene scene = load("s.toml", "format = 1\nsize = 5", {parseSize("30x20"), 4, {}});
  EXPECT_THAT((std::array{scene.width, scene.height, scene.samples}), ElementsAre(30, 20, 4));
  for (const char* bad : {"", "30", "30x", "0x5", "-1x5", "5x8193", "5x5x5", "99999999999x1"}) {
    EXPECT_THROW(parseSize(bad), SceneError) << bad;
  }
  EXPECT_THROW(load("s.toml", "format = 1", {{}, 2, {}}), SceneError);
}

TEST_F(SceneFile, Parameters) {
  const std::string text = R"(samples = "$samples"
    parameters = { samples = 1, n = 1, detail = 2, tint = [1, 1, 1, 1], shape = "cube" }
    mesh.m = { shape = "$shape", triangles = "$detail" }
    [[draw]]
    mesh = "m"
    repeat = "$n"
    step = [0, 0, 0.5]
    uniforms.baseColour = "$tint")";
  EXPECT_EQ(read(text).draws.size(), 1U);
  const Scene scene = read(text, {"n=3", "samples=4", "detail=200", "tint=[0,0.5]", "shape=grid"});
  EXPECT_EQ(scene.samples, 4U);
  EXPECT_EQ(scene.meshes[0].count(), 600U);
  EXPECT_EQ(scene.parameters.at("n"), "3");
  ASSERT_EQ(scene.draws.size(), 3U);
  const auto& last = scene.draws[2].uniforms;
  EXPECT_THAT(last.at("copy"), ElementsAre(2));
  EXPECT_THAT(last.at("baseColour"), ElementsAre(0, 0.5));
  EXPECT_EQ(last.at("model")[14], 1);

  const auto refusal = [&](const char* setting) {
    return refusalOf([&] { read(text, {setting}); });
  };
  EXPECT_THAT(refusal("m=1"), HasSubstr("no parameter 'm'; the scene has detail, n, samples"));
  EXPECT_THAT(refusal("n"), HasSubstr("NAME=VALUE"));
  EXPECT_THAT(refusal("n=many"), HasSubstr("same type"));
  EXPECT_THAT(refusal("n=-1"), AllOf(HasSubstr(":7: 'repeat'"), HasSubstr("parameter 'n'")));
}

TEST_F(SceneFile, WindowsFilesAndTheLinesOfInlineShaders) {
  folder.write("my scene/a b.vert", "\xEF\xBB\xBFone\r\ntwo\r\n");
  const Scene scene = load("my scene/s.TOML",
                           "\xEF\xBB\xBF"
                           "format = 1\r\nmesh.m.vertices = 3\r\n[program.p]\r\n"
                           "vertex = 'a b.vert'\r\ngeometry_source = '''five\r\nsix'''\r\n"
                           "fragment_source = '''\r\neight\r\n'''\r\n"
                           "[[draw]]\r\nmesh = 'm'\r\nprogram = 'p'\r\n");
  const toolchain::ShaderSources& sources = scene.programs.at(0);
  EXPECT_EQ(sources.vertex.text, "one\ntwo\n");
  EXPECT_EQ(sources.geometry->text, std::string(4, '\n') + "five\nsix");
  EXPECT_EQ(sources.fragment.text, std::string(7, '\n') + "eight\n");
  EXPECT_THAT(sources.fragment.name, testing::EndsWith("s.TOML"));
  EXPECT_THAT(namesOfFiles(scene), ElementsAre("my scene/s.TOML", "my scene/a b.vert"));
}

TEST_F(SceneFile, StandardUniforms) {
  const auto uniforms = read(R"(size = [200, 100]
    camera = { position = [0, 0, 5], fov = 90, near = 1, far = 3 }
    light.direction = [0, 2, 0]
    mesh.m.shape = "cube"
    draw = [{ mesh = "m", scale = [2, 1, 1], rotate = [0, 0, 90], translate = [1, 2, 3] }])")
                            .draws.at(0)
                            .uniforms;
  const auto expect = [&](const char* name, const std::vector<double>& values) {
    EXPECT_THAT(uniforms.at(name), Pointwise(DoubleNear(1e-9), values)) << name;
  };
  expect("modelView", {0, 2, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, -2, 1});
  expect("projection", {0.5, 0, 0, 0, 0, 1, 0, 0, 0, 0, -2, -1, 0, 0, -3, 0});
  expect("normalMatrix", {0, 0.5, 0, -1, 0, 0, 0, 0, 1});
  expect("cameraPosition", {0, 0, 5});
  expect("lightDirection", {0, 1, 0});
  expect("viewportSize", {200, 100});
}

// The volume that triangles enclose is positive only if they wind anticlockwise from outside.
TEST_F(SceneFile, ShapesFaceOutwards) {
  const double pi = std::acos(-1);
  for (const auto& [shape, expected] :
       {std::pair{"cube", 8.0}, {"sphere", 4 * pi / 3}, {"torus", 2 * pi * pi * 0.3 * 0.3}}) {
    const Mesh mesh =
        read(std::string("mesh.m = { segments = 64, shape = '") + shape + "' }").meshes[0];
    double volume = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      const auto at = [&](unsigned corner, unsigned axis) {
        return mesh.find("position")->values[mesh.indices[i + corner] * 3 + axis % 3];
      };
      for (unsigned a = 0; a < 3; ++a) {
        volume += at(0, a) * (at(1, a + 1) * at(2, a + 2) - at(1, a + 2) * at(2, a + 1)) / 6;
      }
    }
    EXPECT_NEAR(volume, expected, expected / 100) << shape;
  }
  const Mesh grid = read("mesh.m.shape = 'grid'").meshes[0];
  const std::vector<float>& tangents = grid.find("tangent")->values;
  EXPECT_THAT(std::vector(tangents.begin(), tangents.begin() + 4), ElementsAre(1, 0, 0, 1));
}

TEST_F(SceneFile, AModelAsAMeshOrAsDraws) {
  folder.write("a.obj", "o a\nv 0 0 0\nv 6 0 0\nv 0 8 0\nf 1 2 3\no b\nf 1 3 2\n");
  const Scene scene = read("mesh.m = { file = 'a.obj', fit = true }\n[[draw]]\nmodel = 'a.obj'");
  EXPECT_EQ(scene.meshes[0].count(), 6U);
  EXPECT_FLOAT_EQ(scene.meshes[0].find("position")->values[0], -0.6F);
  EXPECT_EQ(scene.draws.size(), 2U);
}

TEST_F(SceneFile, Binding) {
  const Scene scene = read(R"(texture.t.pattern = "checker"
    mesh.m = { topology = "points", position = [[0]], colour = [[1]], attributes.weight = [-2] }
    [[draw]]
    mesh = "m"
    uniforms = { pair = [-1, 2], half = 0.5, lights = [{ on = true }] }
    textures = { map = "t", maps = ["t", "t"] })");
  const Draw& draw = scene.draws[0];
  const auto attribute = [&](const char* name, std::optional<unsigned> location) {
    return scene.meshes[0].attributes[attributeFor(scene, draw, {name, location})];
  };
  EXPECT_EQ(attribute("colour", 0).name, "colour");
  EXPECT_EQ(attribute("aColour", 3).name, "colour");
  EXPECT_THAT(attributeWords(attribute("w", 5), true), ElementsAre(0xfffffffe));
  EXPECT_THAT(refusalOf([&] { attribute("normal", 0); }),
              HasSubstr(":4: the vertex shader reads 'normal' at location 0, which the mesh 'm' "
                        "lacks; it has position, colour, weight"));

  const auto words = [&](const char* name, Kind kind, unsigned count) {
    return uniformWords(draw, {name, kind, count}).value();
  };
  EXPECT_THAT(words("pair", Kind::Float, 2), ElementsAre(0xbf800000, 0x40000000));
  EXPECT_THAT(words("pair", Kind::Int, 2), ElementsAre(0xffffffff, 2));
  EXPECT_THAT(words("lights[0].on", Kind::Bool, 1), ElementsAre(1));
  EXPECT_FALSE(uniformWords(draw, {"other", Kind::Float, 1, 1, 0, true}));
  EXPECT_THAT(refusalOf([&] { words("other", Kind::Float, 1); }), HasSubstr("does not set it"));
  EXPECT_THAT(refusalOf([&] { words("pair", Kind::Float, 3); }), HasSubstr("takes 3 numbers"));
  EXPECT_THAT(refusalOf([&] { words("pair", Kind::Uint, 2); }), HasSubstr("cannot hold -1"));
  EXPECT_THAT(refusalOf([&] { words("half", Kind::Int, 1); }), HasSubstr("cannot hold 0.5"));

  EXPECT_EQ(textureFor(scene, draw, {"maps", Kind::Sampler2d, 4, 2}, 1), 0U);
  EXPECT_THAT(refusalOf([&] { textureFor(scene, draw, {"map", Kind::SamplerCube}); }),
              HasSubstr("'t' is 2D"));
  EXPECT_THAT(refusalOf([&] { textureFor(scene, draw, {"sky", Kind::Sampler2d}); }),
              HasSubstr("'sky' no texture"));
}

using Mesa = SceneFile;

TEST_F(Mesa, APictureComesOutAsItWentIn) {
  folder.write("a.png", encodePng(fourColours()));
  EXPECT_EQ(renderWithMesa(screen("uniform sampler2D t; void main() { result = texture(t, uv); }",
                                  "textures.t = 't'\n[texture.t]\nfile = 'a.png'")),
            fourColours());
}

TEST_F(Mesa, UniformsOfEachSortAndInitialisers) {
  const Image image = renderWithMesa(screen(
      "uniform float a = 10.0; uniform mat2x3 m; uniform Block { ivec2 b[2]; } block;\n"
      "void main() { result = vec4(a, m[1].x, block.b[1].x, 255) / 255.0; }",
      "colour_mask = 'gb'\nuniforms = { a = 99, m = [1, 2, 3, 4, 5, 6], b = [[7, 8], [9, 0]] }\n"
      "[[draw]]\nmesh = 'm'\nprogram = 'p'\ncolour_mask = 'r'\ndepth_test = 'equal'"));
  EXPECT_EQ(pixel(image, 0, 0), (Pixel{10, 4, 9, 255}));
}

TEST_F(Mesa, StencilAndBlending) {
  // The first two copies fail, and raise the stencil above the reference.
  const Image image = renderWithMesa(screen(
      "uniform int copy; void main() { result = vec4(1 << copy) / 255.0; }",
      "repeat = 5\ndepth_test = 'always'\nblend = { destination = 'one', alpha.op = 'min' }\n"
      "stencil = { compare = 'less', reference = 1, fail = 'increment' }"));
  EXPECT_EQ(pixel(image, 0, 0), (Pixel{4 + 8 + 16, 4 + 8 + 16, 4 + 8 + 16, 4}));
}

TEST_F(Mesa, FourSamplesAreResolved) {
  const Image image = renderWithMesa(read(R"(size = 1
    samples = 4
    camera = { position = [0, 0, 1], height = 2 }
    mesh.m.position = [[0, -9], [9, 0], [0, 9]]
    draw = [{ mesh = "m", uniforms.baseColour = [0.8, 0, 0, 1] }])"));
  EXPECT_EQ(pixel(image, 0, 0), (Pixel{102, 0, 0, 255}));
}

// A texture whose level n has a red of 50 n shows the level of detail.
TEST_F(Mesa, LevelsOfDetailAreTheSpecifications) {
  const auto render = [&](const std::string& lookUp) {
    Scene scene = screen("uniform sampler2D t; void main() { result = " + lookUp + "; }",
                         "textures.t = 't'\n[texture.t]\npattern = 'noise'\nsize = 32", 32);
    std::uint8_t red = 0;
    for (Image& level : scene.textures[0].faces[0]) {
      std::ranges::fill(level.bytes, std::exchange(red, red + 50));
    }
    return renderWithMesa(scene);
  };
  // Along a diagonal, the length of (2, 2) counts, not its larger component.
  EXPECT_EQ(pixel(render("texture(t, vec2(2.0 * uv.x))"), 5, 5)[0], 75);
  const Image named = render("textureLod(t, uv, floor(gl_FragCoord.x) * 0.1)");
  for (unsigned x = 0; x < 32; ++x) EXPECT_EQ(pixel(named, x, 0)[0], 5 * x);
}

TEST(Examples, EachFillsAFairPartOfTheFrameInMesa) {
  unsigned count = 0;
  for (const fs::path& path : fs::directory_iterator(WARPLOOM_SCENES)) {
    if (path.extension() != ".toml") continue;
    Scene scene = loadScene(path, {Size{128, 96}, {}, {}});
    EXPECT_THAT(scene.warnings, testing::IsEmpty());
    const Image image = renderWithMesa(scene);
    scene.draws.clear();
    EXPECT_LT(shareWithin(image, renderWithMesa(scene), 2), 0.9) << path;
    ++count;
  }
  EXPECT_GE(count, 8U);
}

}  // namespace
}  // namespace warploom::test
