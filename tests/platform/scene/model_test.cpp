#include <sys/stat.h>

#include <algorithm>
#include <cmath>

#include "tests/platform/scene/scene_fixture.hpp"

namespace warploom::test {
namespace {

namespace fs = std::filesystem;
using namespace scene;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kModels = "/usr/share/assimp/models/";
constexpr const char* kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

LoadOptions sized(unsigned width, unsigned height) {
  return {Size{width, height}, {}, {}};
}

TEST(Image, APngKeepsItsPixelsAndLosesAlpha) {
  Image image = fourColours();
  image.at(1, 0)[3] = 7;
  EXPECT_EQ(decodeImage(encodePng(image), "x"), fourColours());
}

TEST(Image, AFilesTopRowIsTheLast) {
  const Image image = decodeImage("P5 1 2 255\n\x10\x20", "x");
  EXPECT_EQ(pixel(image, 0, 0), (Pixel{0x20, 0x20, 0x20, 255}));
  EXPECT_EQ(pixel(image, 0, 1), (Pixel{0x10, 0x10, 0x10, 255}));
}

TEST(Image, BadOnesAreRefused) {
  EXPECT_THAT(refusalOf([] { decodeImage("words", "a.png"); }), HasSubstr("a.png: not a PNG"));
  EXPECT_THAT(refusalOf([] { decodeImage("P5 20000 20000 255\n.", "a"); }), HasSubstr("20000x"));
  EXPECT_THAT(refusalOf([] { decodeImage(encodePng(fourColours()).substr(0, 50), "a"); }),
              HasSubstr("cannot decode"));
}

TEST(Image, MipLevelsAreMeansOverTheAreaCovered) {
  EXPECT_EQ(pixel(halved(fourColours()), 0, 0), (Pixel{64, 64, 64, 255}));
  Image image(5, 1);
  for (unsigned x = 0; x < 5; ++x) image.at(x, 0)[0] = 50 * x;
  const std::vector<Image> levels = mipChain(image);
  ASSERT_EQ(levels.size(), 3U);
  EXPECT_EQ(levels[1].at(0, 0)[0], (0 + 50 + 100 / 2) * 2 / 5);
  EXPECT_EQ(levels[1].at(1, 0)[0], (100 / 2 + 150 + 200) * 2 / 5);
  EXPECT_EQ(levels[2].at(0, 0)[0], 100);
}

TEST(Image, Comparison) {
  Image other = fourColours();
  other.at(0, 0)[1] = 3;
  other.at(1, 1)[3] = 0;
  EXPECT_EQ(shareWithin(fourColours(), other, 2), 0.75);
  EXPECT_EQ(shareWithin(fourColours(), other, 3), 1);
  EXPECT_EQ(shareWithin(fourColours(), other, 3, Channels::Rgba), 0.75);
  EXPECT_DOUBLE_EQ(psnr(fourColours(), other), 10 * std::log10(255.0 * 255 / (9.0 / 12)));
}

using Model = SceneTest;

TEST_F(Model, AnObjBringsItsMaterialAndTexture) {
  folder.write("my maps/Paint.PNG", encodePng(fourColours()));
  folder.write("a.mtl", "newmtl m\nKd 1 0.5 0.25\nmap_Kd my maps\\paint.png\n");
  const Scene scene = load("a.obj",
                           "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                           "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
  EXPECT_THAT(scene.warnings, testing::IsEmpty());
  EXPECT_THAT(namesOfFiles(scene), ElementsAre("a.obj", "a.mtl", "my maps/Paint.PNG"));
  ASSERT_EQ(scene.draws.size(), 1U);
  EXPECT_THAT(scene.draws[0].uniforms.at("baseColour"), ElementsAre(1, 0.5, 0.25, 1));
  EXPECT_EQ(scene.textures.at(scene.draws[0].textures.at("baseTexture")).faces[0][0],
            fourColours());
  EXPECT_EQ(scene.meshes[0].count(), 6U);
  EXPECT_THAT(scene.meshes[0].find("normal")->values,
              ElementsAre(0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1));
}

TEST_F(Model, WhatIsMissingOrNotFiniteIsAWarning) {
  folder.write("a.mtl", "newmtl m\nmap_Kd lost.png\n");
  const Scene scene = load("a.obj",
                           "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv nan 0 0\nvt 0 0\n"
                           "f 1/1 2/1 3/1\nf 1/1 2/1 4/1\n");
  EXPECT_THAT(scene.warnings,
              ElementsAre(HasSubstr("lost.png"), HasSubstr("1 primitive with NaN")));
  EXPECT_EQ(scene.meshes.at(0).count(), 3U);
  EXPECT_TRUE(scene.textures.empty());
  EXPECT_THAT(load("b.obj", std::string("mtllib gone.mtl\n") + kTriangle).warnings,
              testing::Contains(HasSubstr("gone.mtl")));
}

TEST_F(Model, BlendedPartsComeLastAndFromBackToFront) {
  folder.write("a.mtl", "newmtl glass\nd 0.5\nnewmtl wall\n");
  std::string text = "mtllib a.mtl\n";
  for (const auto& [material, z] :
       {std::pair{"glass", "5"}, {"glass", "-5"}, {"wall", "9"}, {"glass", "0"}}) {
    text += std::string("o at") + z + "\nusemtl " + material + "\nv 0 0 " + z + "\nv 1 0 " + z +
            "\nv 0 1 " + z + "\nf -3 -2 -1\n";
  }
  const Scene scene = load("a.obj", text);
  std::vector<float> depths;
  for (const Draw& draw : scene.draws) {
    depths.push_back(scene.meshes[draw.mesh].find("position")->values[2]);
    EXPECT_EQ(draw.state.flags, depths.size() == 1 ? WL_DEPTH_WRITE : WL_BLEND);
  }
  EXPECT_THAT(depths, ElementsAre(9, -5, 0, 5));
}

TEST_F(Model, GltfMaterialsSamplersAndNodes) {
  folder.write("a b.png", encodePng(fourColours()));
  const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
  folder.write("a b.bin", {reinterpret_cast<const char*>(corners.data()), sizeof(corners)});
  const Scene scene = load("a.gltf", R"({"asset": {"version": "2.0"}, "scene": 0,
    "scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0}, {"mesh": 0, "scale": [-1, 1, 1]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    "materials": [{"alphaMode": "MASK", "alphaCutoff": 0.25, "pbrMetallicRoughness":
      {"baseColorFactor": [0.214, 0, 1, 1], "baseColorTexture": {"index": 0, "extensions":
        {"KHR_texture_transform": {"offset": [0.25, 0.5], "rotation": 1.5707963, "scale": [2, 3]}}}}}],
    "extensionsUsed": ["KHR_texture_transform"],
    "textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "a%20b.png"}],
    "samplers": [{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}],
    "buffers": [{"uri": "a%20b.bin", "byteLength": 36}], "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}]})");
  EXPECT_THAT(namesOfFiles(scene), ElementsAre("a.gltf", "a b.bin", "a b.png"));
  ASSERT_EQ(scene.draws.size(), 2U);
  EXPECT_EQ(scene.meshes.size(), 1U);
  EXPECT_EQ(scene.programs.size(), 1U);
  EXPECT_EQ(scene.draws[0].state.flags, WL_DEPTH_WRITE | WL_CULL_BACK);
  EXPECT_EQ(scene.draws[1].state.flags, WL_DEPTH_WRITE | WL_CULL_BACK | WL_FRONT_IS_CLOCKWISE);
  EXPECT_THAT(scene.draws[0].uniforms.at("alphaCutoff"), ElementsAre(0.25));
  EXPECT_NEAR(scene.draws[0].uniforms.at("baseColour")[0], 0.5, 1e-3);  // as sRGB
  ASSERT_EQ(scene.textures.size(), 1U);
  const Sampler& sampler = scene.textures[0].sampler;
  EXPECT_EQ(sampler.magFilter, WL_FILTER_POINT);
  EXPECT_EQ(sampler.minFilter, WL_FILTER_LINEAR);
  EXPECT_EQ(sampler.mipFilter, MipFilter::Nearest);
  EXPECT_THAT(sampler.wrap, ElementsAre(WL_ADDRESS_CLAMP, WL_ADDRESS_MIRROR));
  // (0, 0), (0, 1) and (0, 0) go to (0.25 + 3 v, 0.5 - 2 u), and v runs down the picture.
  EXPECT_THAT(
      scene.meshes[0].find("texcoord")->values,
      testing::Pointwise(testing::FloatNear(1e-5), {0.25F, 0.5F, 3.25F, 0.5F, 0.25F, 0.5F}));
}

// It stays clear of the edges, and spans most of the width or the height.
void expectFramed(const Scene& scene) {
  const Image image = renderWithMesa(scene);
  unsigned left = image.width, right = 0, bottom = image.height, top = 0;
  for (unsigned y = 0; y < image.height; ++y) {
    for (unsigned x = 0; x < image.width; ++x) {
      if (pixel(image, x, y) == pixel(image, 0, 0)) continue;
      left = std::min(left, x);
      right = std::max(right, x + 1);
      bottom = std::min(bottom, y);
      top = std::max(top, y + 1);
    }
  }
  ASSERT_TRUE(left > 0 && left < right && right < image.width && bottom > 0 && top < image.height);
  EXPECT_GT(std::max(1.0 * (right - left) / image.width, 1.0 * (top - bottom) / image.height), 0.8);
}

TEST_F(Model, GltfWithIntegerPositionsIsRefused) {
  folder.write("a.bin", std::string(24, '\1'));
  const std::string text = R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "buffers": [{"uri": "a.bin", "byteLength": 24}], "bufferViews": [{"buffer": 0, "byteLength": 24}],
    "accessors": [{"bufferView": 0, "componentType": 5123, "count": 3, "type": "VEC3"}]})";
  EXPECT_THAT(refusalOf([&] { load("a.gltf", text); }), HasSubstr("POSITION is quantised"));
}

