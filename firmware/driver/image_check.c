// Checks every offset and size of a kernel image, so that the loader can trust it.
#include "firmware/driver/internal.h"
#include "firmware/include/warploom/loader.h"

static bool isWithin(uint64_t offset, uint64_t bytes, uint64_t limit) {
  return offset <= limit && bytes <= limit - offset;
}

// The table's entries, or null if they are not all in the image.
static const void* entriesOf(const WlImageHeader* image, WlImageTable table, size_t entryBytes) {
  const bool fits = table.offset % WL_IMAGE_ALIGNMENT == 0 &&
                    isWithin(table.offset, (uint64_t)table.count * entryBytes, image->bytes);
  return fits ? (const uint8_t*)image + table.offset : NULL;
}

static bool isName(const WlImageHeader* image, WlImageTable name) {
  const char* text = entriesOf(image, name, 1);
  return text != NULL && name.count != 0 && text[name.count - 1] == '\0';
}

static bool isDataSegment(uint32_t segment) {
  return segment == WL_SEGMENT_GLOBALS || segment == WL_SEGMENT_CONSTANTS;
}

static bool areSegmentsSound(const WlImageHeader* image) {
  for (int i = 0; i < WL_SEGMENTS; ++i) {
    const WlImageSegment* segment = &image->segments[i];
    if (entriesOf(image, segment->initial, 1) == NULL) return false;
    if (segment->initial.count > segment->bytes) return false;
  }
  const WlImageSegment* code = &image->segments[WL_SEGMENT_CODE];
  return code->initial.count == code->bytes && code->bytes % sizeof(uint64_t) == 0;
}

static bool isKernelSound(const WlImageHeader* image, const WlImageKernel* kernel) {
  const WlImageParameter* parameters = entriesOf(image, kernel->parameters, sizeof *parameters);
  if (parameters == NULL || kernel->parameterBytes > WL_MAX_PARAMETER_BYTES) return false;
  for (uint32_t i = 0; i < kernel->parameters.count; ++i) {
    if (!isWithin(parameters[i].offset, parameters[i].bytes, kernel->parameterBytes)) return false;
  }
  return isName(image, kernel->name) && kernel->codeOffset % WL_CODE_ALIGNMENT == 0 &&
         kernel->codeWords != 0 &&
         isWithin(kernel->codeOffset, (uint64_t)kernel->codeWords * sizeof(uint64_t),
                  image->segments[WL_SEGMENT_CODE].bytes);
}

static bool areKernelsSound(const WlImageHeader* image) {
  const WlImageKernel* kernels = entriesOf(image, image->kernels, sizeof *kernels);
  if (kernels == NULL || image->kernels.count == 0) return false;
  for (uint32_t i = 0; i < image->kernels.count; ++i) {
    if (!isKernelSound(image, &kernels[i])) return false;
  }
  return true;
}

static bool areVariablesSound(const WlImageHeader* image) {
  const WlImageVariable* variables = entriesOf(image, image->variables, sizeof *variables);
  if (variables == NULL) return false;
  for (uint32_t i = 0; i < image->variables.count; ++i) {
    const WlImageVariable* each = &variables[i];
    if (!isName(image, each->name) || !isDataSegment(each->segment)) return false;
    if (!isWithin(each->offset, each->bytes, image->segments[each->segment].bytes)) return false;
  }
  return true;
}

static bool areRelocationsSound(const WlImageHeader* image) {
  const WlImageRelocation* relocations = entriesOf(image, image->relocations, sizeof *relocations);
  if (relocations == NULL) return false;
  for (uint32_t i = 0; i < image->relocations.count; ++i) {
    const WlImageRelocation* each = &relocations[i];
    if (!isDataSegment(each->segment) || !isDataSegment(each->target)) return false;
    const uint32_t initialBytes = image->segments[each->segment].initial.count;
    if (!isWithin(each->offset, sizeof(uint64_t), initialBytes)) return false;
  }
  return true;
}

static uint32_t checksumOf(const WlImageHeader* image) {
  const uint32_t polynomial = 0xedb88320;
  const uint8_t* bytes = (const uint8_t*)image;
  uint32_t crc = UINT32_MAX;
  for (size_t i = WL_IMAGE_CHECKED_FROM; i < image->bytes; ++i) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? polynomial : 0);
  }
  return ~crc;
}

static const char* whyMalformed(const WlImage* image) {
  const size_t bytes = image->end > image->begin ? (size_t)(image->end - image->begin) : 0;
  if ((uintptr_t)image->begin % WL_IMAGE_ALIGNMENT != 0) return "the image is not 8-byte aligned";

  const WlImageHeader* header = (const WlImageHeader*)image->begin;
  if (bytes >= sizeof header->magic && *(const uint32_t*)image->begin != WL_IMAGE_MAGIC) {
    return "this is not a kernel image";
  }
  if (bytes < sizeof *header) return "the image is truncated";
  if (header->version != WL_IMAGE_VERSION) return "the image's format is of another version";
  if (header->bytes > bytes) return "the image is truncated";
  if (header->addressBits != 32 && header->addressBits != 64) {
    return "the image's header is corrupt";
  }
  if (!areSegmentsSound(header)) return "the image's segments are corrupt";
  if (!areKernelsSound(header)) return "the image's kernels are corrupt";
  if (!areVariablesSound(header)) return "the image's variables are corrupt";
  if (!areRelocationsSound(header)) return "the image's relocations are corrupt";
  if (header->checksum != checksumOf(header)) return "the image's checksum is wrong";
  return NULL;
}

const char* wlWhyUnsuitable(uint32_t isaVersion, uint32_t features, uint32_t warpSize,
                            uint32_t addressBits, const WlCapabilities* chip) {
  if (isaVersion != chip->isaVersion) {
    return "the image is for another version of the instruction set";
  }
  if (warpSize != chip->warpSize) return "the image is for another warp size";
  if (addressBits > chip->addressBits) return "the image is for a chip with wider addresses";

  const uint32_t lacking = features & ~chip->features;
#define WL_REFUSE(name, bit, meaning) \
  if (lacking & WL_FEATURE_##name)    \
    return "the image needs the feature " #name ", which the chip lacks";
  WL_FEATURES(WL_REFUSE)
#undef WL_REFUSE
  return lacking != 0 ? "the image needs a feature that this driver does not know" : NULL;
}

const char* wlCheckImage(const WlImage* image, const WlCapabilities* chip) {
  const char* problem = whyMalformed(image);
  if (problem != NULL) return problem;
  const WlImageHeader* header = (const WlImageHeader*)image->begin;
  return wlWhyUnsuitable(header->isaVersion, header->features, header->warpSize,
                         header->addressBits, chip);
}
