#pragma once

#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/cycle.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/memory/answer_queue.hpp"
#include "tlm/memory/sector_cache.hpp"

namespace warploom {

// A partition's L2 texture cache. Only texture units read through it, and no write updates it.
// Addresses are local to the partition.
class TextureL2 {
 public:
  enum class Outcome : std::uint8_t {
    Hit,      // takeAnswer() will return the request
    Miss,     // read it from DRAM, then call fill()
    Refused,  // too many misses are under way; try again after a fill
  };

  Probe<MemoryRequest, Outcome> lookedUp;

  explicit TextureL2(const Config& config);

  [[nodiscard]] bool serves(const MemoryRequest& request) const {
    return request.isForTexture && shape_.bytes != 0;
  }
  Outcome lookUp(MemoryRequest& request, std::uint64_t address, Cycle now);
  void fill(const MemoryRequest& miss, std::uint64_t address, Cycle now);

  [[nodiscard]] bool isRefusing() const { return isRefusing_; }
  [[nodiscard]] Cycle nextAnswerAt() const { return answers_.nextAt(); }
  MemoryRequest& takeAnswer() { return answers_.take(); }

  void invalidate() { cache_.invalidate(); }
  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  struct Follower {
    MemoryRequest* request;
    std::uint64_t address;
  };

  Outcome place(MemoryRequest& request, std::uint64_t address, Cycle now);

  CacheConfig shape_;
  SectorCache cache_;
  std::vector<std::uint64_t> misses_;
  std::vector<Follower> followers_;  // they want a sector that is on its way
  AnswerQueue answers_;
  bool isRefusing_ = false;
  Counters counters_;
};

}  // namespace warploom
