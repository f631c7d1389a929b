#include "toolchain/glsl/geometry_stage.hpp"

#include <algorithm>

namespace warploom::toolchain::glsl {

GeometryStage::GeometryStage(const ShaderSource& source, const Config& config)
    : Stage(source, isa::Stage::Geometry, config),
      mostVertices_(module_.mode(SpvExecutionModeOutputVertices).value_or(0)) {
  if (module_.mode(SpvExecutionModeInputPoints)) inputVertices_ = 1;
  if (module_.mode(SpvExecutionModeInputLines)) inputVertices_ = 2;
}

void GeometryStage::describeIn(WlLinkage& linkage) const {
  linkage.geometryTopology = WL_TRIANGLE_STRIP;
  if (module_.mode(SpvExecutionModeOutputPoints)) linkage.geometryTopology = WL_POINTS;
  if (module_.mode(SpvExecutionModeOutputLineStrip)) linkage.geometryTopology = WL_LINE_STRIP;
  linkage.geometryLanes = static_cast<std::uint8_t>(lanes_);
  linkage.geometryVertices = static_cast<std::uint16_t>(mostVertices_);
}

unsigned GeometryStage::layOut() {
  const unsigned inputBytes = 4 * inputRows();
  const unsigned outputBytes = 4 * (1 + mostVertices_ * (1 + vertexWords()));
  const unsigned fitting =
      std::min(config_.shared.bytes / inputBytes, config_.graphics.outputBytes / outputBytes);
  lanes_ = std::clamp(fitting, 1U, config_.sm.warpSize);
  return requireRoom(lanes_ * inputBytes, lanes_ * outputBytes);
}

void GeometryStage::begin() {
  if (lanes_ < config_.sm.warpSize) {
    emit_->when(emit_->compare(isa::Compare::Ge, ir::special(isa::Special::Lane), lanes_), [&] {
      emit_->exit();
      emit_->setBlock(emit_->addBlock());
    });
  }
  emitted_ = emit_->variable(0).low;
  startsStrip_ = emit_->variable(1).low;
  cursor_ = emit_->variable(laneBytes_).low;
}

Operand GeometryStage::read(unsigned word, const spirv::InputWord& input) {
  if (input.vertex.isNone()) return loadRow(laneBytes_, 0);
  const Operand vertexBytes = ir::immediate(4 * lanes_ * rowsOfInputVertex());
  return loadRow(emit_->compute(isa::Opcode::Imad, {input.vertex, vertexBytes, laneBytes_}),
                 1 + varyingOf(word));
}

void GeometryStage::emitVertex() {
  emit_->when(emit_->compare(isa::Compare::Lt, emitted_, mostVertices_), [&] {
    storeRow(cursor_, inputRows() + 1, startsStrip_);
    storeVertex(cursor_, inputRows() + 2);
    emit_->assign(cursor_, emit_->add(cursor_, 4 * lanes_ * (1 + vertexWords())));
    emit_->assign(emitted_, emit_->add(emitted_, 1));
  });
  emit_->assign(startsStrip_, 0);
}

void GeometryStage::endPrimitive() {
  emit_->assign(startsStrip_, 1);
}

void GeometryStage::end(const Operand&) {
  storeRow(laneBytes_, inputRows(), emitted_);
}

}  // namespace warploom::toolchain::glsl
