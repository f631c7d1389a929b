// Mipmaps, against the formulae of the OpenGL 4.5 specification, ASTC, and the images that hold
// them.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "platform/render/texture_image.hpp"
#include "tests/tlm/isa/texture_memory.hpp"
#include "tlm/isa/texture/descriptor_rules.hpp"

namespace warploom::isa {
namespace {

using render::TextureImage;
using render::TextureLevel;
using render::TextureOptions;
using testing::Each;
using testing::ElementsAre;
using testing::FloatNear;
using Levels = std::vector<TextureLevel>;
using Vector = std::array<float, 4>;

LaneCoordinates bitsOf(const Vector& vector) {
  return std::bit_cast<LaneCoordinates>(vector);
}

// All the way to 1x1. `byteAt` takes the level and the byte's index.
Levels pyramid(std::array<unsigned, 3> size, bool isVolume, auto byteAt) {
  Levels levels;
  for (unsigned n = 0;; ++n) {
    TextureLevel& level = levels.emplace_back(TextureLevel{size[0], size[1], size[2], {}});
    for (unsigned i = 0; i < 4 * size[0] * size[1] * size[2]; ++i)
      level.rgba.push_back(byteAt(n, i));
    if (size[0] * size[1] * (isVolume ? size[2] : 1) == 1) return levels;
    for (unsigned axis = 0; axis < (isVolume ? 3U : 2U); ++axis)
      size[axis] = std::max(size[axis] / 2, 1U);
  }
}

Levels noise(std::array<unsigned, 3> size, bool isVolume = false) {
  std::mt19937 random(1);
  return pyramid(size, isVolume, [&](unsigned, unsigned) { return random(); });
}

TextureMemory memoryOf(const TextureImage& image) {
  return {image.descriptor, std::as_bytes(std::span(image.bytes))};
}

Modifiers sampling(Shape shape, Level level) {
  return {.sourceType = Type::F32, .shape = shape, .level = level};
}

// Every texel of a level holds the level's number, so a fetch shows the level of detail.
class LevelProbe {
 public:
  LevelProbe(Shape shape, std::array<unsigned, 3> size, WlMipFilter filter = WL_MIP_LINEAR)
      : shape_(shape),
        memory_(memoryOf(render::makeTextureImage(
            pyramid(size, shape == Shape::Volume, [](unsigned n, unsigned) { return n; }),
            {.mipFilter = filter, .isVolume = shape == Shape::Volume}))) {}

  std::vector<float> of(Level level, const std::vector<Vector>& lanes, LaneMask active = 0xf) {
    std::vector<LaneCoordinates> coordinates(lanes.size());
    std::ranges::transform(lanes, coordinates.begin(), bitsOf);
    std::vector<float> levels;
    for (const auto& colour : memory_.fetch(sampling(shape_, level), coordinates, active))
      levels.push_back(colour[0] * 255);
    return levels;
  }
  float given(float level) { return of(Level::Explicit, {{0, 0, 0, level}})[0]; }

