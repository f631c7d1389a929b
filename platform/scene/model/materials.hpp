// From assimp's materials to ours.
#pragma once

#include <map>

#include "platform/scene/model/meshes.hpp"
#include "platform/scene/model/model.hpp"

struct aiMaterial;
struct aiScene;

namespace warploom::scene {

struct Surface {
  Material material;
  MeshReading reading;
};

// Version 2.0, that is.
bool isGltf(const aiScene& source);

class Materials {
 public:
  // Pictures, the files that they came from and warnings go to `model`.
  Materials(const aiScene& source, std::filesystem::path file, Textures textures, Model& model)
      : source_(source), file_(std::move(file)), textures_(textures), model_(model) {}

  Surface of(const aiMesh& mesh);

 private:
  void readTexture(const aiMaterial& from, const aiMesh& mesh, Surface& surface);
  std::optional<std::size_t> picture(const std::string& name);
  Image readPicture(const std::string& name);

  const aiScene& source_;
  std::filesystem::path file_;
  Textures textures_;
  Model& model_;
  std::map<std::string, std::optional<std::size_t>> pictures_;
};

}  // namespace warploom::scene
