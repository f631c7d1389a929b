// The counters that only a frame moves.
#include "tests/effects/cases.hpp"
#include "tests/effects/frame/sizes.hpp"

namespace warploom::test {
namespace {

constexpr std::string_view kGrid = "frame mesh=grid columns=3";  // 6 triangles and 8 vertices
constexpr std::string_view kDoubledGrid = "frame mesh=grid columns=3 program=doubling";
constexpr std::string_view kBackToFront = "frame layers=3";
constexpr std::string_view kFrontToBack = "frame layers=3 z_step=0.01";
constexpr std::string_view kTiled = "frame graphics.pipeline=tiled";
constexpr std::string_view kTiledLayers = "frame layers=3 graphics.pipeline=tiled";
constexpr std::string_view kDiscarding = "frame program=discarding";
constexpr std::string_view kSmallCaches = "frame layers=3 rop.cache_bytes=4096";

// clang-format off
constexpr CounterCase kCases[] = {
    {"total.dram_texture_bytes", "frame", "frame program=textured", about(fromTo(0, kSurfaceBytes))},
    {"total.dram_vertex_bytes", "frame", "frame mesh=grid columns=4 rows=256 cull=both", about(by(kMeshBytes))},
    {"total.dram_colour_bytes", "frame", kSmallCaches, fromTo(kSurfaceBytes, 3 * kSurfaceBytes)},
    // All layers but the first read what they blend with.
    {"total.dram_colour_bytes", kSmallCaches, "frame layers=3 rop.cache_bytes=4096 blend=alpha", by(2 * kSurfaceBytes)},
    // All but the first read the depths, and the last 4096 bytes never leave the cache.
    {"total.dram_depth_bytes", "frame", kSmallCaches, fromTo(0, (3 + 2) * kSurfaceBytes - 4096)},
    // Each layer has 3 vertices, and an entry in each of 4 lists. All are 16 bytes, written and read.
    {"total.dram_bin_bytes", "frame", "frame layers=64 depth_test=never graphics.pipeline=tiled", about(fromTo(0, 64 * (3 + 4) * 16 * 2))},

    {"total.draws", "frame", kBackToFront, fromTo(1, 3)},
    {"total.assembled_primitives", "frame", kDoubledGrid, fromTo(1, 6)},
    {"total.assembled_vertices", "frame", kGrid, fromTo(3, 3 * 6)},
    {"total.shaded_vertices", "frame", kGrid, fromTo(3, 8)},
    {"total.emitted_primitives", kGrid, kDoubledGrid, fromTo(0, 2 * 6)},
    // Facing away, outside the view, and between the samples.
    {"total.culled_primitives", "frame mesh=grid columns=3 cull=back", "frame mesh=grid columns=3 cull=front", fromTo(0, 6)},
    {"total.culled_primitives", kGrid, "frame mesh=grid columns=3 x=1.5", fromTo(0, 4)},
    {"total.culled_primitives", kGrid, "frame mesh=grid columns=3 scale=0.01", fromTo(0, 6)},
    // The outer cells reach through the near and the far plane; a large triangle, through the guard band.
    {"total.clipped_primitives", kGrid, "frame mesh=grid columns=3 tilt=2", fromTo(0, 4)},
    {"total.clipped_primitives", kGrid, "frame mesh=grid columns=3 tilt=2 graphics.pipeline=tiled", fromTo(0, 4)},
    {"total.clipped_primitives", "frame", "frame scale=1000", fromTo(0, 1)},
    {"total.bin_entries", kBackToFront, kTiledLayers, fromTo(0, 3 * 4)},

    {"total.hidden_blocks", kBackToFront, kFrontToBack, fromTo(0, 2 * kBlocks)},
    {"total.rasterised_fragments", kFrontToBack, kBackToFront, fromTo(kPixels, 3 * kPixels)},
    {"total.early_rejected_fragments", kFrontToBack, "frame layers=3 z_step=0.01 raster.hierarchical_depth=false", fromTo(0, 2 * kPixels)},
    {"total.removed_fragments", kBackToFront, kTiledLayers, fromTo(0, 2 * kPixels)},
    {"total.shaded_fragments", kTiledLayers, kBackToFront, fromTo(kPixels, 3 * kPixels)},
    // Both triangles have the 32 quads along the diagonal.
    {"total.shaded_quads", "frame", "frame mesh=grid", fromTo(kQuads, kQuads + 32)},
    {"total.discarded_fragments", "frame", kDiscarding, fromTo(0, 5 * 64)},
    {"total.written_fragments", kDiscarding, "frame", fromTo(kPixels - 5 * 64, kPixels)},
    // Those that fail a late test are not written.
    {"total.written_fragments", "frame layers=3 z_step=0.01 raster.hierarchical_depth=false rop.early_depth=false", kBackToFront, fromTo(kPixels, 3 * kPixels)},

    // A warp holds the vertices of 10 triangles, or 32 triangles for a geometry shader.
    {"total.vertex_warps", "frame", "frame mesh=grid columns=25 assembler.vertex_reuse=false", fromTo(1, 5)},
    {"total.geometry_warps", kGrid, "frame mesh=grid columns=25 program=doubling", fromTo(0, 2)},
    {"total.pixel_warps", "frame", kBackToFront, fromTo(kWarps, 3 * kWarps)},
    // Hidden layers add the work of the first two stages only, and a larger frame that of the last.
    {"total.vertex_instructions", "frame", kFrontToBack, times(3)},
    {"total.vertex_instructions", "frame", "frame side=32", stays()},
    {"total.geometry_instructions", kDoubledGrid, "frame mesh=grid columns=3 program=doubling layers=3 z_step=0.01", times(3)},
    {"total.geometry_instructions", "frame", kBackToFront, stays()},
    {"total.pixel_instructions", "frame side=32", "frame", times(4)},
    {"total.pixel_instructions", "frame", kFrontToBack, stays()},

    // Two SMs share 128 warps of 16 interpolations, which take 8 cycles or 16. A core cycle is two of those.
    {"total.pixel_sm_cycles", "frame program=varied sm.sfu_samples=2 clock.shader_mhz=1000 spa.tpcs=2", "frame program=varied sm.sfu_samples=1 clock.shader_mhz=1000 spa.tpcs=2", about(by(kWarps * 16 * (16 - 8) / kCoreNs))},
    // One warp at a time, and a long latency is all that takes time.
    {"total.vertex_sm_cycles", "frame assembler.batches=1 sm.operand_latency=10000 clock.shader_mhz=100", "frame layers=3 z_step=0.01 assembler.batches=1 sm.operand_latency=10000 clock.shader_mhz=100", about(times(3))},
    // 8 vertices of 2 words take 2 cycles, or 16.
    {"total.assembler_cycles", kGrid, "frame mesh=grid columns=3 assembler.attribute_words=1", fromTo(6, 16)},
    {"total.setup_cycles", "frame", kGrid, fromTo(1, 6)},
    {"total.setup_cycles", "frame", kTiled, fromTo(1, 1 + 4)},
    {"total.setup_cycles", "frame mesh=grid columns=3 cull=front", "frame mesh=grid columns=3 cull=front tilt=2", by(4 * 16)},
    {"total.binner_cycles", kBackToFront, kTiledLayers, fromTo(0, 3 * 4)},
    {"total.raster_cycles", "frame", "frame raster.coarse_pixels=2", fromTo(kQuads / 8, kPixels / 2)},
    {"total.depth_cycles", "frame", "frame samples=4 memory.partitions=2", fromTo(kPixels / 32, 4 * kPixels / 32)},
    // With four samples each pixel is written, and resolved.
    {"total.colour_cycles", "frame", "frame samples=4 memory.partitions=2", fromTo(kPixels / 4, 2 * kPixels / 4)},
    {"total.colour_cycles", "frame", "frame blend=alpha", fromTo(kPixels / 4, kPixels / 2)},
    {"total.binning_phase_cycles", "frame", "frame mesh=grid columns=32 rows=32 graphics.pipeline=tiled raster.setup_cycles=40", about(fromTo(0, 40 * kTriangles))},
    // A block looks up its two lines of depths, and a quad its line of colours.
    {"total.rop_cache_hits", "frame", kBackToFront, fromTo(kQuads - kSurfaceLines, 3 * (2 * kBlocks + kQuads) - 2 * kSurfaceLines)},
    {"total.rop_cache_misses", kBackToFront, kSmallCaches, fromTo(2 * kSurfaceLines, 3 * 2 * kSurfaceLines)},
};
// clang-format on

}  // namespace

std::span<const CounterCase> frameCounterCases() {
  return kCases;
}

}  // namespace warploom::test
