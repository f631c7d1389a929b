#pragma once

#include "tlm/graphics/rop.hpp"
#include "tlm/graphics/tile_buffer.hpp"

namespace warploom::graphics {

// A ROP that draws tiles on the chip. It tests one tile's fragments while earlier tiles are being
// shaded, and only their finished colours go to memory.
class TileRop : public Rop {
 public:
  TileRop(const sc_core::sc_module_name& name, Frame& frame);

 private:
  void work() override;
  bool packReleased();
  bool takeInput();
  bool takeFragments(TileBuffer& buffer, Fragments& fragments);
  void writeQuads();
  void storeTiles();

  // Tiles take the buffers in turn.
  TileBuffer& bufferOf(unsigned turn) { return buffers_[turn % buffers_.size()]; }

  std::vector<TileBuffer> buffers_;
  unsigned openedTiles_ = 0;
  unsigned storedTiles_ = 0;
  std::deque<Fragments> released_;  // of the newest tile, to be shaded
  std::size_t writtenQuads_ = 0;    // of the oldest warp
  int storedLines_ = 0;             // of the oldest tile
};

}  // namespace warploom::graphics
