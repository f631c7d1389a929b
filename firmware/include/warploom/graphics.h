// What a RENDER packet points to, and how the pipeline and a shader's warp exchange data: defined
// once for the model, the shader compiler and whoever writes draws.
//
// Window coordinates are OpenGL's: pixel (0, 0) is the lower left one, and depth runs from 0 to 1.
#pragma once

#include <stdint.h>

enum {
  WL_MAX_ATTRIBUTES = 16,
  WL_MAX_VARYINGS = 64,       // words that reach the fragment shader
  WL_MAX_VERTEX_WORDS = 128,  // that a vertex or geometry shader writes for one vertex
  WL_MAX_TARGET_SIZE = 8192,  // pixels on a side
  WL_MAX_SAMPLES = 4,
  WL_DRAW_ALIGNMENT = 32,
};

typedef enum WlTopology {
  WL_POINTS,
  WL_LINES,
  WL_LINE_STRIP,
  WL_TRIANGLES,
  WL_TRIANGLE_STRIP,
} WlTopology;

static inline uint32_t wlCornersOf(uint32_t topology) {
  if (topology == WL_POINTS) return 1;
  return topology <= WL_LINE_STRIP ? 2 : 3;
}

// A test passes if the incoming value compares so with the stored one. Bit 0 stands for less, bit 1
// for equal and bit 2 for greater.
typedef enum WlCompare {
  WL_NEVER,
  WL_LESS,
  WL_EQUAL,
  WL_LESS_EQUAL,
  WL_GREATER,
  WL_NOT_EQUAL,
  WL_GREATER_EQUAL,
  WL_ALWAYS,
} WlCompare;

typedef enum WlStencilOp {
  WL_STENCIL_KEEP,
  WL_STENCIL_ZERO,
  WL_STENCIL_REPLACE,
  WL_STENCIL_INCREMENT,  // these two saturate
  WL_STENCIL_DECREMENT,
  WL_STENCIL_INVERT,
  WL_STENCIL_INCREMENT_WRAP,
  WL_STENCIL_DECREMENT_WRAP,
} WlStencilOp;

typedef enum WlBlendOp {
  WL_BLEND_ADD,
  WL_BLEND_SUBTRACT,  // source less destination
  WL_BLEND_REVERSE_SUBTRACT,
  WL_BLEND_MIN,  // these two ignore the factors
  WL_BLEND_MAX,
} WlBlendOp;

// Each odd one is 1 less the one before it.
typedef enum WlBlendFactor {
  WL_FACTOR_ZERO,
  WL_FACTOR_ONE,
  WL_FACTOR_SOURCE_COLOUR,
  WL_FACTOR_ONE_MINUS_SOURCE_COLOUR,
  WL_FACTOR_SOURCE_ALPHA,
  WL_FACTOR_ONE_MINUS_SOURCE_ALPHA,
  WL_FACTOR_DESTINATION_COLOUR,
  WL_FACTOR_ONE_MINUS_DESTINATION_COLOUR,
  WL_FACTOR_DESTINATION_ALPHA,
  WL_FACTOR_ONE_MINUS_DESTINATION_ALPHA,
} WlBlendFactor;

// The bits of WlDraw.state.
enum {
  WL_CULL_FRONT = 1 << 0,
  WL_CULL_BACK = 1 << 1,
  WL_FRONT_IS_CLOCKWISE = 1 << 2,
  WL_DEPTH_WRITE = 1 << 3,
  WL_STENCIL_TEST = 1 << 4,
  WL_BLEND = 1 << 5,
};

// The bits of WlLinkage.flags: what the shaders do that the fixed functions must know of.
enum {
  WL_SHADER_POINT_SIZE = 1 << 0,   // the rasterised vertices end with it; otherwise it is 1
  WL_SHADER_POINT_COORD = 1 << 1,  // two more planes follow the varyings'
  WL_SHADER_WRITES_DEPTH = 1 << 2,
  WL_SHADER_DISCARDS = 1 << 3,
};

typedef struct WlShader {
  uint64_t code;       // virtual, and aligned as for a launch
  uint64_t constants;  // likewise; they hold the uniforms
  uint32_t codeWords;  // 0 for a geometry shader that is absent
  uint32_t constantsBytes;
  uint32_t registers;
  uint32_t vertexWords;  // that it writes for a vertex; 0 for a fragment shader
} WlShader;

// What the compiler settled between a draw's shaders. A rasterised vertex is the four words of its
// position in clip space, then the varyings, then any point size.
typedef struct WlLinkage {
  uint64_t flat;    // a bit for each varying that is the last vertex's, unchanged
  uint64_t linear;  // and for each that is interpolated without perspective
  uint8_t varyings;
  uint8_t flags;
  uint8_t geometryTopology;   // WL_POINTS, WL_LINE_STRIP or WL_TRIANGLE_STRIP
  uint8_t geometryLanes;      // primitives in one warp of the geometry shader
  uint16_t geometryVertices;  // the most that it emits for one
  uint16_t reserved;          // zero
} WlLinkage;

