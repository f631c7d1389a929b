// A texture's descriptor and the tiled layout, defined once for the model and for whoever writes
// them. A texture's handle is the virtual address of its descriptor. The texture units keep
// descriptors and texels until the data caches are invalidated.
#pragma once

#include <stdint.h>

enum {
  WL_TEXTURE_ALIGNMENT = 64,  // of a descriptor
  WL_MAX_TEXTURE_LEVELS = 16,
  WL_ASTC_BLOCK_BYTES = 16,
};

typedef enum WlTextureLayout {
  WL_TEXTURE_UNBOUND,  // a fetch faults
  WL_TEXTURE_BUFFER,   // one row, read by integer index; outside it, all channels are zero
  WL_TEXTURE_PITCHED,  // row after row, then slice after slice
  WL_TEXTURE_TILED,    // see wlTiledOffset
} WlTextureLayout;

// What a channel holds. The normalised ones are read as floats in [0, 1] and [-1, 1].
typedef enum WlTexelKind {
  WL_TEXEL_UNSIGNED,
  WL_TEXEL_SIGNED,
  WL_TEXEL_FLOAT,
  WL_TEXEL_UNSIGNED_NORMALISED,
  WL_TEXEL_SIGNED_NORMALISED,
  WL_TEXEL_ASTC,  // tiled LDR blocks, which decode to four unsigned normalised channels of one byte
} WlTexelKind;

typedef enum WlTextureFilter { WL_FILTER_POINT, WL_FILTER_LINEAR } WlTextureFilter;

// Which levels a minified fetch reads: the first, the nearest, or the two nearest.
typedef enum WlMipFilter { WL_MIP_NONE, WL_MIP_NEAREST, WL_MIP_LINEAR } WlMipFilter;

typedef enum WlAddressMode {
  WL_ADDRESS_WRAP,
  WL_ADDRESS_CLAMP,
  WL_ADDRESS_MIRROR,
  WL_ADDRESS_BORDER,
} WlAddressMode;

typedef struct WlTexture {
  uint64_t address;  // virtual; a multiple of the texel's size, or of a tile's
  uint32_t width;    // in texels
  uint32_t height;
  uint32_t depth;  // slices: the third dimension, the layers, or six for each cubemap
  uint32_t pitch;  // bytes in a row of texels or blocks; a multiple of a texel or a tile's width

  uint8_t layout;                 // WlTextureLayout
  uint8_t kind;                   // WlTexelKind
  uint8_t channels;               // 1, 2 or 4
  uint8_t channelBytes;           // 1, 2 or 4; floats have 2 or 4, the normalised kinds 1 or 2
  uint8_t filter;                 // WlTextureFilter; integers cannot be filtered
  uint8_t normalisedCoordinates;  // 1: the texture spans [0, 1), instead of its size
  uint8_t addressModes[3];        // WlAddressMode for x, y and z

  uint8_t levels;       // 0 counts as 1; more need the tiled layout and normalised coordinates
  uint8_t minFilter;    // WlTextureFilter, in place of `filter` at a level of detail above 0
  uint8_t mipFilter;    // WlMipFilter
  uint8_t halvesDepth;  // 1: the slices are a third dimension, which shrinks with the levels
  uint8_t blockWidth;   // texels in an ASTC block; 0 for the other kinds
  uint8_t blockHeight;

  uint8_t reserved[9];  // zero
  uint32_t border[4];   // the result outside a WL_ADDRESS_BORDER edge, as registers hold it
} WlTexture;

// A tile is 8 rows of 32 bytes, and is made of sectors of 2 rows of 16 bytes. Tiles in a slice,
// sectors in a tile and bytes in a sector each lie row by row.
enum {
  WL_TILE_WIDTH = 32,
  WL_TILE_HEIGHT = 8,
  WL_TILE_BYTES = WL_TILE_WIDTH * WL_TILE_HEIGHT,
  WL_SECTOR_WIDTH = 16,
  WL_SECTOR_HEIGHT = 2,
};

// Rows from one tiled slice to the next.
static inline uint64_t wlTiledRows(uint64_t height) {
  return (height + WL_TILE_HEIGHT - 1) / WL_TILE_HEIGHT * WL_TILE_HEIGHT;
}

// Of byte `x` in `row`, which counts on through the slices.
static inline uint64_t wlTiledOffset(uint64_t pitch, uint64_t x, uint64_t row) {
  const uint64_t tile =
      row / WL_TILE_HEIGHT * WL_TILE_HEIGHT * pitch + x / WL_TILE_WIDTH * WL_TILE_BYTES;
  const uint64_t sector = row % WL_TILE_HEIGHT / WL_SECTOR_HEIGHT * 2 + x / WL_SECTOR_WIDTH % 2;
  return tile + (sector * WL_SECTOR_HEIGHT + row % WL_SECTOR_HEIGHT) * WL_SECTOR_WIDTH +
         x % WL_SECTOR_WIDTH;
}

// One mipmap level of a tiled texture. Each lies straight after the one before, with all its
// slices.
typedef struct WlTextureLevel {
  uint64_t offset;  // from the texture's address
  uint64_t pitch;
  uint64_t sliceBytes;
  uint32_t width, height, depth;
} WlTextureLevel;

static inline uint32_t wlLevelSize(uint32_t size, uint32_t level) {
  return size >> level != 0 ? size >> level : 1;
}

// The blocks that span so many texels. Where `block` is 0, each texel is one.
static inline uint64_t wlTexelBlocks(uint64_t texels, uint32_t block) {
  return block == 0 ? texels : (texels + block - 1) / block;
}

// What one address holds: a texel, or a block of them.
static inline uint32_t wlElementBytes(const WlTexture* texture) {
  if (texture->kind == WL_TEXEL_ASTC) return WL_ASTC_BLOCK_BYTES;
  return (uint32_t)texture->channels * texture->channelBytes;
}

// The least for a tiled row of `width` texels, and that of every level but the first.
static inline uint64_t wlTiledPitch(const WlTexture* texture, uint32_t width) {
  const uint64_t bytes = wlTexelBlocks(width, texture->blockWidth) * wlElementBytes(texture);
  return (bytes + WL_TILE_WIDTH - 1) / WL_TILE_WIDTH * WL_TILE_WIDTH;
}

// The offset of the level after the last is the size of the whole texture.
static inline WlTextureLevel wlTextureLevel(const WlTexture* texture, uint32_t level) {
  WlTextureLevel at = {0, texture->pitch, 0, texture->width, texture->height, texture->depth};
  for (uint32_t next = 1;; ++next) {
    at.sliceBytes = wlTiledRows(wlTexelBlocks(at.height, texture->blockHeight)) * at.pitch;
    if (next > level) return at;
    at.offset += at.sliceBytes * at.depth;
    at.width = wlLevelSize(texture->width, next);
    at.height = wlLevelSize(texture->height, next);
    if (texture->halvesDepth != 0) at.depth = wlLevelSize(texture->depth, next);
    at.pitch = wlTiledPitch(texture, at.width);
  }
}
