// Whole frames against arithmetic. tests/platform/render compares them with Mesa.
#include <gmock/gmock.h>

#include <random>

#include "tests/support/driver_warnings.hpp"
#include "tests/tlm/graphics/bench.hpp"
#include "tlm/gpu.hpp"

namespace warploom::test {
namespace {

using enum Counter;

struct Variant {
  const char* name;
  std::vector<std::string> settings;
  Mode mode = Mode::Timed;
};

const std::array<Variant, 6> kVariants{{
    {"immediate", {}},
    {"tiled", {"graphics.pipeline=tiled"}},
    {"fast", {}, Mode::Fast},
    {"fast_tiled", {"graphics.pipeline=tiled", "tiler.tile_size=16"}, Mode::Fast},
    // Every queue and cache as small as it may be.
    {"cramped",
     {"rop.cache_bytes=1024", "rop.warps=1", "graphics.requests=1", "assembler.batches=1",
      "assembler.cache_bytes=256", "sm.warp_size=16", "memory.partitions=5",
      "rop.early_depth=false"}},
    {"cramped_tiled",
     {"graphics.pipeline=tiled", "tiler.buffers=1", "tiler.cache_bytes=256", "tiler.tile_size=8",
      "rop.warps=1", "graphics.requests=1", "sm.warp_size=64", "graphics.vertex_sms=15"}},
}};

class Frames : public testing::TestWithParam<Variant> {
 protected:
  static constexpr unsigned kWidth = 75;
  static constexpr unsigned kHeight = 50;

  void expectEverywhere(std::uint32_t expected) const {
    for (unsigned y = 0; y < kHeight; ++y) {
      for (unsigned x = 0; x < kWidth; ++x)
        ASSERT_EQ(bench.pixel(x, y), expected) << x << ", " << y;
    }
  }

  // After a failure, the channel must recover and the pipeline be as good as new.
  void expectFault(WlFaultKind kind) {
    EXPECT_EQ(bench.render(), WL_FAULTED);
    fault = bench.host.device()->fault;
    EXPECT_EQ(fault.kind, kind);
    EXPECT_EQ(fault.packet, WL_PACKET_RENDER);
    expectRecovery();
  }
  void expectRecovery() {
    ASSERT_EQ(wlRecover(bench.host.device()), WL_OK);
    bench.frame = intact;
    bench.cover(0, 1);
    ASSERT_EQ(bench.render(), WL_OK);
    expectEverywhere(255);
  }

  GraphicsBench bench{kWidth, kHeight, GetParam().settings, GetParam().mode};
  DriverWarnings warnings;
  const WlRenderPacket intact = bench.frame;
  WlFault fault{};
};
INSTANTIATE_TEST_SUITE_P(, Frames, testing::ValuesIn(kVariants),
                         [](const auto& each) { return each.param.name; });

void addUp(WlDraw& draw) {
  draw.state |= WL_BLEND;
  draw.colourBlend = draw.alphaBlend = {WL_BLEND_ADD, WL_FACTOR_ONE, WL_FACTOR_ONE};
}

// A mesh that reaches far beyond the screen, with its inner vertices on pixels' centres, on their
// corners, on samples and anywhere. Each fragment adds 40.
TEST_P(Frames, DrawSharedEdgesExactlyOnce) {
  constexpr int kSide = 14;
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): the same mesh every time
  const auto place = [&](int step, unsigned pixels) {
    const float grain = std::array{0.5F, 0.125F, 0.001F}[random() % 3];
    const float at = (static_cast<float>(step) + static_cast<float>(random() % 100) / 400) *
                     static_cast<float>(pixels) / (kSide - 1);
    return std::round(at / grain) * grain * 2 / static_cast<float>(pixels) - 1;
  };
  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      // The outer ring is a rectangle, so that no triangle folds over.
      const bool isOuter = x % (kSide - 1) == 0 || y % (kSide - 1) == 0;
      const auto along = [](int step) { return static_cast<float>(2 * step - kSide + 1) * 200; };
      const float w = 1 << random() % 3;
      vertices.push_back({(isOuter ? along(x) : place(x, kWidth)) * w,
                          (isOuter ? along(y) : place(y, kHeight)) * w, 0, w, 40.0F / 255, 0, 0,
                          0});
      const std::uint32_t here = y * kSide + x;
      if (x > 0 && y > 0)
        indices.insert(indices.end(),
                       {here, here - 1, here - kSide, here - kSide, here - 1, here - kSide - 1});
    }
  }
  for (const unsigned samples : {1, 4}) {
    SCOPED_TRACE(samples);
    bench.frame.samples = samples;
    addUp(bench.draw(WL_TRIANGLES, vertices, indices));
    ASSERT_EQ(bench.render(), WL_OK);
    expectEverywhere(40);
    EXPECT_GT(bench.count(ClippedPrimitives), 0);
  }
}

