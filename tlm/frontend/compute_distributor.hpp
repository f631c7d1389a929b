#pragma once

#include <memory>

#include "tlm/base/cache_control.hpp"
#include "tlm/base/chip.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/base/work_protocol.hpp"
#include "tlm/frontend/grid_walker.hpp"
#include "tlm/frontend/jobs.hpp"

namespace warploom {

// The compute work distributor: hands kernels' blocks to the SMs as they have room, in the order
// and to the places that its policy likes. Each job blocks the thread that brings it, and several
// may be under way. It works alike in both modes.
class ComputeDistributor : public Clocked, public tlm::tlm_blocking_transport_if<ComputeJob> {
 public:
  sc_core::sc_vector<InitiatorPort<WorkProtocol>> sms;
  CacheControlPort caches{"caches"};

  // Both fire after every unit has done its work for the instant, and not for a refused launch.
  Probe<isa::Launch> kernelStarted;
  Probe<isa::Launch, isa::Fault> kernelFinished;
  // The SM and the block: when the block is sent, and when the SM's answer has come back.
  Probe<unsigned, isa::Dim3, isa::Launch> blockStarted;
  Probe<unsigned, isa::Dim3, isa::Launch> blockFinished;

  ComputeDistributor(const sc_core::sc_module_name& name, const Chip& chip);

  void b_transport(ComputeJob& job, sc_core::sc_time& delay) override;

 private:
  using SmSet = std::vector<bool>;

  // A job that is under way. A kernel is its blocks, then an Abort if it was cut short, then a
  // Drain.
  struct Task {
    ComputeJob* job = nullptr;
    WorkItem::Kind sending = WorkItem::Kind::Block;
    std::unique_ptr<GridWalker> walker;
    SmSet visited;                 // by its blocks
    std::vector<unsigned> untold;  // of what is not a block; the last is next
    unsigned unanswered = 0;
    Cycle startAt = 0;
    Cycle firstBlockAt = 0;
    Cycle lastMoveAt = 0;  // when a block last started or ended
    Cycle abortAt = kNever;
    bool isOver = false;
    sc_core::sc_event ended;
  };
  struct Cluster : isa::Cluster {
    unsigned unanswered = 0;
  };
  struct Item : WorkItem {
    Task* task = nullptr;
  };

  void runKernel(Task& task);
  void invalidate(Task& task);
  void run(Task& task);
  static void tell(Task& task, WorkItem::Kind kind, const SmSet& which);

  Cycle tick(Cycle now) override;
  Cycle takeAnswers(Cycle now);
  void takeAnswer(unsigned sm, Item& item, Cycle now);
  Cycle advance(Task& task, Cycle now);
  Cycle dispatch(Cycle now);
  void sendBlocks(Task& task, const std::vector<GridWalker::Placement>& placements);
  void send(Task& task, unsigned sm, const WorkItem& contents);

  const Config& config_;
  SmLedger ledger_;
  PortSet answering_;
  Pool<Task> taskPool_;
  Pool<Item> items_;
  Pool<Cluster> clusters_;
  std::vector<std::unique_ptr<GridWalker>> spareWalkers_;

  std::vector<Task*> tasks_;  // by priority, and then oldest first
  std::uint64_t serial_ = 0;
  Cycle nextBlockAt_ = 0;
  // The SMs that have had work since each kind of cache was emptied. No other needs telling.
  SmSet holdingCode_;
  SmSet holdingData_;
};

}  // namespace warploom
