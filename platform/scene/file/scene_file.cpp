#include "platform/scene/file/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "platform/scene/file/document.hpp"
#include "platform/scene/file/sections.hpp"

namespace warploom::scene {
namespace {

using Kind = Field::Kind;

void flatten(const Field& value, std::vector<double>& numbers) {
  if (value.kind() == Kind::Array) {
    for (const Field& item : value.items()) flatten(item, numbers);
  } else {
    numbers.push_back(value.kind() == Kind::Boolean ? value.boolean() : value.number());
  }
}

// A table is a structure, and is taken apart as the compiler names its members.
void setUniform(const std::string& name, const Field& value, Draw& draw) {
  if (value.kind() == Kind::Table) {
    for (const Field& member : value.entries()) setUniform(name + '.' + member.key(), member, draw);
  } else if (value.kind() == Kind::Array && !value.items().empty() &&
             value.items()[0].kind() == Kind::Table) {
    for (std::size_t i = 0; i < value.items().size(); ++i) {
      setUniform(fmt::format("{}[{}]", name, i), value.items()[i], draw);
    }
  } else {
    flatten(value, draw.uniforms[name] = {});
  }
}

bool mentions(const toolchain::ShaderSource& source, const std::string& word) {
  const std::string text = ' ' + source.text + ' ';
  const auto isLetter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (std::size_t at = 0; (at = text.find(word, at + 1)) != std::string::npos;) {
    if (!isLetter(text[at - 1]) && !isLetter(text[at + word.size()])) return true;
  }
  return false;
}

class Reader {
 public:
  Reader(const std::filesystem::path& path, const std::vector<std::string>& settings)
      : root_(readDocument(path, settings, stage_.scene)) {}

  Stage read() {
    root_.allow({"format", "size", "samples", "parameters", "clear", "camera", "light", "mesh",
                 "texture", "program", "draw"});
    readFrame();
    if (const Field* table = root_.find("camera")) stage_.camera = readCamera(*table);
    if (const Field* table = root_.find("light")) stage_.light = readLight(*table);
    Scene& scene = stage_.scene;
    for (const Field& each : section("mesh")) scene.meshes.push_back(readMesh(each, scene));
    for (const Field& each : section("texture")) scene.textures.push_back(readTexture(each, scene));
    for (const Field& each : section("program")) programs_.push_back(readProgram(each, scene));
    if (const Field* draws = root_.find("draw")) {
      if (draws->kind() != Kind::Array) draws->refuse("start each draw with [[draw]]");
      for (const Field& draw : draws->items()) readDraw(draw);
    }
    return std::move(stage_);
  }

 private:
  [[nodiscard]] const std::vector<Field>& section(std::string_view kind) const {
    static const std::vector<Field> kNone;
    const Field* table = root_.find(kind);
    if (!table) return kNone;
    const auto isTable = [](const Field& each) { return each.kind() == Kind::Table; };
    if (!isTable(*table) || !std::ranges::all_of(table->entries(), isTable)) {
      table->refuse(fmt::format("start each {0} with [{0}.NAME]", kind));
    }
    return table->entries();
  }

  // The scene's lists start with the file's sections, in their order.
  [[nodiscard]] std::size_t indexOf(std::string_view kind, const Field& name) const {
    const std::vector<Field>& tables = section(kind);
    std::string names;
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (tables[i].key() == name.text()) return i;
      names += (i == 0 ? "" : ", ") + tables[i].key();
    }
    name.refuse(fmt::format("there is no [{}.{}]; the scene has {}", kind, name.text(),
                            names.empty() ? "none" : names));
  }

  void readFrame() {
    Scene& scene = stage_.scene;
    stage_.camera.origin = root_.file().string();
    if (const Field* size = root_.find("size")) {
      const auto sides = size->spread(2);
      scene.width = sides[0]->integer(1, WL_MAX_TARGET_SIZE);
      scene.height = sides[1]->integer(1, WL_MAX_TARGET_SIZE);
    }
    if (const Field* samples = root_.find("samples")) {
      if (samples->number() != 1 && samples->number() != 4) samples->expect("1 or 4");
      scene.samples = samples->integer(1, WL_MAX_SAMPLES);
    }
    const Field* clear = root_.find("clear");
    if (!clear) return;
    clear->allow({"colour", "depth", "stencil"});
    if (const Field* colour = clear->find("colour")) {
      std::ranges::copy(colour->colour(), scene.clearColour.begin());
    }
    if (const Field* depth = clear->find("depth")) scene.clearDepth = depth->number(0, 1);
    if (const Field* value = clear->find("stencil")) scene.clearStencil = value->integer(0, 255);
  }

