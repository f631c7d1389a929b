#include "platform/scene/model/gltf_check.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "platform/scene/error.hpp"

namespace warploom::scene {
namespace {

using Json = nlohmann::json;

constexpr int kFloat = 5126;
constexpr int kBinaryHeaderBytes = 20;

std::string integerAttributeOf(const Json& document) {
  for (const Json& mesh : document.at("meshes")) {
    for (const Json& primitive : mesh.at("primitives")) {
      for (const auto& [name, accessor] : primitive.at("attributes").items()) {
        const bool isUsed = name == "POSITION" || name == "NORMAL" || name.starts_with("TEXCOORD");
        const Json& described = document.at("accessors").at(accessor.get<std::size_t>());
        if (isUsed && described.at("componentType") != kFloat) return name;
      }
    }
  }
  return "";
}

}  // namespace

void refuseIntegerAttributes(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (file.peek() == 'g') file.ignore(kBinaryHeaderBytes);
  std::string attribute;
  try {
    Json document;
    file >> document;
    attribute = integerAttributeOf(document);
  } catch (const Json::exception&) {
    return;
  }
  if (attribute.empty()) return;
  throw SceneError(path.string() + ": its attribute " + attribute +
                   " is quantised to integers, which assimp misreads; export it as floats");
}

}  // namespace warploom::scene
