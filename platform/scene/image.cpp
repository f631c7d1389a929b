#include "platform/scene/image.hpp"

#include <fmt/format.h>
#include <png.h>
#include <stb_image.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <memory>

#include "platform/scene/error.hpp"

namespace warploom::scene {
namespace {

// A small file can unpack to gigabytes.
constexpr std::int64_t kMaxPixels = std::int64_t{1} << 27;

// The texels under one of the next level, along one side. Their weights add up to the side's size.
struct Footprint {
  unsigned first = 0;
  unsigned count = 0;
  std::array<std::uint64_t, 3> weights{};
};

std::vector<Footprint> footprints(std::uint64_t from, std::uint64_t to) {
  std::vector<Footprint> result(to);
  for (std::uint64_t i = 0; i < to; ++i) {
    const std::uint64_t start = i * from;
    const std::uint64_t end = start + from;
    Footprint& footprint = result[i];
    footprint.first = start / to;
    for (std::uint64_t j = footprint.first; j * to < end; ++j) {
      footprint.weights[footprint.count++] = std::min(end, (j + 1) * to) - std::max(start, j * to);
    }
  }
  return result;
}

}  // namespace

Image decodeImage(std::string_view contents, const std::string& name) {
  const auto* data = reinterpret_cast<const stbi_uc*>(contents.data());
  const int size = static_cast<int>(std::min<std::size_t>(contents.size(), INT_MAX));
  int width = 0;
  int height = 0;
  if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0) {
    throw SceneError(name + ": not a PNG, JPEG, TGA, BMP, GIF, PSD or PNM image of a usable size");
  }
  height = std::abs(height);  // a BMP's sign gives the order of its rows
  if (width <= 0 || height == 0 || std::int64_t{width} * height > kMaxPixels) {
    throw SceneError(fmt::format("{}: an image of {}x{} must have 1 to {} pixels", name, width,
                                 height, kMaxPixels));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(data, size, &width, &height, nullptr, 4), stbi_image_free);
  if (!pixels) {
    const char* reason = stbi_failure_reason();
    throw SceneError(
        fmt::format("{}: cannot decode the image ({})", name, reason ? reason : "damaged"));
  }
  Image image(width, height);
  std::memcpy(image.bytes.data(), pixels.get(), image.bytes.size());
  flipRows(image);
  return image;
}

std::string encodePng(const Image& image) {
  std::vector<std::uint8_t> rgb(image.bytes.size() / 4 * 3);
  for (std::size_t i = 0; i < rgb.size() / 3; ++i) std::memcpy(&rgb[i * 3], &image.bytes[i * 4], 3);

  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string contents(size, '\0');
  const auto bottomUp = -static_cast<png_int_32>(image.width * 3);
  if (png_image_write_to_memory(&png, contents.data(), &size, 0, rgb.data(), bottomUp, nullptr) ==
      0) {
    throw SceneError(fmt::format("cannot make a PNG: {}", png.message));
  }
  contents.resize(size);
  return contents;
}

void flipRows(Image& image) {
  for (unsigned y = 0; y < image.height / 2; ++y) {
    std::swap_ranges(image.at(0, y), image.at(0, y + 1), image.at(0, image.height - 1 - y));
  }
}

Image halved(const Image& image) {
  Image result(std::max(image.width / 2, 1U), std::max(image.height / 2, 1U));
  const std::vector<Footprint> columns = footprints(image.width, result.width);
  const double area = static_cast<double>(image.width) * image.height;
  std::uint8_t* next = result.bytes.data();
  for (const Footprint& row : footprints(image.height, result.height)) {
    for (const Footprint& column : columns) {
      std::array<std::uint64_t, 4> sums{};
      for (unsigned y = 0; y < row.count; ++y) {
        for (unsigned x = 0; x < column.count; ++x) {
          const std::uint8_t* texel = image.at(column.first + x, row.first + y);
          for (unsigned c = 0; c < 4; ++c) sums[c] += texel[c] * row.weights[y] * column.weights[x];
        }
      }
      for (const std::uint64_t sum : sums) {
        *next++ = static_cast<std::uint8_t>((static_cast<double>(sum) + area / 2) / area);
      }
    }
  }
  return result;
}

std::vector<Image> mipChain(Image image) {
  std::vector<Image> levels;
  levels.push_back(std::move(image));
  while (levels.back().width > 1 || levels.back().height > 1) {
    levels.push_back(halved(levels.back()));
  }
  return levels;
}

void shrinkToFit(Image& image, const std::string& name, std::vector<std::string>& warnings) {
  const auto fits = [&] { return std::max(image.width, image.height) <= kMaxTextureSize; };
  if (fits()) return;
  const std::string before = fmt::format("{}x{}", image.width, image.height);
  while (!fits()) image = halved(image);
  warnings.push_back(fmt::format("{}: reduced from {} to {}x{}, as a texture's side is at most {}",
                                 name, before, image.width, image.height, kMaxTextureSize));
}

}  // namespace warploom::scene
