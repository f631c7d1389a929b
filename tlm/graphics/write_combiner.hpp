#pragma once

#include "tlm/graphics/memory_client.hpp"

namespace warploom::graphics {

// Gathers small writes into lines. A line leaves when its last word is written, or when another
// wants its slot.
class WriteCombiner {
 public:
  WriteCombiner(MemoryClient& memory, std::size_t lines) : memory_(memory), lines_(lines) {}

  void write(std::uint64_t address, std::span<const std::uint32_t> words) {
    slots_.resize(lines_);
    for (const std::uint32_t word : words) {
      const std::uint64_t line = address / kLineBytes;
      const unsigned position = address % kLineBytes / 4;
      Slot& slot = slots_[line % lines_];
      if (slot.line != line) send(slot);
      slot.line = line;
      slot.words[position] = word;
      slot.written |= 1U << position;
      if (position == kLineWords - 1) send(slot);
      address += 4;
    }
  }

  // As far as the client has room; true if that was all.
  bool flush() {
    for (; !slots_.empty(); slots_.pop_back()) {
      if (!memory_.hasRoom()) return false;
      send(slots_.back());
    }
    return true;
  }

 private:
  struct Slot {
    std::uint64_t line = 0;
    std::uint32_t written = 0;
    LineWords words{};
  };

  void send(Slot& slot) {
    if (slot.written == 0) return;
    memory_.writeLine(slot.line * kLineBytes, slot.words.data(), slot.written, Traffic::Bins);
    slot.written = 0;
  }

  MemoryClient& memory_;
  std::size_t lines_;
  std::vector<Slot> slots_;
};

}  // namespace warploom::graphics