// The shader gets `rows` words. Memory has the first `words`, and the rest are 0, 0, 0 and 1.0.
typedef struct WlAttribute {
  uint64_t address;  // virtual, a multiple of 4
  uint32_t stride;   // bytes, a multiple of 4; 0 gives every vertex the same
  uint16_t words;    // 0 to 4
  uint16_t rows;     // 1 to 4
} WlAttribute;

typedef struct WlStencilFace {
  uint8_t compare;  // WlCompare
  uint8_t fail;     // WlStencilOp, as are the next two
  uint8_t depthFail;
  uint8_t pass;
} WlStencilFace;

typedef struct WlBlendRule {
  uint8_t op;      // WlBlendOp
  uint8_t source;  // WlBlendFactor, as is the next
  uint8_t destination;
} WlBlendRule;

typedef struct WlDraw {
  WlShader vertex, geometry, fragment;
  WlLinkage linkage;

  uint64_t indices;    // virtual, aligned to indexBytes
  uint32_t count;      // of indices, or else of vertices
  uint8_t indexBytes;  // 2 or 4; 0 takes the vertices in order
  uint8_t topology;    // WlTopology
  uint8_t attributeCount;
  uint8_t state;

  uint8_t depthCompare;  // WlCompare; WL_ALWAYS without WL_DEPTH_WRITE leaves depth alone
  uint8_t colourMask;    // bits 0 to 3: red, green, blue and alpha are written
  WlBlendRule colourBlend, alphaBlend;
  WlStencilFace frontStencil, backStencil;
  uint8_t stencilReference, stencilReadMask, stencilWriteMask;
  uint8_t reserved[5];  // zero

  WlAttribute attributes[WL_MAX_ATTRIBUTES];
} WlDraw;

// Surfaces. A colour is four bytes: red, green, blue and alpha. A depth is 24 bits, above 8 of
// stencil. Blocks of 8 by 8 pixels lie row by row, as do the quads of 2 by 2 in a block, and the
// pixels in a quad. A surface with several samples is one such image for each.
enum { WL_BLOCK_SIZE = 8, WL_BLOCK_BYTES = 256 };

static inline uint32_t wlBlocksIn(uint32_t pixels) {
  return (pixels + WL_BLOCK_SIZE - 1) / WL_BLOCK_SIZE;
}

static inline uint64_t wlSurfaceBytes(uint32_t width, uint32_t height) {
  return (uint64_t)wlBlocksIn(width) * wlBlocksIn(height) * WL_BLOCK_BYTES;
}

// What immediate mode needs. With tiles, the need grows with the primitives instead.
static inline uint64_t wlScratchBytes(uint32_t width, uint32_t height, uint64_t samples) {
  return wlSurfaceBytes(width, height) * (samples == 1 ? 1 : 2 * samples);
}

// The number of a pixel within its block.
static inline uint32_t wlPixelInBlock(uint32_t x, uint32_t y) {
  return (y & 6) << 3 | (x & 6) << 1 | (y & 1) << 1 | (x & 1);
}

static inline uint64_t wlSurfaceOffset(uint32_t width, uint32_t x, uint32_t y) {
  const uint64_t block = (uint64_t)(y / WL_BLOCK_SIZE) * wlBlocksIn(width) + x / WL_BLOCK_SIZE;
  return block * WL_BLOCK_BYTES + (uint64_t)wlPixelInBlock(x, y) * 4;
}

// Shaders. Each warp runs alone, and finds its inputs and leaves its outputs in shared memory, from
// address 0. A row is one word for each lane: as many as a warp has, or geometryLanes.
//
// Vertex:    a row of vertex indices; the attributes' rows; then, written, vertexWords rows.
// Geometry:  a row of primitive numbers; the vertex shader's rows for each of the primitive's
//            vertices; then, written, a row with the count of emitted vertices, and for each of
//            those a row that is 1 where it starts a strip, and vertexWords rows.
// Fragment:  a WlQuad for each four lanes of a warp; written, rows of red, green, blue and alpha as
//            floats, then with their flags one of depth and one that is 1 for discarded lanes; then
//            the planes of the quads' primitives.
//
// A quad's lanes are its lower left, lower right, upper left and upper right pixels. All four run,
// whichever are covered.
typedef struct WlQuad {
  uint16_t x, y;           // of the lower left pixel
  uint16_t planes;         // where its primitive's start in shared memory
  uint16_t isFrontFacing;  // 0 or 1
  float offsetX, offsetY;  // that pixel's centre, from the origin of the planes
} WlQuad;

// A flat varying has its bits in `atOrigin`. One with perspective is divided by w.
typedef struct WlPlane {
  float atOrigin, perX, perY;
} WlPlane;

enum { WL_PLANE_DEPTH, WL_PLANE_INVERSE_W, WL_PLANE_VARYINGS };

static inline uint32_t wlFragmentOutputRows(uint32_t flags) {
  return 4 + ((flags & WL_SHADER_WRITES_DEPTH) != 0) + ((flags & WL_SHADER_DISCARDS) != 0);
}

static inline uint32_t wlPlaneCount(const WlLinkage* linkage) {
  const uint32_t pointPlanes = (linkage->flags & WL_SHADER_POINT_COORD) != 0 ? 2 : 0;
  return WL_PLANE_VARYINGS + linkage->varyings + pointPlanes;
}