TEST_P(Frames, InterpolateWithPerspective) {
  // Red runs from 0 at w = 1 on the left to 1 at w = 3 on the right.
  bench.draw(WL_TRIANGLE_STRIP,
             {{-1, -1, 0, 1, 0}, {3, -3, 0, 3, 1}, {-1, 1, 0, 1, 0}, {3, 3, 0, 3, 1}});
  ASSERT_EQ(bench.render(), WL_OK);
  for (unsigned x = 0; x < kWidth; ++x) {
    const double across = (x + 0.5) / kWidth;
    EXPECT_NEAR(bench.pixel(x, x % kHeight) & 255, 255 * (across / 3) / (1 - across + across / 3),
                0.51);
  }
}

TEST_P(Frames, KeepTheNearestInAnyOrder) {
  for (const float z : {0.5F, -0.25F, 0.75F, 0.0F, -0.25F}) {
    WlDraw& draw = bench.cover(z, z == -0.25F ? 0.2F : 1);
    draw.depthCompare = WL_LESS;
    draw.state = WL_DEPTH_WRITE;
  }
  ASSERT_EQ(bench.render(), WL_OK);
  expectEverywhere(51);
  EXPECT_EQ(bench.count(RasterisedFragments), bench.count(EarlyRejectedFragments) +
                                                  bench.count(RemovedFragments) +
                                                  bench.count(ShadedFragments));
  // Tiles shade only the visible layer, where immediate mode also shades the first.
  if (bench.config.rop.earlyDepth) {
    EXPECT_EQ(bench.count(ShadedFragments), (bench.config.isTiled() ? 1 : 2) * kWidth * kHeight);
  }
  // The third and the fourth layer.
  EXPECT_EQ(bench.count(HiddenBlocks), 2 * wlBlocksIn(kWidth) * wlBlocksIn(kHeight));
}

TEST_P(Frames, BlendInTheOrderOfThePrimitives) {
  // Each layer fades the ones before it, so the result depends on their order.
  std::vector<Vertex> layers;
  double expected = 0;
  for (int layer = 0; layer < 40; ++layer) {
    const float red = static_cast<float>(layer * 89 % 256) / 255;
    for (const auto& [x, y] : {std::pair{-1.0F, -1.0F}, {3, -1}, {-1, 3}})
      layers.push_back({x, y, 0, 1, red, 0, 0, 0.25F});
    expected = std::round(expected * 0.75 + red * 255 * 0.25 + 1e-3);
  }
  WlDraw& draw = bench.draw(WL_TRIANGLES, layers);
  draw.state = WL_BLEND;
  draw.colourBlend = {WL_BLEND_ADD, WL_FACTOR_SOURCE_ALPHA, WL_FACTOR_ONE_MINUS_SOURCE_ALPHA};
  draw.colourMask = 1;
  ASSERT_EQ(bench.render(), WL_OK);
  for (unsigned x = 0; x < kWidth; ++x) EXPECT_NEAR(bench.pixel(x, x % kHeight), expected, 1);
}

