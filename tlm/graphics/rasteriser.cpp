#include "tlm/graphics/rasteriser.hpp"

namespace warploom::graphics {
namespace {

constexpr int kSquare = 2 * WL_BLOCK_SIZE;
constexpr std::size_t kWaitingShapes = 256;  // for each ROP's tiles

}  // namespace

Rasteriser::Rasteriser(const sc_core::sc_module_name& name, Frame& frame)
    : Unit(name, frame),
      input("input", *this),
      outputs("outputs", config().memory.partitions,
              [this](const char* portName, std::size_t) {
                return new StreamOut<Fragments>(portName, *this);
              }),
      isTiled_(config().isTiled()),
      contexts_(isTiled_ ? outputs.size() : 1) {}

void Rasteriser::begin() {
  if (config().raster.hierarchicalDepth) hierarchy_.reset(packet());
  turn_ = 0;
  coarsePace_ = Pace(config().raster.coarsePixels);
  finePace_ = Pace(config().raster.quads);
}

void Rasteriser::end() {
  count(Counter::RasterCycles, std::max(coarsePace_.busyCycles(), finePace_.busyCycles()));
}

void Rasteriser::work() {
  takeInput();
  for (std::size_t passed = 0; passed < contexts_.size();) {
    const std::size_t next = (turn_ + passed++) % contexts_.size();
    if (!advance(contexts_[next])) continue;
    turn_ = next + 1;
    passed = 0;
    noteMove();
  }
}

void Rasteriser::takeInput() {
  const ShapeItem* item = input.front();
  if (item == nullptr) return;
  if (item->mark == Mark::EndOfFrame) return passEnd();
  std::deque<ShapeItem>& waiting = contexts_[item->tileNumber % contexts_.size()].waiting;
  if (waiting.size() < (isTiled_ ? kWaitingShapes : 2)) waiting.push_back(input.take());
}

void Rasteriser::passEnd() {
  for (const Context& context : contexts_) {
    if (!context.waiting.empty() || context.held) return;
  }
  for (; told_ < outputs.size(); ++told_) {
    if (!outputs[told_].isFree()) return;
    outputs[told_].put({{Mark::EndOfFrame}});
  }
  told_ = 0;
  input.take();
}

// One step. False if it must wait.
bool Rasteriser::advance(Context& context) {
  if (context.held) {
    StreamOut<Fragments>& output = outputFor(*context.held);
    if (!output.isFree()) return false;
    output.put(std::move(*context.held));
    context.held.reset();
  }
  if (context.waiting.empty()) return false;
  const ShapeItem& item = context.waiting.front();
  if (item.mark != Mark::None) {
    context.held = {item};
  } else if (!isStopping()) {
    if (!std::exchange(context.isWalking, true)) {
      context.squares = {*item.shape, item.tile, kSquare};
      context.blocks = {};
    }
    if (!context.blocks.isOver() || !context.squares.isOver()) return walk(context);
  }
  context.isWalking = false;
  context.waiting.pop_front();
  return true;
}

bool Rasteriser::walk(Context& context) {
  const bool isCoarse = context.blocks.isOver();
  if (!isFree(isCoarse ? coarsePace_ : finePace_)) return false;
  const std::optional<Rectangle> area = (isCoarse ? context.squares : context.blocks).next();
  if (!area) return true;
  if (isCoarse) {
    coarsePace_.take(std::uint64_t{kSquare} * kSquare, now());
    context.blocks = {*context.waiting.front().shape, *area, WL_BLOCK_SIZE};
  } else {
    rasterise(context, area->left & -WL_BLOCK_SIZE, area->bottom & -WL_BLOCK_SIZE);
  }
  return true;
}

void Rasteriser::rasterise(Context& context, int x, int y) {
  const ShapeItem& item = context.waiting.front();
  const Shape& shape = *item.shape;
  const bool usesHierarchy = config().raster.hierarchicalDepth;
  if (usesHierarchy && hierarchy_.hides(shape, x, y)) return count(Counter::HiddenBlocks);

  const Coverage coverage = shape.cover(x, y, packet().samples);
  finePace_.take(std::max(coverage.quadCount(), 1U), now());
  if (coverage.pixels() == 0) return;
  count(Counter::RasterisedFragments, isa::countBits(coverage.pixels()));
  if (usesHierarchy) hierarchy_.learn(shape, x, y, coverage);
  context.held = {item, item.shape, x, y, coverage};
}

// Blocks go round the ROPs as their bytes go round the partitions.
StreamOut<Fragments>& Rasteriser::outputFor(const Fragments& fragments) {
  const std::uint64_t turn =
      isTiled_ ? fragments.tileNumber
               : wlSurfaceOffset(packet().width, fragments.x, fragments.y) / WL_BLOCK_BYTES;
  return outputs[turn % outputs.size()];
}

}  // namespace warploom::graphics
