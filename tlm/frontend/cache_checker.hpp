#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>

#include "tlm/base/memory_protocol.hpp"

namespace warploom {

// What one kind of cache may hold: the lines that launches have named since it was last emptied,
// as they were then. Comparing contents finds a change whoever made it.
class CacheChecker {
 public:
  // Performs a read in no time, and returns whether it could.
  using Peek = std::function<bool(MemoryRequest&)>;

  // Notes a range that starts at a line. Returns the first address whose contents have changed.
  std::optional<std::uint64_t> use(std::uint64_t address, std::uint64_t bytes, const Peek& peek);
  void clear() { lines_.clear(); }

 private:
  struct Line {
    unsigned bytes = 0;
    MemoryRequest::Bytes data{};
  };

  std::unordered_map<std::uint64_t, Line> lines_;  // by virtual address
};

}  // namespace warploom