 private:
  Shape shape_;
  TextureMemory memory_;
};

auto isLevel(double level) {
  return FloatNear(static_cast<float>(level), 0.51F / 256);
}

TEST(LevelOfDetail, ComesFromTheLongerStepOfAQuadsFirstLane) {
  LevelProbe probe(Shape::Plane, {100, 20, 1});
  // Across by (3, 4) texels and up by (1, 2); the fourth lane does not count.
  const std::vector<Vector> quad{
      {0.5F, 0.5F, 0, 1}, {0.53F, 0.7F, 0, -1}, {0.51F, 0.6F, 0, -9}, {9, 9, 0, 9}};
  const double level = std::log2(5);
  EXPECT_THAT(probe.of(Level::Implicit, quad), Each(isLevel(level)));
  EXPECT_THAT(probe.of(Level::Implicit, {quad[0], quad[2], quad[1], quad[3]}),
              Each(isLevel(level)));
  EXPECT_THAT(probe.of(Level::Implicit, quad, 0b1000), ElementsAre(0, 0, 0, isLevel(level)));
  EXPECT_THAT(probe.of(Level::Biased, quad),
              ElementsAre(isLevel(level + 1), isLevel(level - 1), 0, isLevel(6)));
  EXPECT_THAT(probe.of(Level::Base, quad), Each(0));
}

TEST(LevelOfDetail, FollowsTheLogarithmOverAllLevels) {
  LevelProbe probe(Shape::Plane, {256, 1, 1});
  for (int step = -20; step < 180; ++step) {
    const double level = step * 0.047;
    EXPECT_THAT(probe.of(Level::Implicit, {{}, {static_cast<float>(std::exp2(level - 8))}, {}, {}}),
                Each(isLevel(std::clamp(level, 0.0, 8.0))));
  }
  EXPECT_THAT(probe.of(Level::Implicit, {{}, {}, {}, {}}), Each(0));
  EXPECT_THAT(probe.of(Level::Implicit, {{}, {NAN}, {}, {}}), Each(0));
  EXPECT_THAT(probe.of(Level::Implicit, {{}, {INFINITY}, {}, {}}), Each(isLevel(8)));
}

TEST(LevelOfDetail, CountsAVolumesDepthAndACubesFace) {
  LevelProbe volume(Shape::Volume, {8, 4, 16});
  EXPECT_THAT(volume.of(Level::Implicit, {{}, {0.25F, 0.75F, 0.375F}, {}, {}}),
              Each(isLevel(std::log2(7))));
  // A face spans 2 units at distance 1, so at distance 4 a unit is 4 of its 32 texels.
  LevelProbe cube(Shape::Cube, {32, 32, 6});
  EXPECT_THAT(cube.of(Level::Implicit, {{0, -4, 0}, {0.75F, -4, 1}, {0, -4, 0}, {0, -4, 0}}),
              Each(isLevel(std::log2(5))));
  // A longer direction is the same one, and a step over an edge is as short as any.
  EXPECT_THAT(cube.of(Level::Implicit, {{1, 2, 4}, {2, 4, 8}, {1, 2, 4}, {1, 2, 4}}), Each(0));
  EXPECT_THAT(
      cube.of(Level::Implicit, {{3.75F, 0, 4}, {4.25F, 0, 4}, {3.75F, 0, 4}, {4.25F, 0, 4}}),
      Each(isLevel(1)));
}

TEST(LevelOfDetail, EachMipFilterChoosesItsLevels) {
  const auto chosen = [](WlMipFilter filter) {
    LevelProbe probe(Shape::Plane, {8, 8, 1}, filter);
    std::vector<float> levels{-1, 0.5F, 0.75F, 1.5F, 2.75F, 7};
    for (float& level : levels) level = std::round(probe.given(level) * 1000) / 1000;
    return levels;
  };
  EXPECT_THAT(chosen(WL_MIP_NONE), Each(0));
  EXPECT_THAT(chosen(WL_MIP_NEAREST), ElementsAre(0, 0, 1, 1, 3, 3));
  EXPECT_THAT(chosen(WL_MIP_LINEAR), ElementsAre(0, 0.5F, 0.75F, 1.5F, 2.75F, 3));
}

// The specification's value of one channel in one level, without any rounding.
double exactSample(const TextureLevel& level, const TextureOptions& options, const Vector& at,
                   bool isLinear, unsigned channel) {
  const std::array<int, 3> sizes{static_cast<int>(level.width), static_cast<int>(level.height),
                                 static_cast<int>(level.depth)};
  const unsigned axes = options.isVolume ? 3 : 2;
  double sum = 0;
  for (unsigned corner = 0; corner < (isLinear ? 1U << axes : 1); ++corner) {
    double weight = 1;
    int texel = 0;
    bool isBorder = false;
    for (unsigned axis = axes; axis-- > 0;) {
      const int size = sizes[axis];
      const double u = static_cast<double>(at[axis]) * size - (isLinear ? 0.5 : 0);
      const int i = static_cast<int>(std::floor(u)) + static_cast<int>(corner >> axis & 1);
      if (isLinear) weight *= 1 - std::abs(u - i);
      const int folded = (i + 64 * size) % (2 * size) - size;
      const std::array wrapped{(i + 64 * size) % size, std::clamp(i, 0, size - 1),
                               size - 1 - (folded >= 0 ? folded : -1 - folded), i};
      isBorder |= options.wrap[axis] == WL_ADDRESS_BORDER && (i < 0 || i >= size);
      texel = texel * size + wrapped[options.wrap[axis]];
    }
    sum += weight * (isBorder ? options.border[channel] : level.rgba[4 * texel + channel] / 255.0);
  }
  return sum;
}

// Coordinates in 256ths make every weight exact. The lanes of one fetch differ in level and filter.
void expectExactSamples(const Levels& levels, const TextureOptions& options,
                        TextureMemory& memory) {
  std::mt19937 random(2);
  std::vector<LaneCoordinates> lanes(kMaxLanes);
  const auto some = [&](unsigned span) {
    return static_cast<float>(random() % (span * 256)) / 256 - 1;
  };
  for (LaneCoordinates& lane : lanes)
    lane = bitsOf({some(3), some(3), some(3), some(levels.size())});
  const auto colours = memory.fetch(
      sampling(options.isVolume ? Shape::Volume : Shape::Plane, Level::Explicit), lanes);
  for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
    const auto at = std::bit_cast<Vector>(lanes[lane]);
    const bool isLinear = (at[3] > 0 ? options.minFilter : options.magFilter) == WL_FILTER_LINEAR;
    const auto first = static_cast<unsigned>(std::max(at[3], 0.0F));
    const double next = std::max<double>(at[3], 0) - first;
    for (unsigned channel = 0; channel < 4; ++channel) {
      ASSERT_NEAR(colours[lane][channel],
                  (1 - next) * exactSample(levels[first], options, at, isLinear, channel) +
                      next * exactSample(levels[first + 1], options, at, isLinear, channel),
                  2e-7);
    }
  }
}

TEST(Mipmaps, FilterAsTheSpecificationSaysAtAnySize) {
  for (const bool isVolume : {false, true}) {
    const Levels levels = isVolume ? noise({6, 11, 9}, true) : noise({37, 16, 1});
    for (unsigned variant = 0; variant < 16; ++variant) {
      const auto mode = [&](unsigned axis) {
        return static_cast<WlAddressMode>((variant + axis) % 4);
      };
      const TextureOptions options{.magFilter = static_cast<WlTextureFilter>(variant >> 2 & 1),
                                   .minFilter = static_cast<WlTextureFilter>(variant >> 3),
                                   .wrap = {mode(0), mode(1), mode(2)},
                                   .border = {0.1F, 0.2F, 0.3F, 0.4F},
                                   .isVolume = isVolume};
      SCOPED_TRACE(variant);
      TextureMemory memory = memoryOf(render::makeTextureImage(levels, options));
      expectExactSamples(levels, options, memory);
    }
  }
}

TEST(Mipmaps, IndicesReadTheGivenLevelAndDirectionsItsFaces) {
  const Levels levels = noise({5, 5, 6});
  TextureMemory memory = memoryOf(render::makeTextureImage(levels, {.minFilter = WL_FILTER_POINT}));
  const auto red = [&](unsigned level, unsigned texel) {
    return static_cast<float>(levels[level].rgba[4 * texel]) / 255;
  };
  const auto fetched =
      memory.fetch({.sourceType = Type::S32, .shape = Shape::Plane, .level = Level::Explicit},
                   {{4, 3, 0, 0}, {1, 1, 0, 1}, {0, 0, 0, 99}, {2, 0, 0, ~0U}});
  EXPECT_THAT((std::array{fetched[0][0], fetched[1][0], fetched[2][0], fetched[3][0]}),
              ElementsAre(red(0, 19), red(1, 3), red(2, 0), red(0, 2)));
  // Face -y, where s is x and t is -z.
  EXPECT_EQ(memory.fetch(sampling(Shape::Cube, Level::Explicit), {bitsOf({1, -2, 1, 1})})[0][0],
            red(1, 3 * 4 + 1));
}

// 257 n over 65535 is n over 255, so the two textures hold the same floats.
TEST(Mipmaps, Rgba8GivesTheSameBitsAsAWiderFormat) {
  for (const Shape shape : {Shape::Line, Shape::Plane, Shape::Volume}) {
    const Levels levels = noise({19, 8, 5}, true);
    const TextureImage narrow =
        render::makeTextureImage(levels, {.magFilter = WL_FILTER_POINT, .isVolume = true});
    TextureImage wide{narrow.descriptor, std::vector<std::uint8_t>(2 * narrow.bytes.size())};
    wide.descriptor.channelBytes = 2;
    wide.descriptor.pitch = wlTiledPitch(&wide.descriptor, 19);
    for (unsigned n = 0; n < levels.size(); ++n) {
      const WlTextureLevel at = wlTextureLevel(&wide.descriptor, n);
      for (unsigned byte = 0; byte < 2 * levels[n].rgba.size(); ++byte) {
        const unsigned row = byte / (8 * at.width);
        wide.bytes.at(at.offset + row / at.height * at.sliceBytes +
                      wlTiledOffset(at.pitch, byte % (8 * at.width), row % at.height)) =
            levels[n].rgba[byte / 2];
      }
    }
    TextureMemory quick = memoryOf(narrow);
    TextureMemory general = memoryOf(wide);
    std::mt19937 random(3);
    const auto some = [&] { return std::uniform_real_distribution<float>(-1, 5)(random); };
    for (unsigned repeat = 0; repeat < 50; ++repeat) {
      std::vector<LaneCoordinates> lanes(kMaxLanes);
      for (LaneCoordinates& lane : lanes) lane = bitsOf({some(), some(), some(), some()});
      const Modifiers instruction = sampling(shape, Level::Explicit);
      ASSERT_EQ(quick.fetch(instruction, lanes), general.fetch(instruction, lanes));
    }
  }
}

// A plane goes by quads, and the first layer of the same texture lane by lane.
TEST(Mipmaps, AQuadAtOnceGivesTheSameBitsAsItsLanesInTurn) {
  std::mt19937 random(4);
  for (unsigned variant = 0; variant < 10; ++variant) {
    const TextureImage image =
        render::makeTextureImage(noise({variant % 2 == 0 ? 32U : 45U, 29, 1}),
                                 {.magFilter = static_cast<WlTextureFilter>(variant != 0),
                                  .wrap = {static_cast<WlAddressMode>(variant % 3),
                                           static_cast<WlAddressMode>(variant / 3 % 3)},
                                  .compresses = variant == 9,
                                  .block = {6, 5}});
    TextureMemory memory = memoryOf(image);
    for (unsigned repeat = 0; repeat < 60; ++repeat) {
      const auto some = [&] {
        return std::ldexp(std::uniform_real_distribution<float>(-1, 1)(random),
                          static_cast<int>(repeat % 30) - 9);
      };
      std::vector<LaneCoordinates> lanes(kMaxLanes);
      for (unsigned lane = 0; lane < kMaxLanes; ++lane)
        lanes[lane] = bitsOf({some(), some(), 0, static_cast<float>(lane & ~3U) / 10 - 1});
      const Level level = repeat < 30 ? Level::Explicit : Level::Implicit;
      const LaneMask active = LaneMask{random()} << 32 | ~0U;
      ASSERT_EQ(memory.fetch(sampling(Shape::Plane, level), lanes, active),
                memory.fetch(sampling(Shape::Planes, level), lanes, active))
          << variant << ' ' << repeat;
    }
  }
}

TEST(Mipmaps, LevelsLieOneAfterAnotherInWholeTiles) {
  const TextureImage image = render::makeTextureImage(noise({20, 9, 1}), {});
  const auto offsetOf = [&](unsigned level) {
    return wlTextureLevel(&image.descriptor, level).offset / WL_TILE_BYTES;
  };
  EXPECT_THAT((std::array{offsetOf(0), offsetOf(1), offsetOf(2), offsetOf(3), offsetOf(4)}),
              ElementsAre(0, 6, 8, 9, 10));
  EXPECT_EQ(image.bytes.size(), 11U * WL_TILE_BYTES);
  WlTexture tooDeep = image.descriptor;
  tooDeep.levels = WL_MAX_TEXTURE_LEVELS + 1;
  EXPECT_FALSE(canSample(tooDeep, sampling(Shape::Plane, Level::Implicit)));
}

TEST(Astc, DecodesBlocksAssembledFromTheStandard) {
  TextureImage image =
      render::makeTextureImage(std::vector{noise({18, 6, 1})[0]},
                               {.magFilter = WL_FILTER_POINT, .compresses = true, .block = {6, 6}});
  const auto put = [&](std::uint64_t column, std::array<std::uint64_t, 2> block) {
    std::memcpy(&image.bytes[wlTiledOffset(image.descriptor.pitch, 16 * column, 0)], &block,
                sizeof block);
  };
  put(0, {0xffff'ffff'ffff'fdfc, 0xffff'9999'3333'0000});  // a void extent: one colour throughout
  put(1, {0, 0});                                          // a reserved mode
  put(2, {0xffff'ffff'ffff'fffc, 0x3c00'3c00'3c00'3c00});  // a void extent in HDR
  const Vector magenta{1, 0, 1, 1};
  EXPECT_THAT(
      memoryOf(image).fetch(sampling(Shape::Plane, Level::Base),
                            {bitsOf({0.3F, 0.9F}), bitsOf({0.4F, 0}), bitsOf({0.9F, 0.5F})}),
      ElementsAre(Vector{0, 0.2F, 0.6F, 1}, magenta, magenta));
  image.descriptor.blockWidth = 7;
  EXPECT_FALSE(canSample(image.descriptor, sampling(Shape::Plane, Level::Base)));
}

TEST(Astc, AFetchSeesTheDecodedLevels) {
  for (const auto block : {std::array{4U, 4U}, {6U, 6U}, {8U, 8U}, {12U, 10U}}) {
    const TextureOptions options{
        .wrap = {WL_ADDRESS_WRAP, WL_ADDRESS_BORDER}, .compresses = true, .block = block};
    const TextureImage image = render::makeTextureImage(noise({45, 29, 1}), options);
    TextureMemory memory = memoryOf(image);
    expectExactSamples(render::decodedLevels(image), options, memory);
  }
}

TEST(TextureImage, GivesItsLevelsBackExactlyOrCompressed) {
  const Levels cube = noise({13, 13, 6});
  EXPECT_TRUE(render::decodedLevels(render::makeTextureImage(cube, {})) == cube);

  const Levels ramps{pyramid({64, 32, 2}, false, [](unsigned, unsigned i) {
    return i / 4 % 64 * (i % 4) / 2 + i / 256;
  })[0]};
  const TextureImage image = render::makeTextureImage(ramps, {.compresses = true});
  EXPECT_EQ(image.bytes.size(), ramps[0].rgba.size() / 4);
  EXPECT_EQ(image.bytes, render::makeTextureImage(ramps, {.compresses = true}).bytes);
  const Levels decoded = render::decodedLevels(image);
  for (std::size_t i = 0; i < ramps[0].rgba.size(); ++i)
    ASSERT_NEAR(decoded[0].rgba[i], ramps[0].rgba[i], 4) << i;
}

TEST(TextureImage, NamesWhatIsWrong) {
  const auto expectRefusal = [](const Levels& levels, const char* cause,
                                const TextureOptions& options = {}) {
    EXPECT_THAT([&] { render::makeTextureImage(levels, options); },
                testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause)));
  };
  const Levels levels = noise({4, 4, 1});
  expectRefusal({}, "1 to 16 levels, not 0");
  expectRefusal({TextureLevel{}}, "no texels");
  expectRefusal({levels[0], levels[2]}, "level 1 of a texture is 1x1x1, not 2x2x1");
  expectRefusal({{2, 2, 1, {1, 2, 3}}}, "has 3 bytes, not 16");
  expectRefusal(levels, "no block of 7x7", {.compresses = true, .block = {7, 7}});
}

}  // namespace
}  // namespace warploom::isa
