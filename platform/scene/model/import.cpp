#include <assimp/DefaultIOSystem.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/MemoryIOWrapper.h>
#include <algorithm>
#include <assimp/DefaultLogger.hpp>
#include <assimp/Importer.hpp>
#include <fstream>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "io/input_file.hpp"
#include "platform/scene/files.hpp"
#include "platform/scene/model/gltf_check.hpp"
#include "platform/scene/model/materials.hpp"
#include "platform/scene/model/meshes.hpp"
#include "platform/scene/model/wavefront.hpp"

namespace warploom::scene {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxComplaints = 5;

class RecordingFiles : public Assimp::DefaultIOSystem {
 public:
  explicit RecordingFiles(std::vector<fs::path>& files) : files_(files) {}

  bool Exists(const char* name) const override { return !find(name).empty(); }

  Assimp::IOStream* Open(const char* name, const char* mode) override {
    const std::string found = find(name);
    if (found.empty()) return nullptr;
    Assimp::IOStream* stream =
        isWavefront(found) ? openPlain(found) : DefaultIOSystem::Open(found.c_str(), mode);
    if (stream) noteFile(found, files_);
    return stream;
  }

 private:
  Assimp::IOStream* openPlain(const std::string& file) {
    auto [entry, isNew] = plainTexts_.try_emplace(file);
    std::string& text = entry->second;
    if (isNew) text = plainWavefront(io::readText(file, fs::file_size(file)));
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(text.data()),
                                      text.size());
  }

  // assimp hands on the URI of a glTF's buffer as it is written.
  static std::string find(const std::string& name) {
    for (const std::string& each : {name, withoutPercents(name)}) {
      if (std::error_code error; fs::is_regular_file(each, error)) return each;
    }
    return "";
  }

  std::vector<fs::path>& files_;
  std::map<std::string, std::string> plainTexts_;
};

