#pragma once

#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/config/config.hpp"
#include "tlm/memory/line_data.hpp"
#include "tlm/memory/line_fills.hpp"
#include "tlm/memory/tag_array.hpp"
#include "tlm/spa/operation_protocol.hpp"

namespace warploom {

// An SM's instruction or constant cache. It holds data, under virtual addresses, and is not
// coherent. A read that misses is served as its lines arrive, while others go on hitting.
class ReadOnlyCache : public Clocked, public OperationTarget {
 public:
  struct Role {
    CacheConfig shape;
    Counter hits;
    Counter misses;
    unsigned replayCycles;  // for each further address that a half-warp asks for
    const Policies* policies = nullptr;
  };

  InitiatorPort<MemoryProtocol> memory;

  // Its name is that of its section of keys.
  ReadOnlyCache(const sc_core::sc_module_name& name, const ClockDomain& clock, const Role& role,
                Counters& counters);

  // Lines that are on their way still arrive.
  void invalidate() { tags_.clear(); }

 private:
  struct Miss {
    WarpOperation* operation;
    isa::Access access;  // its mask holds the lanes still to be served
  };

  tlm::tlm_sync_enum nb_transport_fw(WarpOperation& operation, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle now) override;

  void step(Cycle now);
  isa::LaneMask serveHits(const isa::Access& access);
  [[nodiscard]] isa::LaneMask lanesIn(const isa::Access& access, std::uint64_t line) const;
  void startFills();
  void completeFill(const LineFill& fill, Cycle now);

  Role role_;
  Counters& counters_;
  unsigned lineShift_;
  TagArray tags_;
  LineData data_;
  std::vector<Miss> misses_;
  LineFills<> fills_;
  bool mayStartFill_ = false;
  Cycle steppedAt_ = kNever;
};

}  // namespace warploom