TEST_P(Frames, AreClearedWhereNothingIsDrawn) {
  for (const unsigned samples : {1, 4}) {
    bench.frame.samples = samples;
    bench.frame.clearColour = 0x1234'5600 + samples;
    bench.draw(WL_TRIANGLES, {{}, {}});  // too few vertices
    ASSERT_EQ(bench.render(), WL_OK);
    expectEverywhere(0x1234'5600 + samples);
  }
}

TEST_P(Frames, FaultOnAnUnmappedAttribute) {
  bench.cover(0, 0.5);
  bench.cover(0, 0.5).attributes[0].address = 0x7000'0000;
  expectFault(WL_FAULT_UNMAPPED);
  EXPECT_EQ(fault.address, 0x7000'0000);
}

TEST_P(Frames, FaultOnAnUnmappedImage) {
  bench.cover(0, 0.5);
  bench.frame.image = 0x7000'0000;
  expectFault(WL_FAULT_UNMAPPED);
  EXPECT_TRUE(fault.isWrite);
}

TEST_P(Frames, NameTheDrawAndStageOfAShadersFault) {
  bench.cover(0, 0.5);
  bench.cover(0, 0.5);
  bench.cover(0, 0.5).fragment = bench.shader({{isa::Opcode::Nop}, {isa::Opcode::Trap}});
  expectFault(WL_FAULT_TRAP);
  EXPECT_EQ(fault.blockX, 2);
  EXPECT_EQ(fault.blockY, 3);
  EXPECT_EQ(fault.pc, 1);
}

TEST_P(Frames, RefuseAMalformedDraw) {
  bench.cover(0, 0.5);
  bench.cover(0, 0.5).linkage.varyings = 3;
  expectFault(WL_FAULT_BAD_DRAW);
  bench.frame.samples = 2;
  expectFault(WL_FAULT_BAD_PACKET);
  EXPECT_THAT(warnings.take(),
              testing::ElementsAre(testing::HasSubstr("vertexWords does not match"),
                                   testing::HasSubstr("samples is not 1 or 4")));
}

TEST_P(Frames, CanBeAbortedInAnEndlessShader) {
  const WlShader endless =
      bench.shader({{isa::Opcode::Bra, {}, {isa::target(0), isa::target(isa::kNoPc)}}});
  bench.cover(0, 0.5).fragment = endless;
  bench.submit();
  int polls = 0;
  EXPECT_EQ(bench.host.waitForInterrupt([&] { return ++polls < 10; }),
            NativeHost::WaitEnd::Stopped);
  expectRecovery();
}

TEST(Tiles, FaultWhenTheirListsOutgrowTheScratchMemory) {
  GraphicsBench bench(64, 64, {"graphics.pipeline=tiled", "tiler.tile_size=16"});
  bench.frame.scratchBytes = wlScratchBytes(64, 64, 1);
  bench.cover(0, 1);
  EXPECT_EQ(bench.render(), WL_FAULTED);
  EXPECT_EQ(bench.host.device()->fault.kind, WL_FAULT_BINS_FULL);
}

TEST(Tiles, FollowTheLinksOfALongList) {
  GraphicsBench bench(32, 32, {"graphics.pipeline=tiled"});
  std::vector<Vertex> points;
  points.reserve(1024);
  for (unsigned i = 0; i < 1024; ++i) {
    const unsigned row = i / 32;
    points.push_back({(static_cast<float>(i % 32) - 15.5F) / 16,
                      (static_cast<float>(row) - 15.5F) / 16, 0, 1,
                      static_cast<float>(i % 256) / 255, 0, 0, 0});
  }
  bench.draw(WL_POINTS, points);
  ASSERT_EQ(bench.render(), WL_OK);
  for (unsigned i = 0; i < 1024; ++i) ASSERT_EQ(bench.pixel(i % 32, i / 32), i % 256) << i;
  EXPECT_EQ(bench.count(BinEntries), 1024);
}

TEST(Tiles, WriteEachPixelOnceAndKeepDepthsOnTheChip) {
  GraphicsBench bench(128, 96, {"graphics.pipeline=tiled"});
  bench.frame.samples = 4;
  for (int layer = 0; layer < 3; ++layer) {
    WlDraw& draw = bench.cover(0, 0.2F);
    addUp(draw);
    draw.state |= WL_DEPTH_WRITE;
  }
  ASSERT_EQ(bench.render(), WL_OK);
  EXPECT_EQ(bench.pixel(127, 95), 3 * 51);
  EXPECT_EQ(bench.count(DramColourBytes), 128 * 96 * 4);
  EXPECT_EQ(bench.count(DramDepthBytes), 0);
}

// Six ROPs write 4 pixels a core cycle each, or blend 2: at 575 MHz, 13.8 and 6.9 Gpixel/s.
double pixelsPerCycle(bool blends) {
  constexpr int kLayers = 8;
  GraphicsBench bench(512, 384);
  for (int layer = 0; layer < kLayers; ++layer) {
    WlDraw& draw = bench.cover(0, 0.1F);
    if (blends) addUp(draw);
  }
  EXPECT_EQ(bench.render(), WL_OK);
  return kLayers * 512 * 384 / bench.coreCycles();
}

TEST(FillRate, ApproachesThePeakAndNeverPassesIt) {
  EXPECT_THAT(pixelsPerCycle(false), testing::AllOf(testing::Gt(0.9 * 24), testing::Le(24)));
}

TEST(FillRate, IsHalvedByBlending) {
  EXPECT_THAT(pixelsPerCycle(true), testing::AllOf(testing::Gt(0.85 * 12), testing::Le(12)));
}

}  // namespace
}  // namespace warploom::test
