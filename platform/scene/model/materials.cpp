#include "platform/scene/model/materials.hpp"

#include <assimp/GltfMaterial.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cmath>

#include "platform/scene/files.hpp"

namespace warploom::scene {
namespace {

namespace fs = std::filesystem;

constexpr std::array<float, 4> kWhite{1, 1, 1, 1};
constexpr std::array<float, 4> kClay{0.82F, 0.78F, 0.72F, 1};

// glTF's filters are OpenGL's numbers. Bit 0 means linear, and bit 1 linear between levels.
constexpr int kNearest = 0x2600;
constexpr int kNearestMipmapNearest = 0x2700;

template <typename Value>
Value property(const aiMaterial& material, const char* key, unsigned type, unsigned index,
               Value fallback) {
  material.Get(key, type, index, fallback);
  return fallback;
}

std::string alphaModeOf(const aiMaterial& material) {
  return property(material, AI_MATKEY_GLTF_ALPHAMODE, aiString()).C_Str();
}

WlAddressMode addressMode(int mode) {
  if (mode == aiTextureMapMode_Mirror) return WL_ADDRESS_MIRROR;
  return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? WL_ADDRESS_CLAMP
                                                                          : WL_ADDRESS_WRAP;
}

Sampler samplerOf(const aiMaterial& from, aiTextureType type) {
  const auto filter = [](int code) { return (code & 1) != 0 ? WL_FILTER_LINEAR : WL_FILTER_POINT; };
  Sampler sampler;
  sampler.wrap = {addressMode(property(from, AI_MATKEY_MAPPINGMODE_U(type, 0), 0)),
                  addressMode(property(from, AI_MATKEY_MAPPINGMODE_V(type, 0), 0))};
  const int mag = property(from, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0), 0);
  const int min = property(from, AI_MATKEY_GLTF_MAPPINGFILTER_MIN(type, 0), 0);
  if (mag >= kNearest) sampler.magFilter = filter(mag);
  if (min >= kNearest) {
    sampler.minFilter = filter(min);
    sampler.mipFilter = (min & 2) != 0 ? MipFilter::Linear : MipFilter::Nearest;
    if (min < kNearestMipmapNearest) sampler.mipFilter = MipFilter::None;
  }
  return sampler;
}

// KHR_texture_transform. assimp restates it for a step of its own, which then applies it wrongly.
std::array<float, 6> gltfTexcoordMap(const aiUVTransform& transform) {
  const float cosine = std::cos(transform.mRotation);
  const float sine = -std::sin(transform.mRotation);
  const float x = transform.mScaling.x;
  const float y = transform.mScaling.y;
  const float offsetU = transform.mTranslation.x - x / 2 * (1 + sine - cosine);
  const float offsetV = y / 2 * (sine + cosine - 1) + 1 - y - transform.mTranslation.y;
  // glTF's v is 1 - t.
  return {cosine * x, -sine * y,  sine * y + offsetU,
          sine * x,   cosine * y, 1 - cosine * y - offsetV};
}

// Models name their textures as on the machine that made them: by its paths, and in any case.
fs::path findPicture(const fs::path& folder, std::string name) {
  std::ranges::replace(name, '\\', '/');
  std::error_code error;
  for (const fs::path given : {name, withoutPercents(name)}) {
    if (fs::exists(folder / given, error)) return folder / given;
    for (const fs::path& place : {folder / given.parent_path(), folder, folder / "textures"}) {
      std::optional<fs::path> found;
      for (const fs::path& each : fs::directory_iterator(place.empty() ? "." : place, error)) {
        if (lowerCase(each.filename()) != lowerCase(given.filename())) continue;
        if (!found || each < *found) found = each;
      }
      if (found) return *found;
    }
  }
  return folder / name;
}

void readGltfLook(const aiMaterial& from, Material& material) {
  const std::string alphaMode = alphaModeOf(from);
  for (unsigned c = 0; c < 3; ++c) material.colour[c] = linearToSrgb(material.colour[c]);
  if (alphaMode == "MASK") material.alpha = Alpha::Mask;
  if (alphaMode == "BLEND") material.alpha = Alpha::Blend;
  material.alphaCutoff = property(from, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5F);
  material.isTwoSided = property(from, AI_MATKEY_TWOSIDED, 0) != 0;
  material.isLit = property(from, AI_MATKEY_SHADING_MODEL, 0) != aiShadingMode_Unlit;
}

// Other formats are looser, and their exporters looser still.
void readOtherLook(const aiMaterial& from, const aiMesh& mesh, Material& material) {
  const bool isBlack =
      std::max({material.colour[0], material.colour[1], material.colour[2]}) < 0.02;
  const bool isDefault = from.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME);
  const bool hasOtherColour = material.picture || mesh.HasVertexColors(0);
  if (hasOtherColour && (isBlack || isDefault || mesh.HasVertexColors(0))) {
    material.colour = kWhite;
  } else if (isDefault || (isBlack && from.GetTextureCount(aiTextureType_DIFFUSE) > 0)) {
    material.colour = kClay;
  }
  // An opacity of 0 is far more often a transparency under the wrong name than meant.
  const float opacity = property(from, AI_MATKEY_OPACITY, 1.0F);
  const bool isTranslucent = opacity > 0 && opacity < 1;
  material.colour[3] = isTranslucent ? opacity : 1;
  if (material.picture && from.GetTextureCount(aiTextureType_OPACITY) > 0) {
    material.alpha = Alpha::Mask;
  }
  if (isTranslucent) material.alpha = Alpha::Blend;
}

}  // namespace

