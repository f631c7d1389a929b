#include "platform/scene/model/staging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tuple>

#include "platform/scene/files.hpp"
#include "platform/scene/geometry.hpp"
#include "platform/scene/model/model.hpp"

namespace warploom::scene {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxMergedIndices = 60'000'000;

Model read(Scene& scene, const fs::path& path, Textures textures) {
  Model model = importModelSafely(path, textures);
  noteFile(path, scene.files);
  for (const fs::path& file : model.files) noteFile(file, scene.files);
  scene.warnings.insert(scene.warnings.end(), model.warnings.begin(), model.warnings.end());
  return model;
}

glm::dmat4 transformOf(const Instance& instance) {
  return glm::make_mat4(instance.transform.data());
}

// Also keeps a model of any scale within what a shader's floats can hold.
glm::dmat4 fitting(const Model& model, Fit fit) {
  if (fit == Fit::AsItIs) return glm::dmat4(1);
  std::vector<Box> boxes;
  boxes.reserve(model.parts.size());
  for (const Part& part : model.parts) boxes.push_back(boxOf(part.mesh));
  Box whole;
  for (const Instance& instance : model.instances) {
    for (unsigned i = 0; i < 8; ++i) {
      whole.add(transformOf(instance) * glm::dvec4(boxes[instance.part].corner(i), 1));
    }
  }
  const double scale = whole.radius() > 0 ? 1 / whole.radius() : 1;
  return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(scale)), -whole.centre());
}

Object objectOf(const Material& material) {
  Object object;
  Draw& draw = object.draw;
  object.isLit = material.isLit;
  draw.uniforms["baseColour"].assign(material.colour.begin(), material.colour.end());
  draw.state.set(WL_CULL_BACK, !material.isTwoSided);
  if (material.alpha == Alpha::Mask) draw.uniforms["alphaCutoff"] = {material.alphaCutoff};
  if (material.alpha == Alpha::Blend) {
    object.isSorted = true;
    draw.state.set(WL_BLEND, true);
    draw.state.set(WL_DEPTH_WRITE, false);
    draw.state.colourBlend = {WL_BLEND_ADD, WL_FACTOR_SOURCE_ALPHA,
                              WL_FACTOR_ONE_MINUS_SOURCE_ALPHA};
    draw.state.alphaBlend = {WL_BLEND_ADD, WL_FACTOR_ONE, WL_FACTOR_ONE_MINUS_SOURCE_ALPHA};
  }
  return object;
}

void appendInstance(Mesh& whole, const Mesh& part, const glm::dmat4& transform) {
  const glm::dmat3 forNormals = normalMatrix(transform);
  for (Attribute& to : whole.attributes) {
    const Attribute* from = part.find(to.name);
    if (!from) {
      to.values.insert(to.values.end(), std::size_t{part.vertexCount} * to.components,
                       to.name == "colour" ? 1 : 0);
    } else if (to.name == "position") {
      for (std::uint32_t i = 0; i < part.vertexCount; ++i) {
        append(to, transform * glm::dvec4(vectorAt(*from, i), 1));
      }
    } else if (to.name == "normal") {
      for (std::uint32_t i = 0; i < part.vertexCount; ++i) {
        append(to, unit(forNormals * vectorAt(*from, i)));
      }
    } else {
      to.values.insert(to.values.end(), from->values.begin(), from->values.end());
    }
  }
  const std::size_t first = whole.indices.size();
  for (const std::uint32_t index : part.indices) whole.indices.push_back(whole.vertexCount + index);
  if (whole.topology == WL_TRIANGLES && isMirror(transform)) {
    for (std::size_t i = first; i < whole.indices.size(); i += 3) {
      std::swap(whole.indices[i], whole.indices[i + 1]);
    }
  }
  whole.vertexCount += part.vertexCount;
}

}  // namespace

std::vector<Object> addModel(Scene& scene, const fs::path& path, Fit fit) {
  Model model = read(scene, path, Textures::Read);
  const glm::dmat4 root = fitting(model, fit);

  using Key = std::tuple<std::size_t, int, int, MipFilter, std::array<WlAddressMode, 2>>;
  std::map<Key, std::size_t> textures;
  const auto textureOf = [&](std::size_t picture, const Sampler& s) {
    const auto [entry, isNew] = textures.try_emplace(
        {picture, s.minFilter, s.magFilter, s.mipFilter, s.wrap}, scene.textures.size());
    if (isNew) {
      scene.textures.push_back({model.pictures[picture].name, {}, s, true});
      scene.textures.back().faces.push_back(mipChain(model.pictures[picture].image));
    }
    return entry->second;
  };

  std::map<std::size_t, std::size_t> meshes;
  std::vector<Object> objects;
  for (const bool isBlended : {false, true}) {
    for (const Instance& instance : model.instances) {
      auto& [mesh, material] = model.parts[instance.part];
      if ((material.alpha == Alpha::Blend) != isBlended) continue;
      const auto [entry, isNew] = meshes.try_emplace(instance.part, scene.meshes.size());
      if (isNew) scene.meshes.push_back(std::move(mesh));
      Object& object = objects.emplace_back(objectOf(material));
      object.transform = root * transformOf(instance);
      object.draw.origin = path.string();
      object.draw.mesh = entry->second;
      if (material.picture) {
        object.draw.textures["baseTexture"] = textureOf(*material.picture, material.sampler);
      }
    }
  }
  return objects;
}

Mesh meshOfModel(Scene& scene, const fs::path& path, Fit fit) {
  Model model = read(scene, path, Textures::Skip);
  const auto meshOf = [&](const Instance& each) -> Mesh& { return model.parts[each.part].mesh; };
  Mesh whole;
  whole.topology = WL_POINTS;
  for (const Instance& each : model.instances) {
    whole.topology = std::max(whole.topology, meshOf(each).topology);
  }
  std::erase_if(model.instances,
                [&](const Instance& each) { return meshOf(each).topology != whole.topology; });

  std::size_t indices = 0;
  for (const Instance& instance : model.instances) {
    indices += meshOf(instance).indices.size();
    for (const Attribute& each : meshOf(instance).attributes) {
      if (!whole.find(each.name)) whole.attributes.push_back({each.name, each.components, {}});
    }
  }
  if (indices > kMaxMergedIndices) {
    throw SceneError(fmt::format("{}: as one mesh it has {} indices, and the limit is {}",
                                 path.string(), indices, kMaxMergedIndices));
  }
  const glm::dmat4 root = fitting(model, fit);
  for (const Instance& instance : model.instances) {
    appendInstance(whole, meshOf(instance), root * transformOf(instance));
  }
  if (whole.topology == WL_TRIANGLES && whole.find("texcoord")) addTangents(whole);
  return whole;
}

}  // namespace warploom::scene
