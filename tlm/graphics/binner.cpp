#include "tlm/graphics/binner.hpp"

#include <bit>

namespace warploom::graphics {
namespace {

constexpr std::uint32_t kUnstored = ~std::uint32_t{0};

}  // namespace

Binner::Binner(const sc_core::sc_module_name& name, Frame& frame)
    : Unit(name, frame),
      input("input", *this),
      memory(*this),
      output("output", *this),
      vertices_(memory, 1),
      lists_(memory, config().tiler.cacheBytes / kLineBytes) {}

void Binner::begin() {
  directory_.reset(packet(), config().tiler.tileSize);
  freeFrom_ = primitives_ = 0;
  freeUntil_ =
      std::min<std::uint64_t>(packet().scratchBytes / 4, kUnstored) / kLineWords * kLineWords;
  pace_ = Pace();
  startedAt_ = clock().now();
}

void Binner::work() {
  if (isStopping()) tiles_ = {};
  while (memory.hasRoom() && isFree(pace_) && advance()) noteMove();
  memory.exchange();
}

bool Binner::advance() {
  if (const std::optional<Rectangle> tile = tiles_.next()) {
    pace_.take(1, now());
    count(Counter::BinnerCycles);
    BinDirectory::List& list = directory_.listAt(tile->left, tile->bottom);
    // The pieces of a clipped triangle are one entry.
    if (std::exchange(list.primitive, primitives_) != primitives_) enter(list);
    return true;
  }
  const ShapeItem* item = input.front();
  if (item == nullptr) return false;
  if (item->mark == Mark::EndOfFrame) {
    if (!vertices_.flush() || !lists_.flush() || !memory.isIdle() || !output.isFree()) return false;
    output.put({&directory_});
    count(Counter::BinningPhaseCycles, now() - startedAt_);
  }
  item_ = input.take();
  if (item_.startsPrimitive) ++primitives_;
  if (item_.mark == Mark::None && !isStopping())
    tiles_ = {*item_.shape, directory_.screen, directory_.side};
  return true;
}

void Binner::enter(BinDirectory::List& list) {
  BinEntry entry{.draw = item_.batch->draw->number};
  const unsigned position = list.entries % kSegmentEntries;
  if (!storeVertices(entry.vertices) || (position == 0 && !addSegment(list))) return;
  lists_.write(addressOf(packet(), list.last + (1 + position) * kEntryWords),
               std::bit_cast<std::array<std::uint32_t, kEntryWords>>(entry));
  ++list.entries;
  count(Counter::BinEntries);
}

bool Binner::storeVertices(Corners& places) {
  PrimitiveBatch& batch = *item_.batch;
  batch.binPlaces.resize(batch.words.size() / batch.vertexWords, kUnstored);
  for (unsigned corner = 0; corner < batch.draw->rasterCorners; ++corner) {
    const std::uint32_t vertex = item_.corners[corner];
    if (batch.binPlaces[vertex] == kUnstored) {
      if (!hasSpaceFor(batch.vertexWords)) return false;
      vertices_.write(addressOf(packet(), freeFrom_), {batch.vertex(vertex), batch.vertexWords});
      batch.binPlaces[vertex] = std::exchange(freeFrom_, freeFrom_ + batch.vertexWords);
    }
    places[corner] = batch.binPlaces[vertex];
  }
  return true;
}

bool Binner::addSegment(BinDirectory::List& list) {
  if (!hasSpaceFor(kSegmentWords)) return false;
  freeUntil_ -= kSegmentWords;
  if (list.entries == 0) {
    list.first = freeUntil_;
  } else {
    lists_.write(addressOf(packet(), list.last), {&freeUntil_, 1});
  }
  list.last = freeUntil_;
  return true;
}

bool Binner::hasSpaceFor(unsigned words) {
  if (freeUntil_ - freeFrom_ >= words) return true;
  frame().refuse(WL_FAULT_BINS_FULL, packet().scratch);
  return false;
}

}  // namespace warploom::graphics