bool isGltf(const aiScene& source) {
  return source.HasMaterials() && !alphaModeOf(*source.mMaterials[0]).empty();
}

Surface Materials::of(const aiMesh& mesh) {
  Surface surface;
  if (mesh.mMaterialIndex >= source_.mNumMaterials) return surface;
  const aiMaterial& from = *source_.mMaterials[mesh.mMaterialIndex];
  readTexture(from, mesh, surface);

  const aiColor4D colour = property(from, AI_MATKEY_COLOR_DIFFUSE, aiColor4D(1, 1, 1, 1));
  for (unsigned c = 0; c < 4; ++c) {
    surface.material.colour[c] = std::isnan(colour[c]) ? 1 : std::clamp(colour[c], 0.0F, 1.0F);
  }
  if (isGltf(source_)) {
    readGltfLook(from, surface.material);
    surface.reading.hasLinearColours = surface.reading.windingMatters = true;
  } else {
    readOtherLook(from, mesh, surface.material);
  }
  return surface;
}

void Materials::readTexture(const aiMaterial& from, const aiMesh& mesh, Surface& surface) {
  const aiTextureType type = from.GetTextureCount(aiTextureType_DIFFUSE) > 0
                                 ? aiTextureType_DIFFUSE
                                 : aiTextureType_BASE_COLOR;
  aiString name;
  if (from.GetTexture(type, 0, &name) != AI_SUCCESS || name.length == 0) return;
  const unsigned set = property(from, AI_MATKEY_UVWSRC(type, 0), 0);
  surface.reading.texcoordSet = mesh.HasTextureCoords(set) ? set : 0;
  if (aiUVTransform transform;
      isGltf(source_) && from.Get(AI_MATKEY_UVTRANSFORM(type, 0), transform) == AI_SUCCESS) {
    surface.reading.texcoordMap = gltfTexcoordMap(transform);
  }
  if (textures_ == Textures::Skip || !mesh.HasTextureCoords(surface.reading.texcoordSet)) return;
  surface.material.picture = picture(name.C_Str());
  surface.material.sampler = samplerOf(from, type);
}

std::optional<std::size_t> Materials::picture(const std::string& name) {
  const auto [entry, isNew] = pictures_.try_emplace(name);
  if (!isNew) return entry->second;
  try {
    Image image = readPicture(name);
    shrinkToFit(image, file_.string() + ": " + name, model_.warnings);
    entry->second = model_.pictures.size();
    model_.pictures.push_back({name, std::move(image)});
  } catch (const SceneError& error) {
    model_.warnings.push_back(file_.string() + ": drawn without a texture: " + error.what());
  }
  return entry->second;
}

Image Materials::readPicture(const std::string& name) {
  const aiTexture* embedded = source_.GetEmbeddedTexture(name.c_str());
  if (!embedded) {
    const fs::path path = findPicture(file_.parent_path(), name);
    return decodeImage(readFile(path, model_.files), path.string());
  }
  if (!embedded->pcData || embedded->mWidth == 0) throw SceneError(name + ": the image is empty");
  if (embedded->mHeight == 0) {  // a file's contents, of mWidth bytes
    return decodeImage({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth}, name);
  }
  Image image(embedded->mWidth, embedded->mHeight);
  for (std::size_t i = 0; i < image.bytes.size() / 4; ++i) {
    const aiTexel& texel = embedded->pcData[i];
    std::ranges::copy(std::array{texel.r, texel.g, texel.b, texel.a}, &image.bytes[i * 4]);
  }
  flipRows(image);
  return image;
}

}  // namespace warploom::scene
