#include "tlm/graphics/index_reader.hpp"

#include <cstring>

namespace warploom::graphics {
namespace {

// Enough to cover memory's latency at a primitive a cycle.
constexpr std::size_t kDrawsAhead = 16;
constexpr std::size_t kChunksAhead = 16;

}  // namespace

std::uint32_t IndexReader::Chunk::operator[](unsigned position) const {
  if (draw->indexBytes == 0) return first + position;
  std::uint32_t index = 0;
  std::memcpy(&index, &bytes[position * draw->indexBytes], draw->indexBytes);
  return index;
}

void IndexReader::begin() {
  reads_.clear();
  chunks_.clear();
  askedDraws_ = 0;
  draw_ = nullptr;
}

void IndexReader::work() {
  while (chunks_.size() < kChunksAhead && (draw_ != nullptr || startDraw())) askForChunk();
  while (reads_.size() < kDrawsAhead && askedDraws_ < owner_.frame().packet().drawCount) {
    DrawRead& read = reads_.emplace_back();
    fetcher_.ask(addressOfDraw(askedDraws_++), &read.fields, sizeof read.fields, read.missing);
  }
}

bool IndexReader::isExhausted() const {
  return chunks_.empty() && draw_ == nullptr &&
         owner_.frame().draws.size() == owner_.frame().packet().drawCount;
}

std::uint64_t IndexReader::addressOfDraw(std::size_t number) const {
  return owner_.frame().packet().draws + number * sizeof(WlDraw);
}

bool IndexReader::startDraw() {
  if (reads_.empty() || reads_.front().missing != 0) return false;
  Frame& frame = owner_.frame();
  const Draw& draw = frame.draws.emplace_back(reads_.front().fields, frame.draws.size(),
                                              frame.packet(), owner_.config());
  reads_.pop_front();
  if (const char* reason = draw.whyInvalid(owner_.config())) {
    frame.refuse(WL_FAULT_BAD_DRAW, addressOfDraw(draw.number), reason);
    return false;
  }
  owner_.count(Counter::Draws);
  draw_ = &draw;
  askedIndices_ = 0;
  return true;
}

void IndexReader::askForChunk() {
  Chunk& chunk = chunks_.emplace_back();
  chunk.draw = draw_;
  chunk.first = askedIndices_;
  chunk.count = std::min(draw_->count - askedIndices_, Chunk::kIndices);
  fetcher_.ask(draw_->indices + std::uint64_t{chunk.first} * draw_->indexBytes, chunk.bytes.data(),
               std::size_t{chunk.count} * draw_->indexBytes, chunk.missing);
  askedIndices_ += chunk.count;
  if (chunk.endsDraw()) draw_ = nullptr;
}

}  // namespace warploom::graphics
