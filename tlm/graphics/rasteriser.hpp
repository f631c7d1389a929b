#pragma once

#include <deque>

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
  // Shapes that must keep their order. With tiles there is one for each ROP, and they take turns at
  // the two stages, so that a busy tile holds up no other.
  struct Context {
    std::deque<ShapeItem> waiting;  // the first is being walked
    bool isWalking = false;
    SquareWalk squares;
    SquareWalk blocks;  // of the latest square
    std::optional<Fragments> held;
  };

  void begin() override;
  void work() override;
  void end() override;
  void takeInput();
  void passEnd();
  bool advance(Context& context);
  bool walk(Context& context);
  void rasterise(Context& context, int x, int y);
  StreamOut<Fragments>& outputFor(const Fragments& fragments);

  DepthHierarchy hierarchy_;
  bool isTiled_;
  std::vector<Context> contexts_;
  std::size_t turn_ = 0;
  std::size_t told_ = 0;  // ROPs that know of the frame's end
  Pace coarsePace_;
  Pace finePace_;
};

}  // namespace warploom::graphics
