// What lies outside a shader: the stage of the pipeline that feeds it and takes its results.
#pragma once

#include "toolchain/spirv/maths.hpp"
#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::spirv {

struct InputWord {
  Id variable = 0;
  unsigned word = 0;
  Operand vertex{};  // of a geometry shader's primitive; `word` then counts within that vertex
  Words offset{};    // x and y from the pixel's centre, for interpolateAtOffset
};

class Environment {
 public:
  virtual ~Environment() = default;

  virtual Operand readInput(const InputWord& input) = 0;
  // The IR variable that holds a word of an output.
  virtual Operand output(Id variable, unsigned word) = 0;
  virtual void noteAssignment(Id variable, unsigned word, unsigned line) = 0;

  // Each is called only in the stage that has it.
  virtual void emitVertex() {}
  virtual void endPrimitive() {}
};

}  // namespace warploom::toolchain::spirv
