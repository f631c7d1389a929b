// The keys that only a frame shows. A rate's case makes its stage the bottleneck, and expects the
// frame's time to follow.
#include "tests/effects/cases.hpp"
#include "tests/effects/frame/sizes.hpp"

namespace warploom::test {
namespace {

constexpr std::string_view kTime = "total.time_ns";

// clang-format off
constexpr KeyCase kCases[] = {
    // A block of 4 by 4 texels has 16 bytes.
    {"features.astc=true", "frame program=textured", "total.dram_texture_bytes", about(fromTo(kSurfaceBytes, kPixels))},
    {"memory.shared_with_cpu=false", "frame", "total.link_bytes_to_host", about(by(kSurfaceBytes))},
    // Each of 2 SFUs takes 16 lanes of 16 interpolations.
    {"sm.sfu_samples=1", "frame program=varied sm.sfu_samples=2 clock.shader_mhz=1000", kTime, about(by(kWarps * 16 * (16 - 8)))},

    // The surfaces are four times what the ROP's caches hold.
    {"graphics.pipeline=tiled", "frame layers=4 rop.cache_bytes=4096", "total.dram_colour_bytes", fromTo(4 * kSurfaceBytes, kSurfaceBytes)},
    {"graphics.pipeline=tiled", "frame layers=4 rop.cache_bytes=4096", "total.dram_depth_bytes", to(0)},
    {"l2.frames_write_through=false", "frame layers=4 rop.cache_bytes=4096 l2.bytes=65536", "total.dram_colour_bytes", fromTo(4 * kSurfaceBytes, 0)},
    // The pixels lose one of two SMs, on which a warp takes 16 interpolations of 16 cycles.
    {"graphics.vertex_sms=1", "frame program=varied sm.sfu_samples=1 clock.shader_mhz=500 spa.tpcs=2", kTime, about(by(kWarps * 16 * 16 * 2 / 2))},

    // A long latency is all that takes time, so half as much under way takes twice as long.
    {"graphics.output_bytes=4096", "frame side=256 graphics.output_bytes=8192 sm.operand_latency=10000 clock.shader_mhz=100", kTime, about(times(2))},
    {"graphics.requests=1", "frame side=256 cull=both graphics.requests=2 memory.partition_latency=1000", kTime, about(times(2))},
    {"assembler.batches=1", "frame mesh=grid columns=32 rows=32 cull=both assembler.batches=2 sm.operand_latency=10000 clock.shader_mhz=100", kTime, about(times(2))},
    {"assembler.batches=1", "frame mesh=grid columns=32 rows=32 cull=both program=doubling assembler.batches=2 sm.operand_latency=10000 clock.shader_mhz=100", kTime, about(times(2))},
    {"rop.warps=1", "frame rop.warps=2 sm.operand_latency=10000 clock.shader_mhz=100", kTime, about(times(2))},
    {"tiler.buffers=1", "frame side=128 graphics.pipeline=tiled tiler.tile_size=8 tiler.buffers=2 sm.operand_latency=10000 clock.shader_mhz=100", kTime, about(times(2))},

    {"assembler.primitive_cycles=20", "frame mesh=grid columns=32 rows=32 cull=both assembler.primitive_cycles=10", kTime, about(perUnit(kCoreNs * kTriangles))},
    {"assembler.primitive_cycles=1000", "frame mesh=grid columns=15 cull=both assembler.primitive_cycles=500", kTime, about(perUnit(kCoreNs * 30))},
    // Without reuse a triangle has three vertices of two words.
    {"assembler.attribute_words=1", "frame mesh=grid columns=32 rows=32 cull=both assembler.vertex_reuse=false assembler.attribute_words=2", kTime, about(by(kCoreNs * kTriangles * (6 - 3)))},
    {"assembler.vertex_reuse=false", "frame mesh=grid columns=3 rows=1", "total.shaded_vertices", fromTo(4 * 2, 6 * 3)},
    // The mesh is read for each layer, until it fits.
    {"assembler.cache_bytes=65536", "frame mesh=grid columns=4 rows=256 cull=both layers=4", "total.dram_vertex_bytes", about(by(-3 * kMeshBytes))},

    {"raster.setup_cycles=20", "frame mesh=grid columns=32 rows=32 cull=both raster.setup_cycles=10", kTime, about(perUnit(kCoreNs * kTriangles))},
    // With tiles each triangle is set up in both phases.
    {"raster.setup_cycles=40", "frame mesh=grid columns=32 rows=32 graphics.pipeline=tiled raster.setup_cycles=20", kTime, about(perUnit(kCoreNs * 2 * kTriangles))},
    // Each of 128 triangles reaches through the near and the far plane.
    {"raster.clip_cycles=200", "frame mesh=grid rows=64 tilt=2 cull=both raster.clip_cycles=100", kTime, about(perUnit(kCoreNs * 128))},
    // The frame also waits for its last primitive.
    {"raster.clip_cycles=1000", "frame tilt=2 cull=both raster.clip_cycles=500", kTime, about(perUnit(kCoreNs))},
    // The left edge is 1/64 of a pixel right of the first column's centres, and rounds to them.
    {"raster.subpixel_bits=4", "frame x=0.01611328125", "total.rasterised_fragments", fromTo(63 * 64, 64 * 64)},
    {"raster.coarse_pixels=1", "frame layers=4 depth_test=never raster.coarse_pixels=2", kTime, about(by(kCoreNs * 4 * kPixels / 2))},
    {"raster.quads=1", "frame layers=16 depth_test=never raster.quads=2", kTime, about(by(kCoreNs * 16 * kQuads / 2))},
    // From front to back.
    {"raster.hierarchical_depth=false", "frame layers=4 z_step=0.01", "total.rasterised_fragments", fromTo(kPixels, 4 * kPixels)},

    {"rop.early_depth=false", "frame layers=4 z_step=0.01 raster.hierarchical_depth=false", "total.shaded_fragments", fromTo(kPixels, 4 * kPixels)},
    {"rop.pixels=1", "frame layers=4 rop.pixels=2", kTime, about(by(kCoreNs * 4 * kPixels / 2))},
    {"rop.pixels=1", "frame layers=4 rop.pixels=2 graphics.pipeline=tiled tiler.hidden_surface_removal=false", kTime, about(by(kCoreNs * 4 * kPixels / 2))},
    // Nothing is drawn, and the samples are resolved.
    {"rop.pixels=1", "frame samples=4 cull=both rop.pixels=2", kTime, about(by(kCoreNs * kPixels / 2))},
    {"rop.blend_pixels=1", "frame layers=4 blend=alpha", kTime, about(by(kCoreNs * 4 * kPixels / 2))},
    {"rop.blend_pixels=1", "frame layers=4 blend=alpha graphics.pipeline=tiled", kTime, about(by(kCoreNs * 4 * kPixels / 2))},
    {"rop.depth_samples=1", "frame layers=4 depth_test=never rop.depth_samples=2", kTime, about(by(kCoreNs * 4 * kPixels / 2))},
    {"rop.depth_samples=1", "frame samples=4 depth_test=never rop.depth_samples=2 graphics.pipeline=tiled", kTime, about(by(kCoreNs * 4 * kPixels / 2))},
    {"rop.cache_bytes=4096", "frame layers=4", "total.dram_colour_bytes", fromTo(kSurfaceBytes, 4 * kSurfaceBytes)},

    {"tiler.tile_size=16", "frame graphics.pipeline=tiled", "total.bin_entries", fromTo(2 * 2, 4 * 4)},
    {"tiler.hidden_surface_removal=false", "frame layers=4 graphics.pipeline=tiled", "total.shaded_fragments", fromTo(kPixels, 4 * kPixels)},
    // Each of 4 tiles reads the 3 vertices of 16 bytes of every layer, unless the first has left them in the cache.
    {"tiler.cache_bytes=1024", "frame layers=64 depth_test=never graphics.pipeline=tiled", "total.dram_bin_bytes", about(by(3 * 64 * 3 * 16))},
};
// clang-format on

}  // namespace

std::span<const KeyCase> frameKeyCases() {
  return kCases;
}

}  // namespace warploom::test
