#include "tlm/graphics/tile_buffer.hpp"

namespace warploom::graphics {
namespace {

constexpr unsigned kBlockPixels = WL_BLOCK_SIZE * WL_BLOCK_SIZE;

}  // namespace

void TileBuffer::open(const Rectangle& area, unsigned side, const WlRenderPacket& frame) {
  tile = area;
  isClosed = false;
  side_ = side;
  samples_ = frame.samples;
  colours_.assign(std::size_t{side} * side * samples_, frame.clearColour);
  depths_.assign(colours_.size(), frame.clearDepth);
  visible_.resize(side * side / kBlockPixels);
}

unsigned TileBuffer::defer(Fragments fragments) {
  std::vector<unsigned>& visible = visible_[blockOf(fragments.x, fragments.y)];
  unsigned removed = 0;
  std::erase_if(visible, [&](unsigned position) {
    Fragments& older = deferred_[position];
    const std::uint64_t before = older.coverage.pixels();
    for (unsigned i = 0; i < samples_; ++i)
      older.coverage.samples[i] &= ~fragments.coverage.samples[i];
    removed += isa::countBits(before & ~older.coverage.pixels());
    if (older.coverage.pixels() == 0) older.shape = nullptr;
    return older.shape == nullptr;
  });
  visible.push_back(deferred_.size());
  deferred_.push_back(std::move(fragments));
  return removed;
}

void TileBuffer::release(std::deque<Fragments>& to) {
  if (deferred_.empty()) return;
  for (Fragments& fragments : deferred_) {
    if (fragments.shape == nullptr) continue;
    quadsUnderWay += fragments.coverage.quadCount();
    to.push_back(std::move(fragments));
  }
  deferred_.clear();
  for (std::vector<unsigned>& visible : visible_) visible.clear();
}

std::size_t TileBuffer::blockOf(int x, int y) const {
  return wlSurfaceOffset(side_, x - tile.left, y - tile.bottom) / WL_BLOCK_BYTES;
}

SampleWords TileBuffer::wordsOf(std::vector<std::uint32_t>& words, int x, int y) const {
  const std::size_t first = wlSurfaceOffset(side_, x - tile.left, y - tile.bottom) / 4;
  SampleWords found{};
  for (std::size_t i = 0; i < samples_; ++i) found[i] = &words[i * side_ * side_ + first];
  return found;
}

}  // namespace warploom::graphics
