#pragma once

#include "tlm/graphics/shader_queue.hpp"
#include "tlm/graphics/stream.hpp"

namespace warploom::graphics {

// Has the primitives of a draw with a geometry shader shaded, a warp of them at a time, and hands
// on what they emit. Other primitives go by, in their turn.
class GeometryController : public Unit {
 public:
  StreamIn<Primitives> input;
  ShaderQueue<ShaderJob> shaders;
  StreamOut<Primitives> output;

  GeometryController(const sc_core::sc_module_name& name, Frame& frame);

 private:
  void begin() override { draw_ = nullptr; }
  void work() override;
  void takeInput();
  bool gather(const PrimitiveBatch& batch);
  void handOn(const ShaderJob& job);

  ShaderJob* open_ = nullptr;  // has lanes to spare
  std::size_t taken_ = 0;      // primitives of the batch at the input
  const Draw* draw_ = nullptr;
  std::uint32_t number_ = 0;  // of the next primitive in that draw
};

}  // namespace warploom::graphics
