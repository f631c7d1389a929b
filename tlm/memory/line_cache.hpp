#pragma once

#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/config/config.hpp"
#include "tlm/memory/answer_queue.hpp"
#include "tlm/memory/line_data.hpp"
#include "tlm/memory/line_fills.hpp"
#include "tlm/memory/tag_array.hpp"

namespace warploom {

// A read-only cache that several clients share: the second or third level for constants and
// instructions. It holds data, under virtual addresses, fills whole lines, and is not coherent.
// It looks up one read at a time, taking its clients in turn, and hits pass misses.
class LineCache : public Clocked {
 public:
  struct Role {
    LineCacheConfig shape;
    Counter hits;
    Counter misses;
    unsigned clients = 1;
    unsigned linkLatency = 0;  // between it and a client, each way
    unsigned requestSynchroniser = 0;
    unsigned responseSynchroniser = 0;
    const Policies* policies = nullptr;
  };

  sc_core::sc_vector<TargetPort<MemoryProtocol>> inputs;
  InitiatorPort<MemoryProtocol> memory;
  Probe<MemoryRequest, bool> lookedUp;  // and whether it hit

  // Its name is that of its section of keys.
  LineCache(const sc_core::sc_module_name& name, const ClockDomain& clock, const Role& role);

  // Only while no read is under way.
  void invalidate() { tags_.clear(); }
  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  struct Waiter {
    MemoryRequest* request;
    unsigned input;
  };
  struct Fill : LineFill {
    std::vector<Waiter> waiters;
  };

  Cycle tick(Cycle now) override;
  [[nodiscard]] Cycle nextWorkAt() const;
  void takeRequest(Cycle now);
  void lookUp(const Waiter& waiter, Cycle now);
  void completeFill(Fill& fill, Cycle now);
  void answer(const Waiter& waiter, const std::uint8_t* line, Cycle now);

  Role role_;
  TagArray tags_;
  LineData data_;
  LineFills<Fill> fills_;
  std::vector<AnswerQueue> answers_;  // for each input; its own misses bound them
  unsigned lastServed_ = 0;
  Cycle freeAt_ = 0;
  Counters counters_;
};

}  // namespace warploom
