// One shader on its way to machine code. It is translated twice: first to survey which inputs and
// uniforms are left when dead code is gone, and then with those inputs packed.
#pragma once

#include <memory>

#include "toolchain/glsl/parser.hpp"
#include "toolchain/glsl/ports.hpp"
#include "toolchain/spirv/constant_memory.hpp"
#include "toolchain/spirv/environment.hpp"

namespace warploom::toolchain::glsl {

using ir::Operand;

class Stage : public spirv::Environment {
 public:
  Stage(const ShaderSource& source, isa::Stage kind, const Config& config);

  // These three are called in this order. `next` has been surveyed, and this stage's vertices will
  // hold just what it reads of them.
  void feed(const Stage& next);
  void survey();
  CompiledShader compile();

  [[nodiscard]] unsigned vertexWords() const { return static_cast<unsigned>(passedOn_.size()); }
  [[nodiscard]] bool writesPointSize() const { return writesPointSize_; }
  [[noreturn]] void refuse(std::string_view blamedWord, std::string_view message) const;

 protected:
  // Whether it comes from the stage before, and not from the pipeline itself.
  [[nodiscard]] virtual bool isVarying(const Port& input) const = 0;
  // Settles the rows, and gives the bytes of shared memory that they span.
  virtual unsigned layOut() = 0;
  virtual void begin() {}
  // `word` counts through all inputs, and the survey has found it needed.
  virtual Operand read(unsigned word, const spirv::InputWord& input) = 0;
  virtual void end(const Operand& isDiscarded) = 0;

  // Gives the sum, or refuses if one warp's inputs or outputs have no room.
  [[nodiscard]] unsigned requireRoom(unsigned inputBytes, unsigned outputBytes) const;
  [[nodiscard]] bool reads(const Port& input) const;
  [[nodiscard]] unsigned varyingOf(unsigned word) const;

  // Rows count from the one in which `base` lies.
  Operand loadRow(const Operand& base, unsigned row);
  void storeRow(const Operand& base, unsigned row, const Operand& word);
  void storeVertex(const Operand& base, unsigned firstRow);

  const ShaderSource& source_;
  const Config& config_;
  const isa::Stage kind_;
  const ParsedShader parsed_;
  const spirv::Module module_;
  const Ports inputs_;
  const Ports outputs_;

  std::map<unsigned, unsigned> assignments_;  // of output words: the line of the first
  std::vector<unsigned> varyings_;            // the input words that are passed to it
  unsigned lanes_;                            // in a row

  // Of the translation in progress.
  std::unique_ptr<spirv::Maths> emit_;
  spirv::Words outputValues_;
  Operand laneBytes_;  // where the lane's word lies in a row

 private:
  Operand readInput(const spirv::InputWord& input) override;
  Operand output(spirv::Id variable, unsigned word) override;
  void noteAssignment(spirv::Id variable, unsigned word, unsigned line) override;

  ir::Function translate(spirv::ConstantMemory& constants);
  [[nodiscard]] const Port* sourceOf(const Stage& next, const Port& input) const;

  std::vector<std::optional<unsigned>> passedOn_;  // output words; zero where there is none
  std::set<unsigned> mentioned_;                   // input words, in dead code too
  std::set<unsigned> needed_;
  std::vector<Uniform> uniforms_;
  bool isSurveyed_ = false;
  bool writesPointSize_ = false;
};

}  // namespace warploom::toolchain::glsl
