#pragma once

#include <cstdint>
#include <tlm>
#include <unordered_map>

#include "tlm/base/memory_protocol.hpp"

namespace warploom {

// Numbers memory transactions from 1, in the order in which they set out. Payloads are pooled, so
// one keeps its number until it has come back over as many hops as it went.
class TransactionIds {
 public:
  static constexpr unsigned kBits = 32;

  std::uint32_t of(const MemoryRequest& request) { return journeyOf(request).id; }
  void wentOneHop(const MemoryRequest& request) { ++journeyOf(request).hops; }
  void returnedOneHop(const MemoryRequest& request) {
    Journey& journey = journeyOf(request);
    if (--journey.hops == 0) journey.id = 0;
  }

  // A cache's write-back makes no hop, so it ends when it has been passed to DRAM.
  void endIfLocal(const MemoryRequest& request) {
    if (Journey& journey = journeyOf(request); journey.hops == 0) journey.id = 0;
  }

  // A partition's access to its DRAM goes by the number of the request that it serves.
  void delegate(const tlm::tlm_generic_payload& access, const MemoryRequest& request) {
    delegates_[&access] = of(request);
  }
  std::uint32_t of(const tlm::tlm_generic_payload& access) { return delegates_[&access]; }

 private:
  struct Journey {
    std::uint32_t id = 0;
    unsigned hops = 0;
  };

  Journey& journeyOf(const MemoryRequest& request) {
    Journey& journey = journeys_[&request];
    if (journey.id == 0) journey.id = ++lastId_;
    return journey;
  }

  std::unordered_map<const MemoryRequest*, Journey> journeys_;
  std::unordered_map<const tlm::tlm_generic_payload*, std::uint32_t> delegates_;
  std::uint32_t lastId_ = 0;
};

}  // namespace warploom