TEST_F(Model, IsFramedAtAnyScaleAndShapeOfFrame) {
  expectFramed(load("a.obj", "v 0 0 0\nv 1e-30 0 0\nv 0 1e-30 0\nf 1 2 3\n", sized(200, 60)));
  expectFramed(load("a.obj", "v 0 0 0\nv 1e30 0 0\nv 0 1e30 0\nf 1 2 3\n", sized(60, 200)));
  for (const char* name : {"glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", "OBJ/spider.obj",
                           "OBJ/testline.obj", "OBJ/testpoints.obj"}) {
    SCOPED_TRACE(name);
    expectFramed(loadScene(kModels + std::string(name), sized(160, 120)));
  }
}

std::string refusal(const fs::path& path) {
  return refusalOf([&] { loadScene(path); });
}

TEST_F(Model, RefusalsNameTheCause) {
  ASSERT_EQ(mkfifo((folder.path() / "pipe.obj").c_str(), 0600), 0);
  folder.write("bare.obj", "# nothing but a comment\n");
  folder.write("cut.gltf", R"({"asset": {"version": "2.0")");
  EXPECT_THAT(refusal(folder.path() / "none.obj"), HasSubstr("none.obj: No such"));
  EXPECT_THAT(refusal(folder.path()), HasSubstr("a folder"));
  EXPECT_THAT(refusal(folder.path() / "pipe.obj"), HasSubstr("not a plain file"));
  EXPECT_THAT(refusal(folder.path() / "bare.obj"), HasSubstr("no triangles"));
  EXPECT_THAT(refusal(folder.path() / "cut.gltf"), HasSubstr("not a valid .gltf"));
  EXPECT_THAT(refusalOf([&] { load("a.obj", kTriangle, {{}, {}, {"a=1"}}); }),
              HasSubstr("only a scene file has parameters"));
}

