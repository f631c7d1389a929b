#pragma once

#include <optional>
#include <tlm>

#include "tlm/base/chip.hpp"
#include "tlm/base/clocked.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/pace.hpp"
#include "tlm/base/payload_pool.hpp"
#include "tlm/base/ring.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/base/turnstile.hpp"
#include "tlm/memory/access_order.hpp"
#include "tlm/memory/address_map.hpp"
#include "tlm/memory/l2_cache.hpp"
#include "tlm/memory/texture_l2.hpp"
#include "tlm/memory/traffic_note.hpp"

namespace warploom {

// The core-clock end of one DRAM channel. It orders accesses to the same bytes and performs
// atomics, so whatever is bound to `dram` sees plain reads and writes that it is free to reorder,
// at addresses local to this partition. The texture units' reads go to its cache first.
// With an L2, timed mode's requests go there, and its transfers take their place on the way on.
class Partition : public Clocked {
 public:
  TargetPort<MemoryProtocol> socket;  // for well-formed requests with physical addresses
  InitiatorPort<tlm::tlm_base_protocol_types> dram;
  Probe<tlm::tlm_generic_payload, MemoryRequest> forwarded;  // about to go to `dram`, and what for

  Partition(const sc_core::sc_module_name& name, const Chip& chip);

  [[nodiscard]] const TextureL2& textureCache() const { return textures_; }
  [[nodiscard]] const L2Cache* l2() const { return l2_ ? &*l2_ : nullptr; }
  void invalidateTextures() { textures_.invalidate(); }
  // Writes it back too. Only while every request has been answered.
  void emptyL2();
  [[nodiscard]] Counters counters() const;  // of its caches

 private:
  struct Access : AccessOrder::Entry {
    MemoryRequest* request = nullptr;
    L2Cache::Transfer* transfer = nullptr;  // the request, if it is the L2's
    std::uint64_t address = 0;
    bool writesNext = false;
    Cycle computedAt = 0;
    MemoryRequest::Bytes modified{};  // an atomic's copy of memory
  };
  struct Payload : NotedPayload {
    Access* access = nullptr;
  };

  Cycle tick(Cycle now) override;
  [[nodiscard]] Cycle nextWorkAt() const;
  [[nodiscard]] bool hasRoom() const;
  [[nodiscard]] bool usesL2() const { return l2_ && chip_.mode == Mode::Timed; }
  [[nodiscard]] bool canStartTransfer() const {
    return l2_ && l2_->hasTransfer() && accessesUnderWay_ < capacity_;
  }
  [[nodiscard]] Cycle nextDramResponseAt() const;
  [[nodiscard]] Cycle nextAdmissionAt() const;
  void admit(Cycle now);
  void start(MemoryRequest& request, L2Cache::Transfer* transfer = nullptr);
  void takeResponse(Cycle now);
  void answer(MemoryRequest& request, Cycle now);
  void prepare(Access& access, MemoryRequest& request) const;
  Payload& payloadFor(Access& access);

  void transportBlocking(MemoryRequest& request, sc_core::sc_time& delay);
  unsigned transportDebug(MemoryRequest& request);
  unsigned debugDram(MemoryRequest& request);

  const Chip& chip_;
  unsigned capacity_;
  unsigned writeBytes_;
  unsigned atomicCycles_;
  Stripes stripes_;
  AccessOrder order_;
  TextureL2 textures_;
  std::optional<L2Cache> l2_;
  Pace l2Port_;
  MemoryRequest* refusedByL2_ = nullptr;  // admitted, and ahead of all that arrives
  Pool<Access> accesses_;
  PayloadPool<Payload> payloads_;
  unsigned admitted_ = 0;
  unsigned accessesUnderWay_ = 0;
  Ring<Access*> ready_;      // to go to the DRAM
  Ring<Access*> computing_;  // atomics between their read and their write
  Cycle ropFreeAt_ = 0;
  Cycle aluFreeAt_ = 0;
  Turnstile blockingCalls_{"turn"};
};

}  // namespace warploom
