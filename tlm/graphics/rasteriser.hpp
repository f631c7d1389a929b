#pragma once

#include "tlm/graphics/depth_hierarchy.hpp"
#include "tlm/graphics/square_walk.hpp"
#include "tlm/graphics/stream.hpp"

namespace warploom::graphics {

// The coarse stage finds the squares of 16 pixels that a shape touches, and drops their hidden
// blocks. The fine stage finds the samples in the rest, for the ROP that owns the block or tile.
class Rasteriser : public Unit {
 public:
  StreamIn<ShapeItem> input;
  sc_core::sc_vector<StreamOut<Fragments>> outputs;  // one for each ROP

  Rasteriser(const sc_core::sc_module_name& name, Frame& frame);

 private:
  void begin() override;
  void work() override;
  void end() override;
  bool passMark(const Placed& mark);
  bool advance();
  void rasterise(int x, int y);
  StreamOut<Fragments>& outputFor(const Fragments& fragments);

  DepthHierarchy hierarchy_;
  bool isTiled_;
  ShapeItem item_;
  SquareWalk squares_;
  SquareWalk blocks_;  // of the latest square
  std::optional<Fragments> held_;
  std::size_t told_ = 0;  // ROPs that know of the frame's end
  Pace coarsePace_;
  Pace finePace_;
};

}  // namespace warploom::graphics
