#include "tlm/graphics/tile_reader.hpp"

namespace warploom::graphics {
namespace {

// Enough to cover memory's latency at a primitive a cycle.
constexpr std::size_t kRunsAhead = 64;
// A list or a vertex is seldom longer, and its neighbours may be another tile's.
constexpr unsigned kReadBytes = 64;

}  // namespace

TileReader::TileReader(const sc_core::sc_module_name& name, Frame& frame)
    : Unit(name, frame),
      input("input", *this),
      fetcher(*this, config().tiler.cacheBytes, kReadBytes, Traffic::Bins),
      output("output", *this) {}

void TileReader::work() {
  const Binned* binned = input.front();
  if (binned == nullptr) return;
  readLists(*binned->directory);
  for (; !runs_.empty() && runs_.front().missing == 0 && arriving_.size() < kRunsAhead;
       runs_.pop_front()) {
    readVertices(runs_.front());
    noteMove();
  }
  fetcher.work();

  if (!arriving_.empty()) {
    if (arriving_.front().missing != 0 || !output.isFree()) return;
    output.put(std::move(arriving_.front().item));
    arriving_.pop_front();
  } else if (runs_.empty() && asked_ == 0 && fetcher.isIdle() && output.isFree() &&
             (tile_ == binned->directory->lists.size() || isStopping())) {
    output.put({{Mark::EndOfFrame}});
    input.take();
    fetcher.invalidate();
    tile_ = 0;
  }
}

// A tile that has been started gets its end, even when the frame stops.
void TileReader::readLists(const BinDirectory& directory) {
  while (runs_.size() < kRunsAhead && tile_ < directory.lists.size() &&
         (asked_ != 0 || !isStopping())) {
    const BinDirectory::List& list = directory.lists[tile_];
    const unsigned position = asked_ % kSegmentEntries;
    const std::uint32_t left = isStopping() ? 0 : list.entries - asked_;
    if (position == 0 && left != 0) {
      if (linkMissing_ != 0) return;
      segment_ = asked_ == 0 ? list.first : link_;
      if (left > kSegmentEntries)
        fetcher.ask(addressOf(packet(), segment_), &link_, 4, linkMissing_);
    }
    Run& run = runs_.emplace_back();
    run.place = {left == 0 ? Mark::EndOfTile : Mark::None, directory.tile(static_cast<int>(tile_)),
                 tile_};
    run.entries.resize(
        std::min<std::size_t>({left, kSegmentEntries - position, run.entries.capacity()}));
    fetcher.ask(addressOf(packet(), segment_ + (1 + position) * kEntryWords), run.entries.data(),
                run.entries.size() * sizeof(BinEntry), run.missing);
    asked_ += run.entries.size();
    if (left != 0) continue;
    asked_ = 0;
    ++tile_;
  }
}

void TileReader::readVertices(const Run& run) {
  if (run.place.mark != Mark::None) arriving_.push_back({{run.place}});
  for (std::span<const BinEntry> left(run.entries.data(), run.entries.size());
       !left.empty() && !isStopping();) {
    const auto end = std::ranges::find_if(
        left, [&](const BinEntry& entry) { return entry.draw != left.front().draw; });
    readBatch(run.place, {left.begin(), end});
    left = {end, left.end()};
  }
}

void TileReader::readBatch(const Placed& place, std::span<const BinEntry> entries) {
  if (entries.front().draw >= frame().draws.size())
    return frame().refuse(WL_FAULT_BAD_DRAW, packet().scratch, "the tiles' lists were overwritten");
  const Draw& draw = frame().draws[entries.front().draw];
  auto& [item, missing] = arriving_.emplace_back();
  item = {place, PrimitiveBatch::takeFrom(frame().batches)};
  PrimitiveBatch& batch = *item.batch;
  batch.reset(draw, draw.rasterWords);
  batch.words.resize(entries.size() * draw.rasterCorners * draw.rasterWords);
  for (std::uint32_t vertex = 0; const BinEntry& entry : entries) {
    batch.primitives.push_back({vertex, vertex + 1, vertex + 2});
    for (unsigned corner = 0; corner < draw.rasterCorners; ++corner) {
      fetcher.ask(addressOf(packet(), entry.vertices[corner]),
                  &batch.words[vertex++ * draw.rasterWords], std::size_t{4} * draw.rasterWords,
                  missing);
    }
  }
}

}  // namespace warploom::graphics
