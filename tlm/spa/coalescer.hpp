#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "tlm/isa/warp/access.hpp"

namespace warploom {

// One aligned transaction, and the lanes that it serves.
struct Segment {
  std::uint64_t address = 0;
  unsigned bytes = 0;
  isa::LaneMask lanes = 0;
};

// Policy: which transactions serve a warp's access.
class Coalescer {
 public:
  virtual ~Coalescer() = default;

  // Replaces `segments`. Lanes of an atomic that share a word get a transaction each.
  void coalesce(const isa::Access& access, std::vector<Segment>& segments) const;

 protected:
  static constexpr unsigned kHalfWarp = 16;
  static constexpr unsigned kSmallest = 32;
  static constexpr unsigned kLargest = 128;

 private:
  // Appends the transactions for the active `lanes` of one half-warp.
  virtual void serve(const isa::Access& access, isa::LaneMask lanes,
                     std::vector<Segment>& segments) const = 0;
};

std::unique_ptr<Coalescer> makeCoalescer(std::string_view name);

}  // namespace warploom
