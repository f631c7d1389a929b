#pragma once

#include "tlm/base/work_protocol.hpp"
#include "tlm/graphics/shader_queue.hpp"
#include "tlm/graphics/sm_loads.hpp"
#include "tlm/graphics/stream.hpp"

namespace warploom::graphics {

// The vertex and the pixel work distributor. They are one module, as they draw on the same SMs.
// Geometry goes before vertices and those before pixels, where the ROPs take turns. When every ROP
// is done, it drains the SMs.
class ShaderDistributor : public Unit {
 public:
  enum Input : std::uint8_t { kGeometry, kVertices, kFirstRop };

  sc_core::sc_vector<TargetPort<ShaderProtocol>> inputs;
  sc_core::sc_vector<InitiatorPort<WorkProtocol>> sms;
  sc_core::sc_vector<StreamIn<Done>> ropsDone;
  StreamOut<Done> done;

  // The SM and the warp: when it is sent, and when the SM's answer has come back.
  Probe<unsigned, ShaderJob> warpStarted;
  Probe<unsigned, ShaderJob> warpFinished;

  ShaderDistributor(const sc_core::sc_module_name& name, Frame& frame);

 private:
  struct Item : WorkItem {
    ShaderJob* job = nullptr;
    unsigned input = 0;
  };

  void begin() override;
  void work() override;
  void takeAnswer(unsigned sm);
  bool dispatch(unsigned input);
  bool broadcast(WorkItem::Kind kind, std::size_t& told);
  void finishFrame();
  [[nodiscard]] SmLoads::Demand demandOf(const ShaderJob& job) const;

  SmLoads loads_;
  Pool<Item> items_;
  std::vector<std::deque<ShaderJob*>> answers_;  // for each input
  std::vector<std::array<Cycle, 2>> busySince_;  // for each SM: with vertices, and with pixels
  std::size_t ropTurn_ = 0;
  std::size_t aborted_ = 0;  // SMs
  std::size_t drained_ = 0;
};

}  // namespace warploom::graphics
