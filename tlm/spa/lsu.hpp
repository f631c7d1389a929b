#pragma once

#include <optional>

#include "tlm/base/cache_control.hpp"
#include "tlm/base/chip.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/pace.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/base/ring.hpp"
#include "tlm/spa/coalescer.hpp"
#include "tlm/spa/l1_cache.hpp"
#include "tlm/spa/operation_protocol.hpp"

namespace warploom {

// One instruction in the LSU.
struct LsuJob {
  WarpOperation* operation = nullptr;
  std::vector<isa::Access> accesses;  // copied once a transaction needs them after the call
  bool usesL1 = false;
  unsigned unsent = 0;  // transactions that wait for the L1, or to leave
  unsigned unanswered = 0;
  Cycle readyAt = 0;  // of what has been answered
};

// The load/store unit: turns global and local accesses into transactions, passes them through the
// L1 if there is one, sends the rest in order, and answers an access when the last has come back.
// A load that only hits is answered in the call.
class Lsu : public Clocked, public OperationTarget, public CacheControl {
 public:
  struct LookUp {
    enum class Outcome : std::uint8_t { Hit, Miss, Merge, Store, Bypass };

    Outcome outcome;
    std::uint64_t address;
    Cycle cycle;  // its turn at the L1's port, which may be still to come
  };

  InitiatorPort<MemoryProtocol> memory;
  Probe<MemoryRequest, WarpOperation> sent;
  Probe<LookUp, WarpOperation> lookedUp;
  Probe<unsigned> openFills;  // the L1's MSHRs in use, when that changes

  Lsu(const sc_core::sc_module_name& name, const Chip& chip, Counters& counters);

  void invalidateData() override;
  // Whenever the SM takes a block: what shared memory keeps, of shared.bytes. The L1 may borrow the
  // rest.
  void leaveForSharedMemory(unsigned bytes);

  // When the oldest access that is still under way was issued; kNever if there is none.
  [[nodiscard]] Cycle oldestAccess() const;

 private:
  using Job = LsuJob;

  struct Transaction : MemoryRequest {
    Job* job = nullptr;
    const isa::Access* access = nullptr;
    Segment segment;
    L1Cache::Fill* fill = nullptr;  // if it has become one
  };

  struct Queued {
    Transaction* transaction;
    Cycle from;
  };

  tlm::tlm_sync_enum nb_transport_fw(WarpOperation& operation, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle now) override;
  void step(Cycle now);

  void enqueue(Job& job, std::size_t part);
  Transaction& makeTransaction(Job& job, std::size_t part, const Segment& segment);
  void countAccess(const isa::Access& access);
  [[nodiscard]] Cycle nextSendAt() const;
  void send(Cycle now);
  void receive(Transaction& transaction, Cycle now);
  void deliver(const Transaction& response, const L1Cache::Reader& reader, Cycle now);
  void leaveQueue(Job& job, Cycle now);
  void answer(Job& job, Cycle readyAt);

  // In lsu_l1.cpp.
  [[nodiscard]] bool usesL1(const WarpOperation& operation) const;
  [[nodiscard]] Cycle nextLookUpAt() const;
  void lookUpWaiting(Cycle now);
  bool hits(Job& job, const isa::Access& access, const Segment& segment, Cycle now);
  bool passOn(Transaction& transaction, Cycle now);
  bool passOnMiss(Transaction& transaction, Cycle now);
  Cycle takeTurn(LookUp::Outcome outcome, const Job& job, const Segment& segment, Cycle now);

  const Chip& chip_;
  const Config::Lsu& config_;
  Counters& counters_;
  std::unique_ptr<Coalescer> coalescer_;
  unsigned addressCycles_;  // of one warp
  std::vector<Segment> segments_;
  Pool<Job> jobs_;
  Pool<Transaction> transactions_;
  Ring<Queued> unsent_;
  unsigned queuedJobs_ = 0;
  unsigned inFlight_ = 0;
  WarpOperation* withheld_ = nullptr;  // filled the queue, and still waits for END_REQ
  Cycle sendsFrom_ = 0;
  Cycle steppedAt_ = kNever;

  std::optional<L1Cache> l1_;
  Pace l1Port_;
  Ring<Queued> waiting_;       // for the L1
  bool isOutOfMshrs_ = false;  // the first of those waits for a fill to arrive
};

}  // namespace warploom