// One printable line: assimp quotes damaged files.
std::string oneLine(std::string text) {
  text.resize(std::min<std::size_t>(text.size(), 300));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

// Collects the errors that assimp gets past, such as a missing file of materials.
class Complaints : public Assimp::Logger {
 public:
  Complaints(std::string file, std::vector<std::string>& warnings)
      : file_(std::move(file)), warnings_(warnings) {}

  bool attachStream(Assimp::LogStream* /*stream*/, unsigned /*severity*/) override { return false; }
  bool detachStream(Assimp::LogStream* /*stream*/, unsigned /*severity*/) override { return false; }

 private:
  void OnDebug(const char* /*message*/) override {}
  void OnVerboseDebug(const char* /*message*/) override {}
  void OnInfo(const char* /*message*/) override {}
  void OnWarn(const char* /*message*/) override {}
  void OnError(const char* message) override {
    const std::string warning = file_ + ": " + oneLine(message);
    if (warnings_.size() < kMaxComplaints && std::ranges::count(warnings_, warning) == 0) {
      warnings_.push_back(warning);
    }
  }

  std::string file_;
  std::vector<std::string>& warnings_;
};

std::string firstTwoBytes(const fs::path& path) {
  std::string bytes(2, '\0');
  std::ifstream(path).read(bytes.data(), 2);
  return bytes;
}

// Only some of assimp's readers understand UTF-16, and the others do not say so.
std::string encodingHint(const fs::path& path) {
  const std::string mark = firstTwoBytes(path);
  return mark == "\xFF\xFE" || mark == "\xFE\xFF" ? "; the file is in UTF-16, so try UTF-8" : "";
}

const aiScene& parse(Assimp::Importer& importer, const fs::path& path, Model& model) {
  if (fs::is_empty(path)) throw SceneError(path.string() + ": the file is empty");
  if (isWavefront(path))
    io::plainText(firstTwoBytes(path), path.native());  // assimp hides a refusal
  importer.SetIOHandler(new RecordingFiles(model.files));
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  Assimp::DefaultLogger::set(new Complaints(path.string(), model.warnings));
  const aiScene* source = importer.ReadFile(path.string(), 0);
  if (source) {
    if (isGltf(*source)) refuseIntegerAttributes(path);
    for (const aiMesh* mesh : std::span(source->mMeshes, source->mNumMeshes)) {
      checkIndices(*mesh, path);
    }
    source = importer.ApplyPostProcessing(
        aiProcess_Triangulate | aiProcess_GenUVCoords |
        (isGltf(*source) ? 0U : unsigned{aiProcess_TransformUVCoords}));
  }
  Assimp::DefaultLogger::kill();
  if (source) return *source;

  std::string cause = oneLine(importer.GetErrorString());
  if (cause.find("bad_alloc") != std::string::npos) throw std::bad_alloc();
  if (cause.starts_with("No suitable reader")) {
    const std::string extension = path.extension();
    cause = !extension.empty() && importer.IsExtensionSupported(extension)
                ? "it is not a valid " + extension + " file of a version that assimp reads"
                : "its format is none that assimp knows, and a scene file's name ends in .toml";
  }
  throw SceneError(path.string() + ": cannot read the model: " +
                   (cause.empty() ? "assimp gives no cause" : cause) + encodingHint(path));
}

// Gives each node's meshes an instance. `parts` lists those that each mesh became.
void place(const aiNode& root, const std::vector<std::vector<std::size_t>>& parts,
           const fs::path& path, Model& model) {
  std::vector<std::pair<const aiNode*, glm::dmat4>> pending{{&root, glm::dmat4(1)}};
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    const glm::dmat4 transform =
        parent * glm::dmat4(glm::transpose(glm::make_mat4(node->mTransformation[0])));
    Instance instance;
    std::copy_n(glm::value_ptr(transform), 16, instance.transform.begin());
    if (!std::ranges::all_of(instance.transform, [](double x) { return std::abs(x) < 1e60; })) {
      model.warnings.push_back(
          fmt::format("{}: left out the node '{}', whose transform is not finite", path.string(),
                      oneLine(node->mName.C_Str())));
      continue;
    }
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
      for (const std::size_t part : parts.at(mesh)) {
        instance.part = part;
        model.instances.push_back(instance);
      }
    }
    if (model.instances.size() > kMaxDraws) {
      throw SceneError(fmt::format("{}: it takes more than {} draws", path.string(), kMaxDraws));
    }
    for (unsigned i = node->mNumChildren; i-- > 0;) {
      pending.emplace_back(node->mChildren[i], transform);
    }
  }
}

}  // namespace

Model importModel(const fs::path& path, Textures textures) {
  Model model;
  Assimp::Importer importer;
  const aiScene& source = parse(importer, path, model);

  Materials materials(source, path, textures, model);
  std::vector<std::vector<std::size_t>> parts;
  std::size_t dropped = 0;
  for (const aiMesh* mesh : std::span(source.mMeshes, source.mNumMeshes)) {
    const Surface surface = materials.of(*mesh);
    parts.emplace_back();
    for (Mesh& made : convertMesh(*mesh, surface.reading, dropped)) {
      Material material = surface.material;
      material.isLit = material.isLit && made.topology == WL_TRIANGLES;
      parts.back().push_back(model.parts.size());
      model.parts.push_back({std::move(made), material});
    }
  }
  if (source.mRootNode) place(*source.mRootNode, parts, path, model);

  if (model.instances.empty()) {
    throw SceneError(path.string() + ": the model has no triangles, lines or points" +
                     (dropped > 0 ? " whose positions are finite" : encodingHint(path)));
  }
  if (dropped > 0) {
    model.warnings.push_back(
        fmt::format("{}: left out {} primitive{} with NaN or infinite positions", path.string(),
                    dropped, dropped == 1 ? "" : "s"));
  }
  return model;
}

}  // namespace warploom::scene
