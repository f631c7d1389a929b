#pragma once

#include "toolchain/glsl/stage.hpp"

namespace warploom::toolchain::glsl {

class GeometryStage : public Stage {
 public:
  GeometryStage(const ShaderSource& source, const Config& config);

  [[nodiscard]] unsigned inputVertices() const { return inputVertices_; }
  // Once it is compiled.
  void describeIn(WlLinkage& linkage) const;

 private:
  [[nodiscard]] bool isVarying(const Port& input) const override {
    return input.name != "gl_PrimitiveIDIn";
  }
  unsigned layOut() override;
  void begin() override;
  Operand read(unsigned word, const spirv::InputWord& input) override;
  void emitVertex() override;
  void endPrimitive() override;
  void end(const Operand& isDiscarded) override;

  // A vertex has a word even if none is read.
  [[nodiscard]] unsigned rowsOfInputVertex() const {
    return std::max<unsigned>(1, varyings_.size());
  }
  [[nodiscard]] unsigned inputRows() const { return 1 + inputVertices_ * rowsOfInputVertex(); }

  unsigned inputVertices_ = 3;
  unsigned mostVertices_;

  // Variables of the translation in progress.
  Operand emitted_;
  Operand startsStrip_;
  Operand cursor_;  // laneBytes_, moved on by the emitted vertices
};

}  // namespace warploom::toolchain::glsl