  std::vector<Object> subjectOf(const Field& table) {
    const Field* subject = table.oneOf({"mesh", "model"});
    if (!subject) table.refuse("a draw needs a 'mesh' or a 'model'");
    if (subject->key() == "model") {
      const std::filesystem::path path = subject->path();
      const Fit fit = readFit(table);
      return subject->blame([&] { return addModel(stage_.scene, path, fit); });
    }
    if (const Field* fit = table.find("fit")) fit->refuse("'fit' goes with a model's file");
    std::vector<Object> objects(1);
    objects[0].draw.mesh = indexOf("mesh", *subject);
    return objects;
  }

  void dress(const Field& table, Object& object) {
    Draw& draw = object.draw;
    draw.origin = table.place();
    readState(table, draw.state);
    if (const Field* lit = table.find("lit")) object.isLit = lit->boolean();
    if (const Field* uniforms = table.find("uniforms")) {
      for (const Field& each : uniforms->entries()) setUniform(each.key(), each, draw);
    }
    if (const Field* textures = table.find("textures")) {
      for (const Field& each : textures->entries()) setSampler(each, draw);
    }
    const Field* program = table.find("program");
    chooseProgram(stage_.scene, object,
                  program ? programs_[indexOf("program", *program)] : OwnShaders{});
  }

  void setSampler(const Field& entry, Draw& draw) const {
    if (entry.kind() != Kind::Array) {
      draw.textures[entry.key()] = indexOf("texture", entry);
      return;
    }
    for (std::size_t i = 0; i < entry.items().size(); ++i) {
      draw.textures[fmt::format("{}[{}]", entry.key(), i)] = indexOf("texture", entry.items()[i]);
    }
  }

  // A mistyped name would leave an initialiser or a default standing, with no sign.
  void warnOfStrangers(const Field& table, const toolchain::ShaderSources& sources) {
    for (const char* kind : {"uniforms", "textures"}) {
      if (!table.find(kind)) continue;
      for (const Field& entry : table.at(kind).entries()) {
        const std::string word = entry.key().substr(0, entry.key().find_first_of(".["));
        if (word.empty()) entry.refuse(fmt::format("'{}' is not a GLSL name", entry.key()));
        if (mentions(sources.vertex, word) || mentions(sources.fragment, word) ||
            (sources.geometry && mentions(*sources.geometry, word))) {
          continue;
        }
        stage_.scene.warnings.push_back(
            fmt::format("{}: no shader of this draw has '{}'", entry.place(), word));
      }
    }
  }

  void readDraw(const Field& table) {
    table.allow({"mesh", "model", "fit", "program", "lit", "uniforms", "textures", "translate",
                 "rotate", "scale", "repeat", "step", "cull", "front", "depth_test", "depth_write",
                 "stencil", "blend", "colour_mask"});
    std::vector<Object> objects = subjectOf(table);
    for (Object& object : objects) dress(table, object);
    warnOfStrangers(table, stage_.scene.programs[objects[0].draw.program]);

    const glm::dmat4 transform = readTransform(table);
    const glm::dvec3 step = table.find("step") ? readVector(table.at("step")) : glm::dvec3(0);
    const unsigned copies = table.find("repeat") ? table.at("repeat").integer(0, kMaxDraws) : 1;
    if (stage_.objects.size() + copies * objects.size() > kMaxDraws) {
      table.refuse(fmt::format("a scene has at most {} draws", kMaxDraws));
    }
    for (unsigned copy = 0; copy < copies; ++copy) {
      const glm::dmat4 shift = glm::translate(glm::dmat4(1), step * static_cast<double>(copy));
      for (Object object : objects) {
        object.transform = shift * transform * object.transform;
        object.draw.uniforms.insert(
            {{"copy", {static_cast<double>(copy)}}, {"copies", {static_cast<double>(copies)}}});
        stage_.objects.push_back(std::move(object));
      }
    }
  }

  Stage stage_;
  Field root_;
  std::vector<OwnShaders> programs_;
};

}  // namespace

Stage readSceneFile(const std::filesystem::path& path, const std::vector<std::string>& settings) {
  return Reader(path, settings).read();
}

}  // namespace warploom::scene
