#pragma once

#include "tlm/graphics/bins.hpp"
#include "tlm/graphics/square_walk.hpp"
#include "tlm/graphics/stream.hpp"
#include "tlm/graphics/write_combiner.hpp"

namespace warploom::graphics {

// Enters each primitive in the list of every tile that its edges touch, one entry a cycle.
class Binner : public Unit {
 public:
  StreamIn<ShapeItem> input;
  MemoryClient memory;
  StreamOut<Binned> output;

  Binner(const sc_core::sc_module_name& name, Frame& frame);

 private:
  void begin() override;
  void work() override;
  bool advance();
  void enter(BinDirectory::List& list);
  bool storeVertices(Corners& places);
  bool addSegment(BinDirectory::List& list);
  bool hasSpaceFor(unsigned words);

  BinDirectory directory_;
  WriteCombiner vertices_;
  WriteCombiner lists_;
  std::uint32_t freeFrom_ = 0;  // places
  std::uint32_t freeUntil_ = 0;
  ShapeItem item_;
  std::uint32_t primitives_ = 0;
  SquareWalk tiles_;
  Pace pace_;
  Cycle startedAt_ = 0;
};

}  // namespace warploom::graphics
