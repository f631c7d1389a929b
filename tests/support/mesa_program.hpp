// A scene's program in the current OpenGL context. It reads a draw's uniforms for itself, so that
// a slip in the product's conversion shows as a difference.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/osmesa.h>

#include "platform/scene/scene.hpp"

namespace warploom::test {

// Its objects go with the context.
class MesaProgram {
 public:
  explicit MesaProgram(const toolchain::ShaderSources& sources);

  // `textures` are OpenGL's names for the scene's.
  void use(const scene::Scene& scene, const scene::Draw& draw, const std::vector<GLuint>& textures);

 private:
  struct Uniform;

  [[nodiscard]] Uniform uniformAt(GLuint index) const;
  void setAttributes(const scene::Scene& scene, const scene::Draw& draw) const;
  void setPlain(const Uniform& uniform, const std::vector<double>& values) const;
  void setInBlock(const Uniform& uniform, const std::vector<double>& values) const;

  GLuint program_;
  std::vector<GLuint> blocks_;
  std::map<std::string, std::vector<double>> initialisers_;
};

}  // namespace warploom::test
