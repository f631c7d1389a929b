#include "platform/scene/file/sections.hpp"
#include "platform/scene/files.hpp"

namespace warploom::scene {
namespace {

// Blank lines give each line its number in the scene file, whichever compiler reads it.
toolchain::ShaderSource inlineSource(const Field& field) {
  std::string text = field.text();
  // GLSL ES wants its version on the very first line.
  const std::string firstLine = text.substr(0, text.find('\n'));
  const bool isEs =
      firstLine.find("#version") != std::string::npos && firstLine.find(" es") != std::string::npos;
  text.insert(isEs ? firstLine.size() : 0, field.firstLineOfText() - 1, '\n');
  return {field.file().string(), std::move(text)};
}

std::optional<toolchain::ShaderSource> readShader(const Field& table, const std::string& stage,
                                                  Scene& scene) {
  const std::string inlineKey = stage + "_source";
  const Field* field = table.oneOf({stage, inlineKey});
  if (!field) return std::nullopt;
  if (field->key() == inlineKey) return inlineSource(*field);
  if (field->text().find('\n') != std::string::npos) {
    field->refuse("'" + stage + "' names a file; GLSL itself goes in '" + inlineKey + "'");
  }
  const std::filesystem::path path = field->path();
  return toolchain::ShaderSource{path.string(),
                                 field->blame([&] { return readText(path, scene.files); })};
}

}  // namespace

OwnShaders readProgram(const Field& table, Scene& scene) {
  table.allow(
      {"vertex", "geometry", "fragment", "vertex_source", "geometry_source", "fragment_source"});
  return {readShader(table, "vertex", scene), readShader(table, "geometry", scene),
          readShader(table, "fragment", scene)};
}

}  // namespace warploom::scene
