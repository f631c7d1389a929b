#pragma once

#include "tlm/graphics/fetcher.hpp"

namespace warploom::graphics {

// The front of the input assembler: reads the frame's draws and their indices, well ahead of use.
class IndexReader {
 public:
  // Some of one draw's indices.
  struct Chunk {
    static constexpr unsigned kIndices = 192;

    [[nodiscard]] std::uint32_t operator[](unsigned position) const;
    [[nodiscard]] bool endsDraw() const { return first + count == draw->count; }

    const Draw* draw = nullptr;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    unsigned missing = 0;
    std::array<std::uint8_t, 4 * kIndices> bytes{};
  };

  IndexReader(Unit& owner, Fetcher& fetcher) : owner_(owner), fetcher_(fetcher) {}

  void begin();
  void work();

  // The oldest, if it has arrived.
  [[nodiscard]] const Chunk* front() const {
    return !chunks_.empty() && chunks_.front().missing == 0 ? &chunks_.front() : nullptr;
  }
  void pop() { chunks_.pop_front(); }
  [[nodiscard]] bool isExhausted() const;

 private:
  struct DrawRead {
    WlDraw fields{};
    unsigned missing = 0;
  };

  [[nodiscard]] std::uint64_t addressOfDraw(std::size_t number) const;
  bool startDraw();
  void askForChunk();

  Unit& owner_;
  Fetcher& fetcher_;
  std::deque<DrawRead> reads_;
  std::uint32_t askedDraws_ = 0;
  const Draw* draw_ = nullptr;  // whose indices have not all been asked for
  std::uint32_t askedIndices_ = 0;
  std::deque<Chunk> chunks_;
};

}  // namespace warploom::graphics
