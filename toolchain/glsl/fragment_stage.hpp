#pragma once

#include "toolchain/glsl/stage.hpp"

namespace warploom::toolchain::glsl {

class FragmentStage : public Stage {
 public:
  FragmentStage(const ShaderSource& source, const Config& config)
      : Stage(source, isa::Stage::Fragment, config) {}

  // Once it is compiled; the fields that other stages settle are zero.
  [[nodiscard]] const WlLinkage& linkage() const { return linkage_; }

 private:
  [[nodiscard]] bool isVarying(const Port& input) const override { return !input.isBuiltIn(); }
  unsigned layOut() override;
  void begin() override;
  Operand read(unsigned word, const spirv::InputWord& input) override;
  void end(const Operand& isDiscarded) override;

  [[nodiscard]] const Port* depthOutput() const;
  [[nodiscard]] const Port* colourOutput() const;
  Operand readBuiltIn(const Port& port, unsigned word);
  Operand fieldOfQuad(std::size_t offset);
  Operand fieldOfPlane(unsigned plane, std::size_t offset);
  Operand interpolate(unsigned plane, const Operand& factor);
  Operand interpolateAt(unsigned plane, const spirv::Words& offset);

  WlLinkage linkage_{};
  Operand w_;  // of the translation in progress
};

}  // namespace warploom::toolchain::glsl
