// The kernel image, defined once for `warploom cc --image`, the driver's loader and the manual.
// Every field is a little-endian 32-bit word, and the header comes first.
#pragma once

#include <stdint.h>

enum {
  WL_IMAGE_MAGIC = 0x494b4c57,  // "WLKI"
  WL_IMAGE_VERSION = 1,
  WL_IMAGE_ALIGNMENT = 8,      // of the image in memory, and of every table in it
  WL_IMAGE_CHECKED_FROM = 16,  // the first byte that the checksum covers
};

// Each is loaded at a multiple of 256 bytes.
typedef enum WlSegment {
  WL_SEGMENT_CODE,
  WL_SEGMENT_GLOBALS,
  WL_SEGMENT_CONSTANTS,
  WL_SEGMENTS,
} WlSegment;

// `count` entries, from `offset` bytes into the image.
typedef struct WlImageTable {
  uint32_t offset;
  uint32_t count;
} WlImageTable;

typedef struct WlImageSegment {
  WlImageTable initial;  // of bytes; the rest of the segment is zero
  uint32_t bytes;
} WlImageSegment;

typedef struct WlImageHeader {
  uint32_t magic;
  uint32_t version;
  uint32_t bytes;     // of the whole image
  uint32_t checksum;  // the CRC-32 of gzip and PNG, of every byte after this field
  uint32_t isaVersion;
  uint32_t features;  // the bits of the FEATURES register that must be set
  uint32_t warpSize;
  uint32_t addressBits;  // that the code computes: 32 or 64
  WlImageSegment segments[WL_SEGMENTS];
  WlImageTable kernels;
  WlImageTable variables;
  WlImageTable relocations;
} WlImageHeader;

typedef struct WlImageParameter {
  uint32_t offset;  // from the first argument
  uint32_t bytes;
} WlImageParameter;

typedef struct WlImageKernel {
  WlImageTable name;  // of characters, the last of which is 0
  WlImageTable parameters;
  uint32_t parameterBytes;
  uint32_t codeOffset;  // in the code segment, a multiple of 256
  uint32_t codeWords;
  uint32_t registers;
  uint32_t sharedBytes;  // without the dynamic part
  uint32_t localBytes;
  uint32_t maxThreads;  // from __launch_bounds__, or 0
} WlImageKernel;

typedef struct WlImageVariable {
  WlImageTable name;
  uint32_t segment;
  uint32_t offset;
  uint32_t bytes;
} WlImageVariable;

// The loader adds the address of the segment `target` to 64 bits of `segment`'s initial bytes.
typedef struct WlImageRelocation {
  uint32_t segment;
  uint32_t offset;
  uint32_t target;
} WlImageRelocation;

// An image in memory.
typedef struct WlImage {
  const uint8_t* begin;
  const uint8_t* end;
} WlImage;

// WL_EMBED_IMAGE(name, "kernels.wlk"); at file scope in C defines `const WlImage name`.
#define WL_EMBED_IMAGE(name, file)                                        \
  __asm__(".pushsection .rodata." #name "Begin, \"a\"\n.balign 8\n" #name \
          "Begin:\n.incbin \"" file "\"\n" #name "End:\n.popsection");    \
  extern const uint8_t name##Begin[], name##End[];                        \
  const WlImage name = {name##Begin, name##End}