TEST_F(Model, ARefusalSaysHowAssimpEnded) {
#ifdef WARPLOOM_SANITIZE
  GTEST_SKIP() << "ASan ends assimp first";
#endif
  EXPECT_THAT(refusal(fs::path(kModels) / "invalid/OutOfMemory.off"), HasSubstr("MiB of memory"));
  EXPECT_THAT(refusal(fs::path(kModels) / "RAW/WithColor.raw"), HasSubstr("assimp crashed"));
}

void expectSound(const Scene& scene) {
  EXPECT_FALSE(scene.draws.empty());
  const auto isFinite = [](double value) { return std::isfinite(static_cast<float>(value)); };
  for (const Mesh& mesh : scene.meshes) {
    EXPECT_LT(std::ranges::max(mesh.indices), mesh.vertexCount);
    for (const Attribute& attribute : mesh.attributes) {
      EXPECT_EQ(attribute.values.size(), mesh.vertexCount * attribute.components);
      EXPECT_TRUE(std::ranges::all_of(attribute.values, isFinite));
    }
  }
  for (const Draw& draw : scene.draws) {
    EXPECT_TRUE(std::ranges::all_of(draw.uniforms.at("modelViewProjection"), isFinite));
  }
}

TEST(DebiansModels, AllButTheBrokenOnesLoad) {
  const std::vector<std::string> extensions{".gltf", ".glb", ".obj", ".3ds",
                                            ".ply",  ".stl", ".off"};
  // Broken on purpose, empty, in UTF-16, or the binary form of glTF 1.
  constexpr const char* kUnusable =
      "invalid/|wrongTypes/|SchemaFailures/|MissingBin/|RecursiveNodes/|TestNoRootNode/|Infinites|"
      "AllIndicesOutOfRange|texcoord_crash|UTF16|/glTF/.*glb";
  unsigned loaded = 0;
  for (const char* root : {kModels, "/usr/share/glmark2/models"}) {
    for (const fs::path& path : fs::recursive_directory_iterator(root)) {
      if (std::ranges::count(extensions, path.extension().string()) == 0) continue;
      SCOPED_TRACE(path);
      try {
        expectSound(loadScene(path));
        ++loaded;
      } catch (const SceneError& error) {
        EXPECT_THAT(path.string(), testing::ContainsRegex(kUnusable)) << error.what();
        EXPECT_THAT(error.what(), testing::AnyOf(testing::StartsWith(path.string() + ": "),
                                                 testing::StartsWith(path.string() + ":1: ")));
      }
    }
  }
  EXPECT_GT(loaded, 0U);
}

}  // namespace
}  // namespace warploom::test
