#pragma once

#include <deque>

#include "tlm/graphics/sample_operations.hpp"
#include "tlm/graphics/stream.hpp"

namespace warploom::graphics {

// One tile on the chip: its samples, and the opaque fragments that are visible so far.
class TileBuffer {
 public:
  void open(const Rectangle& area, unsigned side, const WlRenderPacket& frame);

  // From that pixel of the screen on, in the order of a block.
  SampleWords colours(int x, int y) { return wordsOf(colours_, x, y); }
  SampleWords depths(int x, int y) { return wordsOf(depths_, x, y); }

  // Takes the samples from the fragments that had them. Returns how many of those are left with
  // none.
  unsigned defer(Fragments fragments);
  // Hands over what is visible, in the order in which it came.
  void release(std::deque<Fragments>& to);

  Rectangle tile;
  unsigned quadsUnderWay = 0;  // released or passed on, and not yet written
  unsigned lateQuads = 0;      // those of them that have yet to be tested
  bool isClosed = false;       // no more fragments will come

 private:
  [[nodiscard]] std::size_t blockOf(int x, int y) const;
  SampleWords wordsOf(std::vector<std::uint32_t>& words, int x, int y) const;

  unsigned side_ = 0;
  unsigned samples_ = 0;
  std::vector<std::uint32_t> colours_;
  std::vector<std::uint32_t> depths_;
  std::vector<Fragments> deferred_;
  std::vector<std::vector<unsigned>> visible_;  // for each block, positions in deferred_
};

}  // namespace warploom::graphics
