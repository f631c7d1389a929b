#include "tlm/graphics/tile_rop.hpp"

namespace warploom::graphics {
namespace {

constexpr int kLineRows = WL_BLOCK_SIZE / 2;

}  // namespace

TileRop::TileRop(const sc_core::sc_module_name& name, Frame& frame)
    : Rop(name, frame), buffers_(config().tiler.buffers) {}

void TileRop::work() {
  while (packReleased() && takeInput()) {
  }
  writeQuads();
  storeTiles();
  exchange();
}

bool TileRop::packReleased() {
  for (; !released_.empty(); released_.pop_front()) {
    if (!pack(released_.front(), openedTiles_ - 1)) return false;
    noteMove();
  }
  if (bufferOf(openedTiles_ - 1).isClosed) closeWarp();
  return true;
}

bool TileRop::takeInput() {
  Fragments* fragments = input.front();
  if (fragments == nullptr) return false;
  if (fragments->mark == Mark::EndOfFrame) {
    if (storedTiles_ != openedTiles_ || !memory.isIdle() || !done.isFree()) return false;
    input.take();
    done.put({});
    openedTiles_ = storedTiles_ = 0;
    return false;
  }

  if (storedTiles_ == openedTiles_ || bufferOf(openedTiles_ - 1).isClosed) {
    if (openedTiles_ - storedTiles_ == buffers_.size()) return false;
    bufferOf(openedTiles_++).open(fragments->tile, config().tiler.tileSize, packet());
  }
  TileBuffer& buffer = bufferOf(openedTiles_ - 1);
  if (fragments->mark == Mark::None) return takeFragments(buffer, *fragments);
  input.take();
  buffer.release(released_);
  buffer.isClosed = true;
  return true;
}

bool TileRop::takeFragments(TileBuffer& buffer, Fragments& fragments) {
  const Draw& draw = *fragments.shape->draw;
  if (draw.testsEarly()) {
    // An early test must not overtake a late one.
    if (buffer.lateQuads != 0) closeWarp();
    if (buffer.lateQuads != 0 || !mayTest()) return false;
    testEarly(fragments, {buffer.depths(fragments.x, fragments.y),
                          buffer.depths(fragments.x, fragments.y + kLineRows)});
  }
  Fragments passed = input.take();
  const unsigned quads = passed.coverage.quadCount();
  if (quads == 0 || !draw.needsShading()) return true;
  if (draw.isOpaque() && config().tiler.hiddenSurfaceRemoval) {
    count(Counter::RemovedFragments, buffer.defer(std::move(passed)));
    return true;
  }
  // It may show what lies under it, which must therefore be shaded first.
  buffer.release(released_);
  released_.push_back(std::move(passed));
  buffer.quadsUnderWay += quads;
  if (draw.testsLate) buffer.lateQuads += quads;
  return true;
}

void TileRop::writeQuads() {
  const PixelJob* job = nullptr;
  while ((job = shaders.shaded()) != nullptr && mayWrite()) {
    const PixelJob::Quad& quad = job->quads[writtenQuads_];
    TileBuffer& buffer = bufferOf(quad.tileBuffer);
    writeQuad(*job, writtenQuads_, buffer.colours(quad.x, quad.y), buffer.depths(quad.x, quad.y));
    --buffer.quadsUnderWay;
    if (job->draw->testsLate) --buffer.lateQuads;
    if (++writtenQuads_ < job->quads.size()) continue;
    writtenQuads_ = 0;
    popWarp();
  }
}

// Samples are resolved on their way out, beside the work on other tiles.
void TileRop::storeTiles() {
  for (; storedTiles_ != openedTiles_; ++storedTiles_) {
    TileBuffer& buffer = bufferOf(storedTiles_);
    if (!buffer.isClosed || buffer.quadsUnderWay != 0) return;
    const Rectangle& tile = buffer.tile;
    const auto columns = static_cast<int>(wlBlocksIn(tile.right - tile.left));
    const auto lines = static_cast<int>(2 * wlBlocksIn(tile.top - tile.bottom)) * columns;
    for (; storedLines_ < lines && !isStopping(); ++storedLines_) {
      if (!memory.hasRoom()) return;
      const int x = tile.left + storedLines_ / 2 % columns * WL_BLOCK_SIZE;
      const int y = tile.bottom + (storedLines_ / 2 / columns * 2 + storedLines_ % 2) * kLineRows;
      const std::uint64_t address = packet().image + wlSurfaceOffset(packet().width, x, y);
      const SampleWords colours = buffer.colours(x, y);
      memory.writeLine(address, packet().samples == 1 ? colours[0] : resolveLine(colours).data(),
                       kWholeLine, Traffic::Colours);
    }
    storedLines_ = 0;
    noteMove();
  }
}

}  // namespace warploom::graphics
