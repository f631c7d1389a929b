#pragma once

#include <deque>
#include <memory>

#include "tlm/base/chip.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/spa/bulk_job.hpp"
#include "tlm/spa/cluster_message.hpp"
#include "tlm/spa/map_cache.hpp"

namespace warploom {

// The tensor memory accelerator. It takes bulk copies in order, cuts them into requests that go
// past the L1, and moves their bytes to or from shared memory. It answers an instruction when the
// last response has come.
class Tma : public Clocked, public OperationTarget {
 public:
  InitiatorPort<MemoryProtocol> memory;
  std::unique_ptr<InitiatorPort<MemoryProtocol>> peers;  // with features.clusters
  Probe<MemoryRequest, WarpOperation> sent;
  Probe<unsigned> queued;  // instructions with requests still to make

  Tma(const sc_core::sc_module_name& name, const Chip& chip, Counters& counters);

 private:
  struct Job {
    WarpOperation* operation = nullptr;
    std::size_t begunCopies = 0;
    unsigned unanswered = 0;
    bool isQueued = false;
  };

  struct Transaction : MemoryRequest {
    Job* job = nullptr;
    const isa::BulkCopy* copy = nullptr;
    isa::CopyPiece piece;
    MapCache::Entry* map = nullptr;  // if it fetches a part of that
  };

  struct Delivery : ClusterMessage {
    Job* job = nullptr;
  };

  // Made for the first copy.
  struct State {
    explicit State(unsigned descriptors) : maps(descriptors) {}

    Pool<Job> jobs;
    Pool<Transaction> transactions;
    std::deque<Job*> queue;
    MapCache maps;
    Pool<Delivery> deliveries;
    std::deque<Delivery*> undelivered;  // they count as requests in flight
  };

  tlm::tlm_sync_enum nb_transport_fw(WarpOperation& operation, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle now) override;

  [[nodiscard]] Cycle nextStepAt() const;
  void step(Job& job, Cycle now);
  void beginCopy(Job& job);
  bool findMap(Job& job, isa::BulkCopy& copy);
  void movePiece(Job& job, Cycle now);
  Transaction& newTransaction(Job& job, const isa::BulkCopy& copy, const isa::CopyPiece& piece,
                              MemoryRequest::Kind kind);
  void send(Transaction& transaction);
  void dequeue(Job& job, Cycle now);
  void receive(Transaction& transaction, Cycle now);
  void land(Job& job, const isa::BulkCopy& copy, const isa::CopyPiece& piece,
            const std::uint8_t* data);
  void exchangeWithPeers(Cycle now);
  [[nodiscard]] Cycle nextExchangeAt() const;
  void noteAnswer(Job& job, Cycle now);
  void answerIfDone(Job& job, Cycle now);

  const Config::Bulk& config_;
  Counters& counters_;
  std::unique_ptr<State> state_;
  WarpOperation* withheld_ = nullptr;  // filled the queue, and still waits for END_REQ

  // Of the job at the head of the queue.
  isa::CopyPieces pieces_;
  MapCache::Entry* fetching_ = nullptr;  // a map with parts still to ask for
  unsigned askedParts_ = 0;
  bool hasRefetched_ = false;
  bool awaitsMap_ = false;

  unsigned inFlight_ = 0;
  Cycle stepsFrom_ = 0;
};

}  // namespace warploom
