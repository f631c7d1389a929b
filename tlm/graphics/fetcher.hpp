#pragma once

#include <span>
#include <unordered_map>

#include "tlm/graphics/memory_client.hpp"

namespace warploom::graphics {

// Reads ranges of memory for a unit, through a fully associative cache that replaces its oldest
// line. The unit bounds what it asks for.
class Fetcher {
 public:
  MemoryClient memory;

  Fetcher(Unit& owner, unsigned cacheBytes, unsigned lineBytes, Traffic traffic);

  void invalidate();
  // `missing` goes up now, and down again as the bytes arrive. It and `to` must stay until then.
  void ask(std::uint64_t address, void* to, std::size_t bytes, unsigned& missing);
  void work();
  [[nodiscard]] bool isIdle() const { return pieces_.empty() && memory.isIdle(); }

 private:
  // Within one line.
  struct Piece {
    std::uint64_t address;
    std::uint8_t* to;
    unsigned bytes;
    unsigned* missing;
  };
  struct Line {
    std::uint64_t address = 0;
    bool isReading = false;
    MemoryRequest::Bytes data{};
    std::vector<Piece> waiting;
  };

  Line* lineFor(std::uint64_t address);
  void deliver(const Line& line, const Piece& piece);

  Unit& owner_;
  unsigned capacity_;  // lines
  unsigned lineBytes_;
  Traffic traffic_;
  std::deque<Piece> pieces_;
  std::deque<Line> lines_;
  std::unordered_map<std::uint64_t, unsigned> places_;
  unsigned oldest_ = 0;
};

}  // namespace warploom::graphics
