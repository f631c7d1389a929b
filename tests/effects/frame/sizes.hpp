// What the arithmetic of the tests knows of chip.toml and scene.toml.
#pragma once

namespace warploom::test {

inline constexpr double kCoreNs = 2;

// Of one layer.
inline constexpr double kPixels = 64 * 64;
inline constexpr double kQuads = kPixels / 4;
inline constexpr double kWarps = kPixels / 32;
inline constexpr double kBlocks = kPixels / 64;
inline constexpr double kSurfaceBytes = 4 * kPixels;
inline constexpr double kSurfaceLines = kSurfaceBytes / 128;

// Of a grid of 1024 cells. One of 4 by 256 is drawn row by row, so that its bytes are read in
// order: 2 for an index, and 12 for a position.
inline constexpr double kTriangles = 2 * 1024;
inline constexpr double kMeshBytes = 2 * 3 * kTriangles + 12 * 5 * 257;

}  // namespace warploom::test
