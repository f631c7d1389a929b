#include "tlm/graphics/rasteriser.hpp"

namespace warploom::graphics {
namespace {

constexpr int kSquare = 2 * WL_BLOCK_SIZE;

}  // namespace

Rasteriser::Rasteriser(const sc_core::sc_module_name& name, Frame& frame)
    : Unit(name, frame),
      input("input", *this),
      outputs("outputs", config().memory.partitions,
              [this](const char* portName, std::size_t) {
                return new StreamOut<Fragments>(portName, *this);
              }),
      isTiled_(config().isTiled()) {}

void Rasteriser::begin() {
  if (config().raster.hierarchicalDepth) hierarchy_.reset(packet());
  coarsePace_ = Pace(config().raster.coarsePixels);
  finePace_ = Pace(config().raster.quads);
}

void Rasteriser::end() {
  count(Counter::RasterCycles, std::max(coarsePace_.busyCycles(), finePace_.busyCycles()));
}

void Rasteriser::work() {
  if (isStopping()) squares_ = blocks_ = {};
  do {
    if (!held_) continue;
    StreamOut<Fragments>& output = outputFor(*held_);
    if (!output.isFree()) return;
    output.put(std::move(*held_));
    held_.reset();
  } while (advance());
}

// One step: a block, or else a square, or else an item. False if it must wait.
bool Rasteriser::advance() {
  if (!isFree(finePace_)) return false;
  if (const std::optional<Rectangle> block = blocks_.next()) {
    rasterise(block->left & -WL_BLOCK_SIZE, block->bottom & -WL_BLOCK_SIZE);
    return true;
  }
  if (!isFree(coarsePace_)) return false;
  if (const std::optional<Rectangle> square = squares_.next()) {
    coarsePace_.take(std::uint64_t{kSquare} * kSquare, now());
    blocks_ = {*item_.shape, *square, WL_BLOCK_SIZE};
    noteMove();
    return true;
  }
  const ShapeItem* item = input.front();
  if (item == nullptr || (item->mark != Mark::None && !passMark(*item))) return false;
  item_ = input.take();
  if (item_.mark == Mark::None && !isStopping()) squares_ = {*item_.shape, item_.tile, kSquare};
  return true;
}

bool Rasteriser::passMark(const Placed& mark) {
  if (mark.mark == Mark::EndOfTile) {
    held_ = {mark};
    return true;
  }
  for (; told_ < outputs.size(); ++told_) {
    if (!outputs[told_].isFree()) return false;
    outputs[told_].put({mark});
  }
  told_ = 0;
  return true;
}

void Rasteriser::rasterise(int x, int y) {
  const Shape& shape = *item_.shape;
  const bool usesHierarchy = config().raster.hierarchicalDepth;
  if (usesHierarchy && hierarchy_.hides(shape, x, y)) return count(Counter::HiddenBlocks);

  const Coverage coverage = shape.cover(x, y, packet().samples);
  finePace_.take(std::max(coverage.quadCount(), 1U), now());
  if (coverage.pixels() == 0) return;
  count(Counter::RasterisedFragments, isa::countBits(coverage.pixels()));
  if (usesHierarchy) hierarchy_.learn(shape, x, y, coverage);
  held_ = {item_, item_.shape, x, y, coverage};
}

// Blocks go round the ROPs as their bytes go round the partitions.
StreamOut<Fragments>& Rasteriser::outputFor(const Fragments& fragments) {
  const std::uint64_t turn =
      isTiled_ ? fragments.tileNumber
               : wlSurfaceOffset(packet().width, fragments.x, fragments.y) / WL_BLOCK_BYTES;
  return outputs[turn % outputs.size()];
}

}  // namespace warploom::graphics
