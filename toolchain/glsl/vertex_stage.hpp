#pragma once

#include "toolchain/glsl/stage.hpp"

namespace warploom::toolchain::glsl {

class VertexStage : public Stage {
 public:
  VertexStage(const ShaderSource& source, const Config& config)
      : Stage(source, isa::Stage::Vertex, config) {}

  // Once it is compiled.
  [[nodiscard]] const std::vector<VertexInput>& attributes() const { return attributes_; }

 private:
  [[nodiscard]] bool isVarying(const Port&) const override { return false; }
  unsigned layOut() override;
  Operand read(unsigned word, const spirv::InputWord& input) override;
  void end(const Operand& isDiscarded) override;

  void addAttributes(Port port);

  std::vector<VertexInput> attributes_;
  std::map<unsigned, unsigned> rows_;  // by input word
  unsigned inputRows_ = 1;
};

}  // namespace warploom::toolchain::glsl
