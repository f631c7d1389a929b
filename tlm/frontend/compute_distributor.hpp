#pragma once

#include "tlm/base/cache_control.hpp"
#include "tlm/base/engine.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/base/work_protocol.hpp"
#include "tlm/frontend/block_placer.hpp"
#include "tlm/frontend/jobs.hpp"

namespace warploom {

// The compute work distributor: hands a kernel's blocks to the SMs as they have room, in the order
// and to the places that its policy likes. It works alike in both modes.
class ComputeDistributor : public Engine<ComputeJob> {
 public:
  sc_core::sc_vector<InitiatorPort<WorkProtocol>> sms;
  sc_core::sc_in<bool> abort;
  CacheControlPort caches{"caches"};

  // Both fire after every unit has done its work for the instant, and not for a refused launch.
  Probe<isa::Launch> kernelStarted;
  Probe<isa::Launch, isa::Fault> kernelFinished;
  // The SM and the block: when the block is sent, and when the SM's answer has come back.
  Probe<unsigned, isa::Dim3> blockStarted;
  Probe<unsigned, isa::Dim3> blockFinished;

  ComputeDistributor(const sc_core::sc_module_name& name, const Chip& chip);

  void b_transport(ComputeJob& job, sc_core::sc_time& delay) override;

 private:
  void runKernel();
  void broadcast(WorkItem::Kind kind);

  Cycle advance(Cycle now) override;
  void takeAnswers(Cycle now);
  Cycle dispatch(Cycle now);
  void send(unsigned sm, const isa::Dim3& block = {});
  [[nodiscard]] Cycle nextOnPorts(Cycle now) const;

  BlockPlacer placer_;
  Pool<WorkItem> items_;
  std::uint64_t serial_ = 0;

  ComputeJob* job_ = nullptr;
  WorkItem::Kind sending_ = WorkItem::Kind::Block;  // any other kind goes to every SM
  std::uint64_t sent_ = 0;
  std::uint64_t toSend_ = 0;
  Cycle nextBlockAt_ = 0;
  Cycle lastMoveAt_ = 0;  // when a block last started or ended
};

}  // namespace warploom
