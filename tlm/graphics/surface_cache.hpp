#pragma once

#include <boost/intrusive/list.hpp>

#include "tlm/graphics/memory_client.hpp"

namespace warploom::graphics {

// A ROP's write-back cache of one surface, in lines of half a block. Clearing costs nothing: a bit
// for each line says whether memory has it yet. A line is read only for a user that needs what it
// holds, and the least recently used one that nobody has pinned makes room.
class SurfaceCache {
 public:
  struct Line : boost::intrusive::list_base_hook<
                    boost::intrusive::link_mode<boost::intrusive::normal_link>> {
    [[nodiscard]] bool isComplete() const { return valid == kWholeLine; }
    void noteWritten(std::uint32_t mask) {
      valid |= mask;
      dirty |= mask;
    }

    LineWords words{};
    std::uint32_t number = 0;
    std::uint32_t valid = 0;  // a bit for each word
    std::uint32_t dirty = 0;
    unsigned pins = 0;
    unsigned place = 0;
    bool isReading = false;
  };

  SurfaceCache(Unit& owner, MemoryClient& memory, Traffic traffic)
      : owner_(owner), memory_(memory), traffic_(traffic) {}

  void reset(std::uint64_t address, std::size_t lines, std::uint32_t clearValue);

  // Null if it must wait. With `needsContents`, the line is complete when its read has come.
  Line* pin(std::uint32_t number, bool needsContents);
  void unpin(Line& line);
  void fill(const MemoryClient::Request& read);

  // Sees to it that memory has the line; the client must have room.
  void store(std::uint32_t number);

 private:
  static constexpr std::uint16_t kAbsent = 0xffff;

  Line* makeRoom();
  void writeBack(Line& line);

  Unit& owner_;
  MemoryClient& memory_;
  Traffic traffic_;
  std::uint64_t address_ = 0;
  LineWords cleared_{};
  std::deque<Line> lines_;
  boost::intrusive::list<Line> unpinned_;  // the least recently used first
  std::vector<std::uint16_t> places_;      // for each line of the surface
  std::vector<bool> isInMemory_;
};

}  // namespace warploom::graphics
