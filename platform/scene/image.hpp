// Pictures in memory, their files and their mip levels. Failures throw SceneError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warploom::scene {

inline constexpr unsigned kMaxTextureSize = 8192;

// RGBA, a byte each. Row 0 is a frame's lowest, and a texture's t = 0.
struct Image {
  unsigned width = 0;
  unsigned height = 0;
  std::vector<std::uint8_t> bytes;

  Image() = default;
  Image(unsigned columns, unsigned rows)
      : width(columns), height(rows), bytes(std::size_t{columns} * rows * 4) {}

  [[nodiscard]] std::uint8_t* at(unsigned x, unsigned y) {
    return &bytes[(std::size_t{y} * width + x) * 4];
  }
  [[nodiscard]] const std::uint8_t* at(unsigned x, unsigned y) const {
    return &bytes[(std::size_t{y} * width + x) * 4];
  }
  bool operator==(const Image&) const = default;
};

// From the contents of a PNG, JPEG, TGA, BMP, GIF, PSD or PNM file. Errors start with `name`.
Image decodeImage(std::string_view contents, const std::string& name);
// The contents of an opaque RGB file.
std::string encodePng(const Image& image);

void flipRows(Image& image);
// Each side is halved, rounded down and at least 1; a texel is the mean of the area that it covers.
Image halved(const Image& image);
std::vector<Image> mipChain(Image image);
// Halves it until no side is above kMaxTextureSize, and adds a warning if any was.
void shrinkToFit(Image& image, const std::string& name, std::vector<std::string>& warnings);

}  // namespace warploom::scene
