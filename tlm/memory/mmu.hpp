#pragma once

#include <queue>
#include <systemc>
#include <vector>

#include "tlm/base/chip.hpp"
#include "tlm/base/clocked.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/mmu_control.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/memory/page_walker.hpp"
#include "tlm/memory/tlb.hpp"
#include "tlm/memory/untimed_mmu.hpp"

namespace warploom {

// Translates each client's requests in their order, one a cycle, and answers those that fault.
// A miss holds up its own client while a second-level TLB is searched, and the tables are walked.
class Mmu : public Clocked, public MmuControl {
 public:
  sc_core::sc_vector<TargetPort<MemoryProtocol>> inputs;  // the shader clock's clients come first
  sc_core::sc_vector<InitiatorPort<MemoryProtocol>> outputs;  // one for each input
  InitiatorPort<MemoryProtocol> tables;                       // the walks' reads
  Probe<MemoryRequest> missed;                                // in its TLB
  Probe<MemoryRequest> walked;                                // it missed at the second level too

  Mmu(const sc_core::sc_module_name& name, const Chip& chip, unsigned shaderClients,
      unsigned coreClients);

  void setPageTableRoot(std::uint64_t address) override;
  void invalidateTlbs() override;
  void auditTlbs() override;
  std::optional<std::uint64_t> takeStaleUse() override { return stale_.takeUse(); }
  void revokeDmi();

  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  // Of the request at the front of a client's input.
  enum class Stage : std::uint8_t { Arriving, Missed, Walking, Translated, Faulted };

  struct Client {
    TargetPort<MemoryProtocol>& input;
    InitiatorPort<MemoryProtocol>& output;
    Tlb tlb;
    unsigned linkBytes;  // of read data, in a cycle
    Stage stage = Stage::Arriving;
    MemoryRequest* front = nullptr;  // unless Arriving
    Cycle searchedAt = 0;            // if Missed
  };
  struct Invalidation {
    Cycle at;
    std::uint64_t root;
  };

  Cycle tick(Cycle now) override;
  void invalidateTimed(std::uint64_t root);
  [[nodiscard]] static Cycle nextWorkAt(const Client& client);
  void serve(Client& client, Cycle now);
  void lookUp(Client& client, Cycle now);
  void lookUpSecondLevel(Client& client);
  void finishWalk(Client& client, const Page* page);
  static void conclude(Client& client, const Page* page);
  Tlb& secondLevelFor(const MemoryRequest& request) {
    return request.isForTexture ? textureL2_ : l2_;
  }
  void forwardUntimedCalls(Client& client);

  const Chip& chip_;
  std::uint64_t videoBytes_;
  std::uint64_t root_ = PageWalk::kNoRoot;
  std::vector<Client> clients_;
  PortSet busyClients_;  // those with a request or a response here
  Tlb l2_;
  Tlb textureL2_;
  PageWalker walker_;
  std::queue<Invalidation> invalidations_;
  StalePages stale_;
  UntimedMmu untimed_;
  Counters counters_;
};

}  // namespace warploom
