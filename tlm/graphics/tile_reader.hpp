#pragma once

#include "tlm/graphics/bins.hpp"
#include "tlm/graphics/fetcher.hpp"
#include "tlm/graphics/stream.hpp"

namespace warploom::graphics {

// Reads the tiles' lists back, and then their vertices, several tiles ahead of the rasteriser.
class TileReader : public Unit {
 public:
  StreamIn<Binned> input;
  Fetcher fetcher;
  StreamOut<Primitives> output;

  TileReader(const sc_core::sc_module_name& name, Frame& frame);

 private:
  // Some entries of one list; none for the tile's end.
  struct Run {
    Placed place;
    boost::container::static_vector<BinEntry, 16> entries;
    unsigned missing = 0;
  };
  struct Arriving {
    Primitives item;
    unsigned missing = 0;
  };

  void work() override;
  void readLists(const BinDirectory& directory);
  void readVertices(const Run& run);
  void readBatch(const Placed& place, std::span<const BinEntry> entries);

  unsigned tile_ = 0;        // whose list is being asked for
  std::uint32_t asked_ = 0;  // entries of it
  std::uint32_t segment_ = 0;
  std::uint32_t link_ = 0;
  unsigned linkMissing_ = 0;
  std::deque<Run> runs_;
  std::deque<Arriving> arriving_;
};

}  // namespace warploom::graphics
