// Expected values are worked out by hand from the CUDA programming guide's "Texture Fetching".
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <vector>

#include "tests/tlm/isa/texture_memory.hpp"
#include "tlm/isa/texture/descriptor_rules.hpp"

namespace warploom::isa {
namespace {

using testing::ElementsAre;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

std::uint32_t bitsOf(float value) {
  return std::bit_cast<std::uint32_t>(value);
}

// A texture of floats at address 0, whose border is -1.
struct Image {
  Image(std::vector<float> values, unsigned width, unsigned height = 1)
      : texels(std::move(values)) {
    texture.width = width;
    texture.height = height;
    texture.depth = texels.size() / width / height;
    texture.pitch = 4 * width;
    texture.layout = WL_TEXTURE_PITCHED;
    texture.kind = WL_TEXEL_FLOAT;
    texture.channels = 1;
    texture.channelBytes = 4;
    texture.border[0] = bitsOf(-1);
    address(WL_ADDRESS_CLAMP);
  }

  void address(WlAddressMode mode) { std::ranges::fill(texture.addressModes, mode); }

  [[nodiscard]] float sample(const LaneCoordinates& coordinates, unsigned channel = 0) const {
    return TextureMemory(texture, std::as_bytes(std::span(texels)))
        .fetch(instruction, {coordinates})[0][channel];
  }
  [[nodiscard]] float at(float x, float y = 0, float z = 0) const {
    return sample({bitsOf(x), bitsOf(y), bitsOf(z)});
  }
  [[nodiscard]] std::vector<float> along(std::vector<float> xs) const {
    for (float& x : xs) x = at(x);
    return xs;
  }

