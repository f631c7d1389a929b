#include "toolchain/glsl/fragment_stage.hpp"

#include <fmt/core.h>

#include <cstddef>

namespace warploom::toolchain::glsl {
namespace {

using expand::single;
using isa::Opcode;
using isa::OperandKind;

constexpr unsigned kQuadLanes = 4;
constexpr unsigned kChannels = 4;
// So the quads take one row, and a quad's record starts at its first lane's word.
static_assert(sizeof(WlQuad) == 4 * kQuadLanes);
constexpr unsigned kFirstOutputRow = 1;

}  // namespace

const Port* FragmentStage::depthOutput() const {
  const Port* port = outputs_.named("gl_FragDepth");
  return port != nullptr ? port : outputs_.named("gl_FragDepthEXT");
}

const Port* FragmentStage::colourOutput() const {
  const Port* colour = nullptr;
  for (const auto& [word, line] : assignments_) {
    const Port& port = outputs_.owning(word);
    if (&port == depthOutput()) continue;
    const spirv::Type& first =
        port.type->kind == spirv::Type::Kind::Array ? *port.type->element : *port.type;
    if ((colour != nullptr && colour != &port) || port.location.value_or(0) != 0 ||
        word >= port.firstWord + first.words) {
      module_.refuse(line, fmt::format("several colour outputs are not supported: only location 0 "
                                       "exists, and '{}' needs another",
                                       port.name));
    }
    if (port.type->innermost() != spirv::Type::Kind::Float) {
      module_.refuse(line,
                     fmt::format("integer colour outputs ('{}') are not supported", port.name));
    }
    colour = &port;
  }
  return colour;
}

unsigned FragmentStage::layOut() {
  if (varyings_.size() > WL_MAX_VARYINGS) {
    refuse(inputs_.owning(varyings_[WL_MAX_VARYINGS]).name,
           fmt::format("the shader reads {} words of varyings, and at most {} are interpolated",
                       varyings_.size(), unsigned{WL_MAX_VARYINGS}));
  }
  const bool affectsTests = (linkage_.flags & (WL_SHADER_DISCARDS | WL_SHADER_WRITES_DEPTH)) != 0;
  if (affectsTests && module_.mode(SpvExecutionModeEarlyFragmentTests)) {
    refuse("early_fragment_tests",
           "layout(early_fragment_tests) is not supported with discard or gl_FragDepth");
  }
  for (const unsigned word : varyings_) {
    const Interpolation how = inputs_.owning(word).interpolation;
    const std::uint64_t bit = std::uint64_t{1} << linkage_.varyings++;
    if (how == Interpolation::Flat) linkage_.flat |= bit;
    if (how == Interpolation::Linear) linkage_.linear |= bit;
  }
  const Port* pointCoordinate = inputs_.named("gl_PointCoord");
  if (pointCoordinate != nullptr && reads(*pointCoordinate))
    linkage_.flags |= WL_SHADER_POINT_COORD;

  const unsigned quadBytes = sizeof(WlQuad) + wlPlaneCount(&linkage_) * sizeof(WlPlane);
  return requireRoom(lanes_ / kQuadLanes * quadBytes,
                     4 * lanes_ * wlFragmentOutputRows(linkage_.flags));
}

void FragmentStage::begin() {
  w_ = emit_->sfu(Opcode::Rcp, interpolate(WL_PLANE_INVERSE_W, single(1)));
  if (const Port* depth = depthOutput()) {
    emit_->copy(outputValues_[depth->firstWord], interpolate(WL_PLANE_DEPTH, single(1)));
  }
}

Operand FragmentStage::fieldOfQuad(std::size_t offset) {
  const Operand quad = emit_->bitAnd(laneBytes_, ~std::uint32_t{sizeof(WlQuad) - 1}).low;
  return emit_->load(emit_->address(OperandKind::Shared, quad, static_cast<std::int32_t>(offset)),
                     isa::Type::U16, true);
}

Operand FragmentStage::fieldOfPlane(unsigned plane, std::size_t offset) {
  const auto bytes = static_cast<std::int32_t>(plane * sizeof(WlPlane) + offset);
  const Operand planes = fieldOfQuad(offsetof(WlQuad, planes));
  return emit_->load(emit_->address(OperandKind::Shared, planes, bytes), isa::Type::U32, true);
}

Operand FragmentStage::interpolate(unsigned plane, const Operand& factor) {
  const auto bytes = static_cast<std::int32_t>(plane * sizeof(WlPlane));
  const Operand result = emit_->newWord();
  emit_->append({.opcode = Opcode::Ipa,
                 .dst = {result},
                 .src = {emit_->address(OperandKind::Shared, {}, bytes), factor},
                 .invariant = true});
  return result;
}

Operand FragmentStage::interpolateAt(unsigned plane, const spirv::Words& offset) {
  Operand value = interpolate(plane, single(1));
  value = emit_->multiplyAdd(fieldOfPlane(plane, offsetof(WlPlane, perX)), offset[0], value);
  return emit_->multiplyAdd(fieldOfPlane(plane, offsetof(WlPlane, perY)), offset[1], value);
}

Operand FragmentStage::readBuiltIn(const Port& port, unsigned word) {
  if (port.name == "gl_FrontFacing") return fieldOfQuad(offsetof(WlQuad, isFrontFacing));
  if (port.name == "gl_PointCoord") {
    return interpolate(WL_PLANE_VARYINGS + linkage_.varyings + word, single(1));
  }
  // gl_FragCoord
  if (word >= 2) return interpolate(word == 2 ? WL_PLANE_DEPTH : WL_PLANE_INVERSE_W, single(1));
  const expand::Scalar step =
      emit_->bitAnd(emit_->shiftRight(ir::special(isa::Special::Lane), word), 1);
  const Operand corner = fieldOfQuad(word == 0 ? offsetof(WlQuad, x) : offsetof(WlQuad, y));
  const Operand pixel = emit_->convert(isa::Type::F32, isa::Type::U32, emit_->add(corner, step));
  return module_.mode(SpvExecutionModePixelCenterInteger) ? pixel
                                                          : emit_->plus(pixel, single(0.5F));
}

Operand FragmentStage::read(unsigned word, const spirv::InputWord& input) {
  const Port& port = inputs_.owning(word);
  if (port.isBuiltIn()) return readBuiltIn(port, word - port.firstWord);
  const unsigned plane = WL_PLANE_VARYINGS + varyingOf(word);
  if (port.interpolation == Interpolation::Flat) {
    return fieldOfPlane(plane, offsetof(WlPlane, atOrigin));
  }
  const bool isLinear = port.interpolation == Interpolation::Linear;
  if (input.offset.empty()) return interpolate(plane, isLinear ? single(1) : w_);
  const Operand value = interpolateAt(plane, input.offset);
  return isLinear ? value : emit_->over(value, interpolateAt(WL_PLANE_INVERSE_W, input.offset));
}

void FragmentStage::end(const Operand& isDiscarded) {
  const Port* colour = colourOutput();
  unsigned row = kFirstOutputRow;
  for (unsigned channel = 0; channel < kChannels; ++channel) {
    const bool isGiven = colour != nullptr && channel < colour->type->words;
    storeRow(laneBytes_, row++, isGiven ? outputValues_[colour->firstWord + channel] : single(0));
  }
  if (const Port* depth = depthOutput();
      depth != nullptr && assignments_.contains(depth->firstWord)) {
    linkage_.flags |= WL_SHADER_WRITES_DEPTH;
    storeRow(laneBytes_, row++, outputValues_[depth->firstWord]);
  }
  if (!isDiscarded.isNone()) {
    linkage_.flags |= WL_SHADER_DISCARDS;
    storeRow(laneBytes_, row, isDiscarded);
  }
}

}  // namespace warploom::toolchain::glsl
