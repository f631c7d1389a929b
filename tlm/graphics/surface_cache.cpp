#include "tlm/graphics/surface_cache.hpp"

#include <cstring>

namespace warploom::graphics {

void SurfaceCache::reset(std::uint64_t address, std::size_t lines, std::uint32_t clearValue) {
  address_ = address;
  cleared_.fill(clearValue);
  unpinned_.clear();
  lines_.clear();
  places_.assign(lines, kAbsent);
  isInMemory_.assign(lines, false);
}

SurfaceCache::Line* SurfaceCache::pin(std::uint32_t number, bool needsContents) {
  Line* line = places_[number] != kAbsent ? &lines_[places_[number]] : nullptr;
  const bool mayRead =
      needsContents && (line == nullptr || !(line->isComplete() || line->isReading));
  if (mayRead && !memory_.hasRoom()) return nullptr;
  if (line != nullptr) {
    if (line->pins == 0) unpinned_.erase(unpinned_.iterator_to(*line));
    owner_.count(Counter::RopCacheHits);
  } else {
    line = makeRoom();
    if (line == nullptr) return nullptr;
    line->number = number;
    line->words = cleared_;
    line->valid = isInMemory_[number] ? 0 : kWholeLine;
    places_[number] = line->place;
    owner_.count(Counter::RopCacheMisses);
  }
  ++line->pins;
  if (mayRead && !line->isComplete()) {
    line->isReading = true;
    ++line->pins;
    memory_.read(address_ + std::uint64_t{number} * kLineBytes, kLineBytes, traffic_, line->place);
  }
  owner_.noteMove();
  return line;
}

void SurfaceCache::unpin(Line& line) {
  if (--line.pins == 0) unpinned_.push_back(line);
}

void SurfaceCache::fill(const MemoryClient::Request& read) {
  Line& line = lines_[read.tag];
  for (const unsigned word : isa::BitsOf(~line.valid))
    std::memcpy(&line.words[word], &read.data[4 * word], 4);
  line.valid = kWholeLine;
  line.isReading = false;
  unpin(line);
}

void SurfaceCache::store(std::uint32_t number) {
  if (places_[number] != kAbsent) writeBack(lines_[places_[number]]);
  if (isInMemory_[number]) return;
  memory_.writeLine(address_ + std::uint64_t{number} * kLineBytes, cleared_.data(), kWholeLine,
                    traffic_);
}

SurfaceCache::Line* SurfaceCache::makeRoom() {
  if (lines_.size() < owner_.config().rop.cacheBytes / kLineBytes) {
    Line& line = lines_.emplace_back();
    line.place = lines_.size() - 1;
    return &line;
  }
  if (unpinned_.empty()) return nullptr;
  Line& line = unpinned_.front();
  if (line.dirty != 0 && !memory_.hasRoom()) return nullptr;
  unpinned_.pop_front();
  writeBack(line);
  places_[line.number] = kAbsent;
  return &line;
}

// A line's first write also does the clearing.
void SurfaceCache::writeBack(Line& line) {
  if (line.dirty == 0) return;
  memory_.writeLine(address_ + std::uint64_t{line.number} * kLineBytes, line.words.data(),
                    isInMemory_[line.number] ? line.dirty : kWholeLine, traffic_);
  isInMemory_[line.number] = true;
  line.dirty = 0;
}

}  // namespace warploom::graphics
