#include "tlm/isa/texture/astc_codec.hpp"

#include <astcenc.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

#include "firmware/include/warploom/texture.h"

namespace warploom::isa {
namespace {

constexpr astcenc_swizzle kRgba{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};

void* openLibrary() {
  void* library = dlopen(WARPLOOM_ASTCENC, RTLD_NOW | RTLD_NODELETE);
  if (library == nullptr)
    throw std::runtime_error("ASTC textures need " WARPLOOM_ASTCENC ", which does not load");
  return library;
}

}  // namespace

// The library's functions, and one context of its own.
class AstcCodec::Library {
  template <class Function>
  Function* find(const char* name) const {
    void* function = dlsym(handle_.get(), name);
    if (function == nullptr)
      throw std::runtime_error(std::string(WARPLOOM_ASTCENC " lacks ") + name);
    return reinterpret_cast<Function*>(function);
  }

  std::unique_ptr<void, int (*)(void*)> handle_{openLibrary(), dlclose};

 public:
#define WARPLOOM_IMPORT(name) find<decltype(name)>(#name)
  decltype(&astcenc_config_init) configure = WARPLOOM_IMPORT(astcenc_config_init);
  decltype(&astcenc_context_alloc) allocate = WARPLOOM_IMPORT(astcenc_context_alloc);
  decltype(&astcenc_compress_image) compress = WARPLOOM_IMPORT(astcenc_compress_image);
  decltype(&astcenc_compress_reset) resetCompression = WARPLOOM_IMPORT(astcenc_compress_reset);
  decltype(&astcenc_decompress_image) decompress = WARPLOOM_IMPORT(astcenc_decompress_image);
  decltype(&astcenc_decompress_reset) resetDecompression =
      WARPLOOM_IMPORT(astcenc_decompress_reset);
  decltype(&astcenc_get_error_string) describe = WARPLOOM_IMPORT(astcenc_get_error_string);
  std::unique_ptr<astcenc_context, decltype(&astcenc_context_free)> context{
      nullptr, WARPLOOM_IMPORT(astcenc_context_free)};
#undef WARPLOOM_IMPORT

  void check(astcenc_error error) const {
    if (error != ASTCENC_SUCCESS)
      throw std::runtime_error(std::string("astcenc: ") + describe(error));
  }
};

bool AstcShape::exists() const {
  constexpr auto kShapes = std::to_array<AstcShape>({{4, 4},
                                                     {5, 4},
                                                     {5, 5},
                                                     {6, 5},
                                                     {6, 6},
                                                     {8, 5},
                                                     {8, 6},
                                                     {8, 8},
                                                     {10, 5},
                                                     {10, 6},
                                                     {10, 8},
                                                     {10, 10},
                                                     {12, 10},
                                                     {12, 12}});
  return std::ranges::find(kShapes, *this) != kShapes.end();
}

AstcCodec::AstcCodec(AstcShape block, Use use)
    : block_(block), library_(std::make_unique<Library>()) {
  // The first flag leaves out the tables of the encodings that this setting never chooses.
  const unsigned flags =
      use == Use::Compress ? ASTCENC_FLG_SELF_DECOMPRESS_ONLY : ASTCENC_FLG_DECOMPRESS_ONLY;
  astcenc_config config{};
  library_->check(library_->configure(ASTCENC_PRF_LDR, block.width, block.height, 1,
                                      ASTCENC_PRE_FASTEST, flags, &config));
  astcenc_context* context = nullptr;
  library_->check(library_->allocate(&config, 1, &context));
  library_->context.reset(context);
}

AstcCodec::~AstcCodec() = default;

std::vector<std::uint8_t> AstcCodec::compress(std::span<const std::uint8_t> texels, unsigned width,
                                              unsigned height) {
  std::vector<std::uint8_t> blocks(wlTexelBlocks(width, block_.width) *
                                   wlTexelBlocks(height, block_.height) * WL_ASTC_BLOCK_BYTES);
  void* slice = const_cast<std::uint8_t*>(texels.data());  // It is only read.
  astcenc_image image{width, height, 1, ASTCENC_TYPE_U8, &slice};
  astcenc_context* context = library_->context.get();
  library_->check(library_->compress(context, &image, &kRgba, blocks.data(), blocks.size(), 0));
  library_->check(library_->resetCompression(context));
  return blocks;
}

void AstcCodec::decompress(std::span<const std::uint8_t> blocks, unsigned width, unsigned height,
                           std::uint8_t* texels) {
  void* slice = texels;
  astcenc_image image{width, height, 1, ASTCENC_TYPE_U8, &slice};
  astcenc_context* context = library_->context.get();
  library_->check(library_->decompress(context, blocks.data(), blocks.size(), &image, &kRgba, 0));
  library_->check(library_->resetDecompression(context));
}

}  // namespace warploom::isa
