#pragma once

#include <optional>

#include "tlm/graphics/shape_maker.hpp"
#include "tlm/graphics/stream.hpp"

namespace warploom::graphics {

// Clips, culls and sets up one primitive after another. With tiles there are two of these: one
// before the binner, and one that does it again for each tile that a primitive touches.
class Setup : public Unit {
 public:
  enum class Role : std::uint8_t { Immediate, BeforeBinning, InTiles };

  StreamIn<Primitives> input;
  StreamOut<ShapeItem> output;

  Setup(const sc_core::sc_module_name& name, Frame& frame, Role role);

 private:
  void begin() override;
  void work() override;
  void setUp(const PrimitiveBatch& batch, const Corners& corners);

  Role role_;
  std::optional<ShapeMaker> maker_;
  std::size_t taken_ = 0;      // primitives of the batch at the input
  ShapeMaker::Shapes shapes_;  // of the last of those
  std::size_t sent_ = 0;
  Pace pace_;
};

}  // namespace warploom::graphics
