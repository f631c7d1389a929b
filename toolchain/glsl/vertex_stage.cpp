#include "toolchain/glsl/vertex_stage.hpp"

#include <fmt/core.h>

namespace warploom::toolchain::glsl {

using Kind = spirv::Type::Kind;

// Each column of a matrix and each element of an array is an attribute.
void VertexStage::addAttributes(Port port) {
  const spirv::Type& type = *port.type;
  if (!reads(port)) return;
  if (type.kind != Kind::Matrix && type.kind != Kind::Array) {
    attributes_.push_back({port.name, port.location, type.words, type.innermost() != Kind::Float});
    for (unsigned word = 0; word < type.words; ++word) rows_[port.firstWord + word] = inputRows_++;
    return;
  }
  const std::string name = port.name;
  port.type = type.element;
  for (unsigned index = 0; index < type.count; ++index) {
    port.name = fmt::format("{}[{}]", name, index);
    addAttributes(port);
    port.firstWord += port.type->words;
    if (port.location) *port.location += locationsOf(*port.type);
  }
}

unsigned VertexStage::layOut() {
  for (const Port& port : inputs_.all()) {
    if (port.isBuiltIn()) {
      rows_[port.firstWord] = 0;  // gl_VertexID
      continue;
    }
    addAttributes(port);
    if (attributes_.size() > WL_MAX_ATTRIBUTES) {
      refuse(port.name, fmt::format("with '{}', the shader reads more than {} attributes",
                                    port.name, unsigned{WL_MAX_ATTRIBUTES}));
    }
  }
  return requireRoom(4 * lanes_ * inputRows_, 4 * lanes_ * vertexWords());
}

Operand VertexStage::read(unsigned word, const spirv::InputWord&) {
  return loadRow(laneBytes_, rows_.at(word));
}

void VertexStage::end(const Operand&) {
  storeVertex(laneBytes_, inputRows_);
}

}  // namespace warploom::toolchain::glsl
