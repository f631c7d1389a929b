#pragma once

#include <boost/circular_buffer.hpp>
#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/cycle.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/isa/texture/fetch.hpp"
#include "tlm/memory/sector_cache.hpp"

namespace warploom {

// A TPC's L1 texture cache, under virtual addresses. A fetch gets its texels at the look-up or as
// their line arrives, so no line has to stay until the fetch is filtered.
class TextureL1 {
 public:
  // One fetch on its way through the cache.
  struct Client {
    isa::TextureFetch fetch;
    unsigned awaitedLines = 0;
    isa::Fault fault;
  };

  explicit TextureL1(const Config& config);

  // Looks up each line that the quad from `firstLane` needs. False if too many misses are under
  // way; the same call after the next fill goes on from there. A miss may be sent from `sendAt` on.
  bool lookUp(Client& client, unsigned firstLane, Cycle sendAt, Counters& counters);

  [[nodiscard]] Cycle nextMissAt() const { return unsent_.empty() ? kNever : unsent_.front()->at; }
  MemoryRequest& takeMiss();
  void fill(MemoryRequest& response);

  void invalidate() { cache_.invalidate(); }

 private:
  // A quad's texels in one line.
  struct Need {
    Client* client;
    unsigned firstLane;
    std::uint64_t line;    // its virtual address
    std::uint64_t texels;  // for each tap, a bit for each of the quad's lanes
  };
  struct Miss : MemoryRequest {
    std::uint64_t line = 0;  // its virtual address
    Cycle at = 0;
    std::vector<Need> waiters;
  };

  [[nodiscard]] std::uint64_t lineOf(std::uint64_t address) const {
    return address & ~std::uint64_t{shape_.lineBytes - 1};
  }
  void listNeeds(Client& client, unsigned firstLane);
  bool ask(const Need& need, Cycle sendAt, Counters& counters);
  static void deliver(const Need& need, const std::uint8_t* bytes);
  static void fail(const Need& need, isa::FaultKind kind);

  CacheConfig shape_;
  SectorCache cache_;
  Pool<Miss> pool_;
  std::vector<Miss*> misses_;
  boost::circular_buffer<Miss*> unsent_;
  std::vector<Need> needs_;  // of the quad that is being looked up
  std::size_t asked_ = 0;
};

}  // namespace warploom
