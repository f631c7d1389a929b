#include <algorithm>

#include "platform/scene/stage.hpp"

namespace warploom::scene {
namespace {

#include "shaders.inc"

toolchain::ShaderSource variant(const char* name, std::string text, const std::string& defines) {
  text.insert(text.find('\n') + 1, defines + "#line 2\n");
  return {name, std::move(text)};
}

std::string define(const char* name, bool isWanted) {
  return isWanted ? std::string("#define ") + name + '\n' : "";
}

}  // namespace

void chooseProgram(Scene& scene, Object& object, const OwnShaders& own) {
  Draw& draw = object.draw;
  const Mesh& mesh = scene.meshes[draw.mesh];
  const bool isLit = mesh.find("normal") && (object.isLit || own.fragment || own.geometry);
  // The user's later stages may read whatever the mesh has.
  const bool isTextured = own.fragment || own.geometry ? mesh.find("texcoord") != nullptr
                                                       : draw.textures.contains("baseTexture");
  const std::string varyings = define("LIT", isLit) + define("TEXTURED", isTextured) +
                               define("COLOURED", mesh.find("colour") != nullptr);
  // The user's earlier stages need write none of them.
  const std::string fragmentDefines = (own.vertex || own.geometry ? "" : varyings) +
                                      define("MASKED", draw.uniforms.contains("alphaCutoff")) +
                                      define("TWO_SIDED", (draw.state.flags & WL_CULL_BACK) == 0);

  toolchain::ShaderSources sources{
      own.vertex.value_or(variant("default.vert", kVertexShader,
                                  varyings + define("POINTS", mesh.topology == WL_POINTS))),
      own.geometry,
      own.fragment.value_or(variant("default.frag", kFragmentShader, fragmentDefines))};
  if (!own.vertex) draw.uniforms.insert({"pointSize", {3}});
  if (!own.fragment) draw.uniforms.insert({{"baseColour", {1, 1, 1, 1}}, {"gloss", {0.15}}});

  draw.program = std::ranges::find(scene.programs, sources) - scene.programs.begin();
  if (draw.program == scene.programs.size()) scene.programs.push_back(std::move(sources));
}

}  // namespace warploom::scene
