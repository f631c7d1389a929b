// The driver's loader of shaders. Where a call fails, WlProgram.problem says why in words.
#pragma once

#include "firmware/include/warploom/driver.h"
#include "firmware/include/warploom/graphics.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { WL_SHADER_IMAGE_VERSION = 1 };
enum { WL_STAGE_VERTEX, WL_STAGE_GEOMETRY, WL_STAGE_FRAGMENT, WL_STAGES };

// A uniform that several stages use has an entry for each.
typedef struct WlUniform {
  const char* name;
  uint32_t stage;
  uint32_t offset;  // in that stage's constants
  uint32_t bytes;
} WlUniform;

typedef struct WlInput {
  const char* name;
  uint32_t rows;
} WlInput;

typedef struct WlStageImage {
  const uint64_t* code;
  const uint8_t* constants;  // with the uniforms' initialisers
  WlShader shader;           // but for its addresses
} WlStageImage;

// One draw's shaders, as `warploom firmware` defines them from GLSL.
typedef struct WlShaderImage {
  uint32_t version;
  uint32_t isaVersion, features, warpSize, addressBits;  // as in a kernel image
  uint32_t localBytes;                                   // the least for the RENDER packet
  uint32_t geometryCorners;  // of the primitives that a geometry shader takes, or 0
  WlLinkage linkage;
  WlStageImage stages[WL_STAGES];
  const WlUniform* uniforms;
  uint32_t uniformCount;
  const WlInput* inputs;  // in the order of the draw's attributes
  uint32_t inputCount;
} WlShaderImage;

// Shaders in video memory, with one set of uniforms. Callers may read it all, and free it with
// wlFree of `buffer`.
typedef struct WlProgram {
  const char* problem;
  const WlShaderImage* image;
  WlBuffer buffer;
  WlShader stages[WL_STAGES];
} WlProgram;

// Checks the image against the chip, allocates for it at a virtual address as wlAllocate does, and
// uploads it. This waits. The image must stay in memory while the program is in use.
WlStatus wlLoadProgram(WlDevice* device, WlProgram* program, const WlShaderImage* image,
                       uint64_t address);

// Sets all of a uniform, for the frames that are queued later. This waits. Its words have no gaps,
// a matrix goes column by column, and a sampler is the 64-bit address of a WlTexture.
WlStatus wlSetUniform(WlDevice* device, WlProgram* program, const char* name, const void* value,
                      size_t bytes);

// Fills in the shaders, linkage and attributes of a draw whose topology is set. Each input reads
// (0, 0, 0, 1) until it is bound.
WlStatus wlUseProgram(WlProgram* program, WlDraw* draw);

// Gives an input its data in a draw that uses the program, as WlAttribute describes them.
WlStatus wlBindInput(WlProgram* program, WlDraw* draw, const char* name, uint64_t address,
                     uint32_t stride, uint32_t words);

#ifdef __cplusplus
}
#endif
