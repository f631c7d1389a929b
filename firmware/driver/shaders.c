// Uploads a shader image, and puts it into draws.
#include "firmware/include/warploom/shaders.h"

#include "firmware/driver/internal.h"

static const char kNotLoaded[] = "the program is not loaded";
static const char kUploadFailed[] = "the GPU faulted or hung during the upload";

static WlStatus refuse(WlProgram* program, WlStatus status, const char* problem) {
  program->problem = problem;
  return status;
}

static bool isLoaded(const WlProgram* program) {
  return program->image != NULL && program->buffer.bytes != 0;
}

static uint64_t aligned(uint64_t bytes) {
  return (bytes + WL_CODE_ALIGNMENT - 1) / WL_CODE_ALIGNMENT * WL_CODE_ALIGNMENT;
}

// Places the code and the constants, and returns their length.
static uint64_t layOut(WlProgram* program, const WlShaderImage* image, uint64_t address) {
  uint64_t end = address;
  for (int i = 0; i < WL_STAGES; ++i) {
    WlShader* shader = &program->stages[i];
    *shader = image->stages[i].shader;
    shader->code = end;
    shader->constants = end + aligned((uint64_t)shader->codeWords * sizeof(uint64_t));
    end = shader->constants + aligned(shader->constantsBytes);
  }
  return end - address;
}

static WlStatus uploadStage(WlDevice* device, const WlShader* to, const WlStageImage* from) {
  if (to->codeWords == 0) return WL_OK;
  const WlStatus status = wlUploadCode(device, to->code, from->code, to->codeWords);
  if (status != WL_OK || to->constantsBytes == 0) return status;
  return wlUpload(device, to->constants, from->constants, to->constantsBytes);
}

WlStatus wlLoadProgram(WlDevice* device, WlProgram* program, const WlShaderImage* image,
                       uint64_t address) {
  *program = (WlProgram){.problem = NULL};
  if (image->version != WL_SHADER_IMAGE_VERSION) {
    return refuse(program, WL_INVALID, "the image's format is of another version");
  }
  program->problem = wlWhyUnsuitable(image->isaVersion, image->features, image->warpSize,
                                     image->addressBits, &device->capabilities);
  if (program->problem != NULL) return WL_INVALID;

  WlStatus status = wlAllocate(device, &program->buffer, address, layOut(program, image, address));
  if (status == WL_OUT_OF_MEMORY)
    return refuse(program, status, "the image does not fit in memory");
  if (status != WL_OK) return refuse(program, status, "the address is misaligned, or not free");
  for (int i = 0; status == WL_OK && i < WL_STAGES; ++i) {
    status = uploadStage(device, &program->stages[i], &image->stages[i]);
  }
  if (status != WL_OK) {
    wlFree(device, &program->buffer);
    return refuse(program, status, kUploadFailed);
  }
  program->image = image;
  return WL_OK;
}

WlStatus wlSetUniform(WlDevice* device, WlProgram* program, const char* name, const void* value,
                      size_t bytes) {
  if (!isLoaded(program)) return refuse(program, WL_INVALID, kNotLoaded);
  bool isFound = false;
  for (uint32_t i = 0; i < program->image->uniformCount; ++i) {
    const WlUniform* uniform = &program->image->uniforms[i];
    if (!wlIsSameText(uniform->name, name)) continue;
    if (uniform->bytes != bytes) return refuse(program, WL_INVALID, "the uniform has another size");
    const uint64_t address = program->stages[uniform->stage].constants + uniform->offset;
    const WlStatus status = wlUpload(device, address, value, bytes);
    if (status != WL_OK) return refuse(program, status, kUploadFailed);
    isFound = true;
  }
  return isFound ? WL_OK : refuse(program, WL_INVALID, "the shaders use no uniform of that name");
}

WlStatus wlUseProgram(WlProgram* program, WlDraw* draw) {
  if (!isLoaded(program)) return refuse(program, WL_INVALID, kNotLoaded);
  const WlShaderImage* image = program->image;
  if (image->geometryCorners != 0 && image->geometryCorners != wlCornersOf(draw->topology)) {
    return refuse(program, WL_INVALID,
                  "the geometry shader takes other primitives than the draw's");
  }
  draw->vertex = program->stages[WL_STAGE_VERTEX];
  draw->geometry = program->stages[WL_STAGE_GEOMETRY];
  draw->fragment = program->stages[WL_STAGE_FRAGMENT];
  draw->linkage = image->linkage;
  draw->attributeCount = (uint8_t)image->inputCount;
  for (uint32_t i = 0; i < image->inputCount; ++i) {
    draw->attributes[i] = (WlAttribute){.rows = (uint16_t)image->inputs[i].rows};
  }
  return WL_OK;
}

WlStatus wlBindInput(WlProgram* program, WlDraw* draw, const char* name, uint64_t address,
                     uint32_t stride, uint32_t words) {
  if (!isLoaded(program)) return refuse(program, WL_INVALID, kNotLoaded);
  if (draw->vertex.code != program->stages[WL_STAGE_VERTEX].code) {
    return refuse(program, WL_INVALID, "the draw does not use the program");
  }
  if (words > 4 || (address | stride) % 4 != 0) {
    return refuse(program, WL_INVALID, "an input has at most 4 words, at a multiple of 4 bytes");
  }
  for (uint32_t i = 0; i < program->image->inputCount; ++i) {
    const WlInput* input = &program->image->inputs[i];
    if (!wlIsSameText(input->name, name)) continue;
    draw->attributes[i] = (WlAttribute){address, stride, (uint16_t)words, (uint16_t)input->rows};
    return WL_OK;
  }
  return refuse(program, WL_INVALID, "the vertex shader uses no input of that name");
}
