#pragma once

#include <optional>
#include <vector>

#include "tlm/base/chip.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/base/work_protocol.hpp"
#include "tlm/isa/cluster/barrier.hpp"
#include "tlm/spa/decoders.hpp"
#include "tlm/spa/fast_core.hpp"
#include "tlm/spa/pipeline.hpp"
#include "tlm/spa/sm_units.hpp"
#include "tlm/spa/tenants.hpp"

namespace warploom {

// What a debugger sees of a warp, until time next passes.
struct WarpView {
  const isa::Warp* warp;
  const isa::Decoded* next;         // nullptr until it has been fetched
  std::optional<Counter> waitsFor;  // a cycle counter; nothing if only for its turn to issue
};

// A streaming multiprocessor. It takes blocks from the distributor, runs them on its pipeline and
// units (or, in fast mode, on its fast core), and answers when they have ended.
class Sm : public Clocked, private isa::ClusterHost {
 public:
  enum MemorySocket : std::uint8_t {
    kData,
    kConstants,
    kInstructions,
    kUntimed,
    kTma,
    kMemorySockets
  };

  TargetPort<WorkProtocol> work;
  TargetPort<WorkProtocol> shading;  // never in use at the same time as `work`
  sc_core::sc_vector<MemoryInitiatorSocket> memory;
  tlm::tlm_initiator_socket<32, OperationProtocol> textures;  // to the TPC's texture unit

  Sm(const sc_core::sc_module_name& name, const Chip& chip, unsigned index, Decoders& decoders,
     SpMaker* spMaker = nullptr);
  ~Sm() override;

  [[nodiscard]] Counters counters() const;
  // Those of them that count instructions and their lanes.
  [[nodiscard]] Counters instructionCounters() const;
  Probe<isa::Warp, isa::Decoded>& issued() { return pipeline_.issued; }
  [[nodiscard]] const Dispatcher& dispatcher() const { return dispatcher_; }
  [[nodiscard]] const Lsu& lsu() const { return units_.lsu; }
  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] const SmState& state() const { return state_; }
  // With features.clusters, both are to be bound to the network of the SM's GPC.
  ClusterPort& clusterPort() { return *clusterPort_; }
  Tma& tma() { return units_.tma; }
  // Those that have not finished, by slot.
  [[nodiscard]] std::vector<WarpView> warps();

  // In either mode: a block has its slots, and a warp is about to execute an instruction.
  Probe<isa::Block> admitted;
  void watchInstructions(const void* owner, const Probe<isa::Warp, isa::Decoded>::Observer& watch);
  void stopWatching(const void* owner);
  [[nodiscard]] std::uint64_t warpInstructions() const {
    return state_.instructions.warpInstructions;
  }
  // Reads global memory by virtual address, in no time and without effect; false if it is unmapped.
  bool peek(std::uint64_t address, std::span<std::uint8_t> bytes);

 private:
  struct Assignment {
    isa::Block* block;
    WorkItem* item;
    Tenant* tenant;
  };

  // Of a cluster's barrier.
  struct Opening {
    isa::Block* block;
    Cycle at;
  };

  Cycle tick(Cycle now) override;
  void clusterBarrierOpens(isa::Block& block) override;
  void serveClusters(Cycle now);
  [[nodiscard]] Cycle nextClusterEventAt() const;
  void take(WorkItem& item, Cycle now);
  void startBlock(WorkItem& item, Cycle now);
  isa::Block& admitKernelBlock(const WorkItem& item, Tenant& tenant);
  isa::Block& admitShaderWarp(const WorkItem& item);
  void retire(const Assignment& assignment, Cycle now);
  void respond(Cycle now);
  void actOnFaults(Cycle now);
  void endWarps(const isa::Launch* launch, Cycle now);
  [[nodiscard]] isa::WarpMask heldWarps() const {
    return state_.residents.running() | pipeline_.awaitingResults() | fastCore_.ahead();
  }
  void retireBlocks(Cycle now);
  bool finishDrain(WorkItem& drain);
  void answer(WorkItem& item, const isa::Fault& fault = {});

  const Chip& chip_;
  isa::Decoder& decoder_;
  SmState state_;
  Dispatcher dispatcher_;
  SmUnits units_;
  Pipeline pipeline_;
  FastCore fastCore_;
  std::unique_ptr<ClusterPort> clusterPort_;
  std::vector<Opening> openings_;  // the earliest first

  TargetPort<WorkProtocol>* distributor_ = &work;  // the port of the latest item
  Tenants tenants_;
  std::vector<Assignment> assignments_;
  isa::WarpMask checkedWarps_ = 0;  // no block can end before one of these does
  std::vector<WorkItem*> drains_;
  std::vector<WorkItem*> answers_;
};

}  // namespace warploom
