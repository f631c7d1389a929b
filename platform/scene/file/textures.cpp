#include <fmt/format.h>

#include <algorithm>

#include "platform/scene/file/sections.hpp"
#include "platform/scene/files.hpp"
#include "platform/scene/patterns.hpp"

namespace warploom::scene {
namespace {

constexpr std::size_t kMaxSceneTexels = std::size_t{1} << 29;

void allowWith(const Field& table, Field::Names keys) {
  keys.insert(keys.end(), {"min_filter", "mag_filter", "mip_filter", "wrap", "compress"});
  table.allow(keys);
}

Image readImage(const Field& field, Scene& scene) {
  const std::filesystem::path path = field.path();
  Image image = field.blame([&] { return decodeImage(readFile(path, scene.files), path); });
  shrinkToFit(image, path, scene.warnings);
  return image;
}

std::vector<Image> readFaces(const Field& field, Scene& scene) {
  if (field.items().size() != 6) field.expect("six files: +x, -x, +y, -y, +z and -z");
  std::vector<Image> faces;
  for (const Field& file : field.items()) {
    Image& face = faces.emplace_back(readImage(file, scene));
    flipRows(face);  // on a cube's face, t runs down the picture
    if (face.width != faces[0].width || face.height != face.width) {
      file.refuse(fmt::format("a cube's faces are square and of one size, but {} is {}x{}",
                              file.text(), face.width, face.height));
    }
  }
  return faces;
}

Image readTexels(const Field& field) {
  const std::vector<Field>& rows = field.items();
  const std::size_t width = rows.empty() ? 0 : rows[0].items().size();
  if (width == 0 || std::max(width, rows.size()) > kMaxTextureSize) {
    field.expect(fmt::format("1 to {0} rows of 1 to {0} colours", kMaxTextureSize));
  }
  Image image(width, rows.size());
  for (unsigned y = 0; y < image.height; ++y) {
    if (rows[y].items().size() != width) rows[y].expect(fmt::format("a row of {} colours", width));
    for (unsigned x = 0; x < image.width; ++x) {
      std::ranges::transform(rows[y].items()[x].colour(), image.at(x, y), toByte);
    }
  }
  return image;
}

std::vector<Image> readPattern(const Field& table) {
  Pattern pattern;
  pattern.kind = static_cast<PatternKind>(
      table.at("pattern").choice({"checker", "gradient", "discs", "bricks", "noise", "marble"}));
  if (const Field* size = table.find("size")) {
    const auto sides = size->spread(2);
    pattern.width = sides[0]->integer(1, kMaxTextureSize);
    pattern.height = sides[1]->integer(1, kMaxTextureSize);
  }
  if (const Field* cells = table.find("cells")) pattern.cells = cells->integer(1, kMaxTextureSize);
  if (const Field* colours = table.find("colours")) {
    if (colours->items().size() != 2) colours->expect("two colours");
    for (unsigned i = 0; i < 2; ++i) {
      std::ranges::copy(colours->items()[i].colour(), pattern.colours[i].begin());
    }
  }
  const Field* cube = table.find("cube");
  const bool isCube = cube && cube->boolean();
  if (isCube && pattern.width != pattern.height) cube->refuse("a cube's faces must be square");
  return std::vector(isCube ? 6 : 1, makePattern(pattern));
}

std::vector<Image> readImages(const Field& table, Scene& scene) {
  const Field* source = table.oneOf({"file", "faces", "texels", "pattern"});
  if (!source) table.refuse("a texture needs a 'file', 'faces', 'texels' or a 'pattern'");
  if (source->key() == "pattern") {
    allowWith(table, {"pattern", "size", "cells", "colours", "cube"});
    return readPattern(table);
  }
  allowWith(table, {source->key()});
  if (source->key() == "faces") return readFaces(*source, scene);
  std::vector<Image> images;
  images.push_back(source->key() == "file" ? readImage(*source, scene) : readTexels(*source));
  return images;
}

Sampler readSampler(const Field& table, bool isCube) {
  const auto filter = [](const Field& field) {
    return static_cast<WlTextureFilter>(field.choice({"nearest", "linear"}));
  };
  Sampler sampler;
  if (const Field* field = table.find("min_filter")) sampler.minFilter = filter(*field);
  if (const Field* field = table.find("mag_filter")) sampler.magFilter = filter(*field);
  if (const Field* field = table.find("mip_filter")) {
    sampler.mipFilter = static_cast<MipFilter>(field->choice({"none", "nearest", "linear"}));
  }
  if (isCube) sampler.wrap.fill(WL_ADDRESS_CLAMP);
  if (const Field* wrap = table.find("wrap")) {
    if (isCube) wrap->refuse("a cube's faces always clamp");
    std::ranges::transform(wrap->spread(2), sampler.wrap.begin(), [](const Field* mode) {
      return static_cast<WlAddressMode>(mode->choice({"repeat", "clamp", "mirror"}));
    });
  }
  return sampler;
}

std::size_t texelsIn(const Texture& texture) {
  return texture.faces.size() * texture.faces[0][0].bytes.size() / 4;
}

}  // namespace

Texture readTexture(const Field& table, Scene& scene) {
  Texture texture;
  texture.name = table.key();
  for (Image& face : readImages(table, scene)) texture.faces.push_back(mipChain(std::move(face)));
  texture.sampler = readSampler(table, texture.isCube());
  if (const Field* compress = table.find("compress")) texture.mayCompress = compress->boolean();

  std::size_t total = texelsIn(texture);
  for (const Texture& other : scene.textures) total += texelsIn(other);
  if (total > kMaxSceneTexels) table.refuse("with this one, the textures take more than 2 GiB");
  return texture;
}

}  // namespace warploom::scene
