// The pipeline's plain classes, against the rules of OpenGL 4.5 and Direct3D.
#include <gmock/gmock.h>

#include "tlm/config/load.hpp"
#include "tlm/graphics/clipper.hpp"
#include "tlm/graphics/depth_hierarchy.hpp"
#include "tlm/graphics/outline.hpp"
#include "tlm/graphics/sample_operations.hpp"
#include "tlm/graphics/vertex_batcher.hpp"

namespace warploom::graphics {
namespace {

using testing::ElementsAre;
using Pixels = std::vector<std::pair<int, int>>;

const Outliner kOutliner({0, 0, 8, 8}, 1, 8);

Position at(double x, double y) {
  return {std::llround(x * 256), std::llround(y * 256)};
}

// Row by row from the bottom.
Pixels pixelsOf(const Shape& shape) {
  Pixels pixels;
  const std::uint64_t covered = shape.cover(0, 0, 1).pixels();
  for (int i = 0; i < 64; ++i) {
    if ((covered >> wlPixelInBlock(i % 8, i / 8) & 1) != 0) pixels.emplace_back(i % 8, i / 8);
  }
  return pixels;
}

Draw drawWith(const std::function<void(WlDraw&)>& change) {
  WlDraw fields{};
  fields.colourMask = 0xf;
  fields.depthCompare = WL_ALWAYS;
  change(fields);
  return {fields, 0, {}, loadConfig("g80")};
}

TEST(Outline, HasItsTopAndLeftEdgesInEitherWinding) {
  // Every edge runs through pixels' centres.
  Shape shape;
  kOutliner.triangle(shape, at(1.5, 3.5), at(3.5, 3.5), at(1.5, 1.5));
  EXPECT_EQ(pixelsOf(shape), (Pixels{{1, 2}, {1, 3}, {2, 3}}));
  kOutliner.triangle(shape, at(1.5, 1.5), at(3.5, 1.5), at(3.5, 3.5));
  EXPECT_EQ(pixelsOf(shape), (Pixels{{2, 2}}));
}

TEST(Outline, SeesOneStepOfSubpixelPrecision) {
  Shape shape;
  kOutliner.triangle(shape, at(0.5, -9), at(0.5, 0.75), at(-9, 0.75));
  EXPECT_THAT(pixelsOf(shape), testing::IsEmpty());
  kOutliner.triangle(shape, at(0.5 + 1.0 / 256, -9), at(0.5 + 1.0 / 256, 0.75), at(-9, 0.75));
  EXPECT_EQ(pixelsOf(shape), (Pixels{{0, 0}}));
}

TEST(Outline, OfALineHasThePixelsWhoseDiamondsItLeaves) {
  Shape shape;
  kOutliner.line(shape, at(0.7, 0.5), at(3.7, 1.6));
  EXPECT_EQ(pixelsOf(shape), (Pixels{{0, 0}, {1, 0}, {2, 1}}));
  kOutliner.line(shape, at(2.5, 4.5), at(2.5, 1.5));
  EXPECT_EQ(pixelsOf(shape), (Pixels{{2, 2}, {2, 3}, {2, 4}}));
}

TEST(Clipper, CutsATriangleAtTheNearPlane) {
  Polygon polygon{{{0, 0, -3, 1}, {1, 0, 0}}, {{1, 0, 1, 1}, {0, 1, 0}}, {{0, 1, 1, 1}, {0, 0, 1}}};
  ASSERT_EQ(Clipper(100, 100).clip(polygon), Clipper::Outcome::Cut);
  ASSERT_EQ(polygon.size(), 4);
  EXPECT_THAT(polygon[0].position, ElementsAre(0.5, 0, -1, 1));
  EXPECT_THAT(polygon[0].weights, ElementsAre(0.5, 0.5, 0));
  EXPECT_THAT(polygon[3].position, ElementsAre(0, 0.5, -1, 1));
}

TEST(Clipper, LeavesTheGuardBandToTheRasteriserAndDropsWhatCannotBeSeen) {
  const auto outcomeWith = [](double x, double w) {
    Polygon polygon{{{x, 0, 0, w}}, {{2, 0, 0, 1}}, {{2, 1, 0, 1}}};
    return Clipper(100, 100).clip(polygon);
  };
  EXPECT_EQ(outcomeWith(-300, 1), Clipper::Outcome::Inside);
  EXPECT_EQ(outcomeWith(-400, 1), Clipper::Outcome::Cut);
  EXPECT_EQ(outcomeWith(1.5, 1), Clipper::Outcome::Outside);
  EXPECT_EQ(outcomeWith(std::nan(""), 1), Clipper::Outcome::Outside);
  EXPECT_EQ(outcomeWith(0, 0), Clipper::Outcome::Outside);
}

TEST(PrimitiveFinder, KeepsAStripsWinding) {
  PrimitiveFinder finder(WL_TRIANGLE_STRIP);
  std::vector<Corners> found;
  for (std::uint32_t vertex = 0; vertex < 5; ++vertex) {
    if (Corners corners; finder.add(vertex, corners)) found.push_back(corners);
  }
  EXPECT_THAT(found, ElementsAre(Corners{0, 1, 2}, Corners{2, 1, 3}, Corners{2, 3, 4}));
}

TEST(VertexBatcher, FitsMoreOfAStripWithReuse) {
  for (const bool reuses : {false, true}) {
    VertexBatcher batcher(32, reuses);
    std::uint32_t first = 0;
    while (batcher.add({first, first + 1, first + 2}, 3)) ++first;
    EXPECT_EQ(batcher.primitives.size(), reuses ? 30 : 10);
    EXPECT_EQ(batcher.indices.size(), reuses ? 32 : 30);
  }
}

TEST(DepthHierarchy, AddsUpPartialCoverageAndForgetsWhenDepthsMayGrow) {
  const Draw nearer = drawWith([](WlDraw& draw) {
    draw.depthCompare = WL_LESS;
    draw.state = WL_DEPTH_WRITE;
  });
  const Draw any = drawWith([](WlDraw& draw) { draw.state = WL_DEPTH_WRITE; });
  const auto level = [](const Draw& draw, std::uint32_t depth) {
    Shape shape;
    shape.draw = &draw;
    shape.bounds = {0, 0, 8, 8};
    shape.depths = {depth, depth};
    return shape;
  };
  WlRenderPacket frame{};
  frame.width = frame.height = 8;
  frame.samples = 1;
  frame.clearDepth = 1000 << 8;
  DepthHierarchy hierarchy;
  hierarchy.reset(frame);
  EXPECT_TRUE(hierarchy.hides(level(nearer, 1001), 0, 0));

  hierarchy.learn(level(nearer, 200), 0, 0, {{0xffff}});
  EXPECT_FALSE(hierarchy.hides(level(nearer, 500), 0, 0));
  hierarchy.learn(level(nearer, 100), 0, 0, {{~std::uint64_t{0xffff}}});
  EXPECT_TRUE(hierarchy.hides(level(nearer, 201), 0, 0));
  EXPECT_FALSE(hierarchy.hides(level(nearer, 199), 0, 0));
  EXPECT_FALSE(hierarchy.hides(level(any, 500), 0, 0));

  hierarchy.learn(level(any, 5000), 0, 0, {{1}});
  EXPECT_FALSE(hierarchy.hides(level(nearer, 4000), 0, 0));
}

TEST(Stencil, TakesTheOperationOfItsFaceAndOutcomeUnderTheWriteMask) {
  const Draw draw = drawWith([](WlDraw& fields) {
    fields.state = WL_STENCIL_TEST | WL_DEPTH_WRITE;
    fields.depthCompare = WL_LESS;
    fields.frontStencil = {WL_EQUAL, WL_STENCIL_INVERT, WL_STENCIL_DECREMENT_WRAP,
                           WL_STENCIL_INCREMENT};
    fields.backStencil = {WL_NEVER, WL_STENCIL_REPLACE, 0, 0};
    fields.stencilReference = 0x50;
    fields.stencilReadMask = 0x0f;
    fields.stencilWriteMask = 0x3f;
  });
  const auto after = [&](bool isFront, std::uint32_t depth, std::uint32_t stored) {
    const bool passes = passesTests(draw, isFront, depth, stored);
    return std::pair(passes, stored);
  };
  EXPECT_EQ(after(true, 1, 0x200), std::pair(true, 0x101U));
  EXPECT_EQ(after(true, 3, 0x200), std::pair(false, 0x23fU));
  EXPECT_EQ(after(true, 1, 0x201), std::pair(false, 0x23eU));
  EXPECT_EQ(after(false, 1, 0x281), std::pair(false, 0x290U));
}

TEST(Colours, AreClampedRoundedAndResolved) {
  EXPECT_EQ(packColour({std::nanf(""), 2, 0.5F, -1}), 0x0080'ff00);
  EXPECT_EQ(resolveColour({0xff00'0001, 0xff00'0001, 0xff00'ff00, 0xff01'0000}), 0xff00'4001);
}

}  // namespace
}  // namespace warploom::graphics