  std::vector<float> texels;
  WlTexture texture{};
  Modifiers instruction{.sourceType = Type::F32};
};

std::vector<float> counting(unsigned count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  return values;
}

TEST(Sampler, EachAddressModeContinuesTheTextureInItsOwnWay) {
  Image image({10, 11, 12, 13}, 4);
  image.texture.normalisedCoordinates = 1;
  const std::vector<float> xs{-1.1F, -0.3F, -1e-30F, 0, 0.26F, 0.99F, 1, 1.3F, 2.1F};
  EXPECT_THAT(image.along(xs), ElementsAre(10, 10, 10, 10, 11, 13, 13, 13, 13));
  image.address(WL_ADDRESS_WRAP);
  EXPECT_THAT(image.along(xs), ElementsAre(13, 12, 13, 10, 11, 13, 10, 11, 10));
  image.address(WL_ADDRESS_MIRROR);
  EXPECT_THAT(image.along(xs), ElementsAre(13, 11, 10, 10, 11, 13, 13, 12, 10));
  image.address(WL_ADDRESS_BORDER);
  EXPECT_THAT(image.along(xs), ElementsAre(-1, -1, -1, 10, 11, 13, -1, -1, -1));
}

TEST(Sampler, WildCoordinatesStayInsideTheTexture) {
  Image image({10, 11, 12}, 3);
  const std::vector<float> xs{-kInfinity, -1e30F, std::nanf(""), 1e30F, kInfinity};
  for (const WlTextureFilter filter : {WL_FILTER_POINT, WL_FILTER_LINEAR}) {
    image.texture.filter = filter;
    EXPECT_THAT(image.along(xs), ElementsAre(10, 10, 10, 12, 12));
  }
  image.texture.normalisedCoordinates = 1;
  image.address(WL_ADDRESS_WRAP);
  EXPECT_THAT(image.along(xs), testing::Each(11));  // halfway between the last and the first
}

TEST(Sampler, LinearWeightsHaveEightFractionalBits) {
  Image image({0, 256, kInfinity}, 3);
  image.texture.filter = WL_FILTER_LINEAR;
  EXPECT_THAT(image.along({0, 0.5F, 0.501F, 0.503F, 0.6F, 1, 1.499F, 1.5F}),
              ElementsAre(0, 0, 0, 1, 26, 128, 256, 256));
  image.address(WL_ADDRESS_BORDER);
  EXPECT_EQ(image.at(0.25F), -0.25F);
}

TEST(Sampler, FiltersAlongEveryAxis) {
  Image image(counting(2 * 3 * 4), 2, 3);  // the texel at (i, j, k) is i + 2 j + 6 k
  image.texture.filter = WL_FILTER_LINEAR;
  image.instruction.shape = Shape::Volume;
  EXPECT_EQ(image.at(0.75F, 2, 3.25F), 0.25F + 2 * 1.5F + 6 * 2.75F);
  image.instruction.shape = Shape::Planes;
  EXPECT_EQ(image.sample({bitsOf(0.75F), bitsOf(2), 2}), 0.25F + 2 * 1.5F + 6 * 2);
  EXPECT_EQ(image.sample({bitsOf(0.5F), bitsOf(0.5F), 99}), 6 * 3);
}

TEST(Sampler, AGatherGivesTheFourNeighbours) {
  Image image(counting(9), 3, 3);
  image.instruction = {.sourceType = Type::F32, .shape = Shape::Plane, .gather = Gather::Red};
  const auto gathered = [&](unsigned i) { return image.sample({bitsOf(2), bitsOf(1)}, i); };
  EXPECT_THAT((std::array{gathered(0), gathered(1), gathered(2), gathered(3)}),
              ElementsAre(4, 5, 2, 1));
}

TEST(Sampler, ADirectionChoosesACubesFaceAndTexel) {
  Image image(counting(2 * 2 * 6), 2, 2);
  image.instruction.shape = Shape::Cube;
  // The other two coordinates are positive, so their signs in the guide's table give the texel.
  EXPECT_THAT((std::array{image.at(2, 1, 1), image.at(-2, 1, 1), image.at(1, 2, 1),
                          image.at(1, -2, 1), image.at(1, 1, 2), image.at(1, 1, -2)}),
              ElementsAre(0, 4 + 1, 8 + 3, 12 + 1, 16 + 1, 20));
}

TEST(Sampler, ABufferIsZeroOutsideAndTakesOnlyIndices) {
  Image image({10, 11}, 2);
  image.texture.layout = WL_TEXTURE_BUFFER;
  EXPECT_FALSE(canSample(image.texture, image.instruction));
  image.instruction.sourceType = Type::S32;
  EXPECT_THAT((std::array{image.sample({~0U}), image.sample({1}), image.sample({2})}),
              ElementsAre(0, 11, 0));
}

TEST(Sampler, RefusesInvalidDescriptors) {
  const Image image({1}, 1);
  const std::vector<void (*)(WlTexture&)> mistakes{
      [](WlTexture& t) { t = {}; },
      [](WlTexture& t) { t.layout = WL_TEXTURE_TILED; },  // with a pitch of 4
      [](WlTexture& t) { t.address = 2; },
      [](WlTexture& t) { t.height = 0; },
      [](WlTexture& t) { t.channels = 3; },
      [](WlTexture& t) { t.kind = WL_TEXEL_SIGNED_NORMALISED; },
      [](WlTexture& t) { t.addressModes[2] = 4; },
      [](WlTexture& t) { t.reserved[8] = 1; },
      [](WlTexture& t) { t.levels = 2; },  // not tiled
      [](WlTexture& t) { t.minFilter = 2; },
      [](WlTexture& t) { t.mipFilter = 3; },
      [](WlTexture& t) { t.halvesDepth = 2; },
      [](WlTexture& t) { t.blockWidth = t.blockHeight = 4; },
      [](WlTexture& t) {
        t.kind = WL_TEXEL_SIGNED;
        t.mipFilter = WL_MIP_LINEAR;
      },
      [](WlTexture& t) {
        t.kind = WL_TEXEL_SIGNED;
        t.filter = WL_FILTER_LINEAR;
      }};
  EXPECT_TRUE(canSample(image.texture, image.instruction));
  for (std::size_t i = 0; i < mistakes.size(); ++i) {
    WlTexture texture = image.texture;
    mistakes[i](texture);
    EXPECT_FALSE(canSample(texture, image.instruction)) << i;
  }
}

TEST(TexelFormat, WidensEveryKindOfChannel) {
  const auto channels = [](WlTexelKind kind, unsigned count, unsigned bytes, const Texel& stored) {
    WlTexture texture{};
    texture.kind = kind;
    texture.channels = count;
    texture.channelBytes = bytes;
    Texel texel{};
    for (unsigned i = 0; i < 4; ++i) texel[i] = TexelFormat(texture).channel(stored, i);
    return texel;
  };
  const auto floats = [](auto... values) { return ElementsAre(bitsOf(values)...); };
  EXPECT_THAT(channels(WL_TEXEL_UNSIGNED, 4, 1, {0xff80'7f01}), ElementsAre(1, 127, 128, 255));
  EXPECT_THAT(channels(WL_TEXEL_SIGNED, 2, 2, {0x8000'7fff}), ElementsAre(32767, -32768U, 0, 1));
  EXPECT_THAT(channels(WL_TEXEL_UNSIGNED_NORMALISED, 2, 1, {0x33ff}), floats(1, 0.2F, 0, 1));
  EXPECT_THAT(channels(WL_TEXEL_SIGNED_NORMALISED, 4, 1, {0x8081'7f00}), floats(0, 1, -1, -1));
  EXPECT_THAT(channels(WL_TEXEL_FLOAT, 4, 2, {0x0001'c100, 0xfc00'7bff}),
              floats(-2.5F, 0x1p-24F, 65504, -kInfinity));
}

TEST(TiledLayout, FollowsTheManual) {
  constexpr unsigned kPitch = 96;
  EXPECT_THAT((std::array{wlTiledOffset(kPitch, 15, 0), wlTiledOffset(kPitch, 0, 1),
                          wlTiledOffset(kPitch, 16, 0), wlTiledOffset(kPitch, 0, 2),
                          wlTiledOffset(kPitch, 31, 7), wlTiledOffset(kPitch, 32, 0),
                          wlTiledOffset(kPitch, 0, 8)}),
              ElementsAre(15, 16, 32, 64, 255, 256, 3 * 256));
}

}  // namespace
}  // namespace warploom::isa
