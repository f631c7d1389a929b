#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "tlm/base/memory_protocol.hpp"
#include "tlm/memory/byte_mask.hpp"

namespace warploom {

// The bytes that a request touches.
struct Footprint {
  Footprint() = default;
  Footprint(const MemoryRequest& request, std::uint64_t address);

  [[nodiscard]] bool conflictsWith(const Footprint& other) const {
    return block == other.block && (writes || other.writes) && (bytes & other.bytes) != 0;
  }

  ByteMask bytes = 0;
  std::uint64_t block = 0;  // counted in kBlockBytes
  bool writes = false;
  bool hasGaps = false;  // some of its bytes are not enabled
};

// Keeps accesses to the same bytes in their order of arrival, unless both only read. All others
// may pass each other, the partial writes of an uncoalesced store to one segment among them.
class AccessOrder {
 public:
  struct Entry {
    Footprint footprint;
    unsigned blockers = 0;
  };

  // Returns whether it may start at once.
  bool enter(Entry& entry) {
    Bucket& bucket = bucketOf(entry);
    entry.blockers = std::ranges::count_if(bucket, [&](const Entry* older) {
      return entry.footprint.conflictsWith(older->footprint);
    });
    bucket.push_back(&entry);
    return entry.blockers == 0;
  }

  // Calls start(entry) for each that had only this one left to wait for, oldest first.
  template <class Start>
  void leave(Entry& entry, Start start) {
    Bucket& bucket = bucketOf(entry);
    for (auto it = bucket.erase(std::ranges::find(bucket, &entry)); it != bucket.end(); ++it) {
      Entry& younger = **it;
      if (younger.footprint.conflictsWith(entry.footprint) && --younger.blockers == 0) {
        start(younger);
      }
    }
  }

 private:
  using Bucket = std::vector<Entry*>;  // oldest first

  // A prime, so that strided accesses spread out.
  static constexpr unsigned kBuckets = 127;

  Bucket& bucketOf(const Entry& entry) { return buckets_[entry.footprint.block % kBuckets]; }

  std::array<Bucket, kBuckets> buckets_;
};

}  // namespace warploom
