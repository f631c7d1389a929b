// ASTC's two-dimensional LDR blocks, by Arm's astcenc. Texels are RGBA8; they and blocks lie row by
// row.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace warploom::isa {

// The texels in a block.
struct AstcShape {
  unsigned width = 0;
  unsigned height = 0;

  // One of the standard's fourteen, from 4x4 to 12x12.
  [[nodiscard]] bool exists() const;
  bool operator==(const AstcShape&) const = default;
};

// Making one takes milliseconds, and loads the library. Failures throw std::runtime_error.
class AstcCodec {
 public:
  enum class Use : std::uint8_t { Compress, Decompress };

  AstcCodec(AstcShape block, Use use);
  ~AstcCodec();

  // At the library's quickest setting, on one thread, so equal texels give equal blocks.
  std::vector<std::uint8_t> compress(std::span<const std::uint8_t> texels, unsigned width,
                                     unsigned height);
  // A block that is illegal, or HDR, gives the standard's magenta.
  void decompress(std::span<const std::uint8_t> blocks, unsigned width, unsigned height,
                  std::uint8_t* texels);

 private:
  class Library;

  AstcShape block_;
  std::unique_ptr<Library> library_;
};

}  // namespace warploom::isa
