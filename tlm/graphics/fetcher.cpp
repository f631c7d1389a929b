#include "tlm/graphics/fetcher.hpp"

#include <cstring>

namespace warploom::graphics {

Fetcher::Fetcher(Unit& owner, unsigned cacheBytes, unsigned lineBytes, Traffic traffic)
    : memory(owner),
      owner_(owner),
      capacity_(cacheBytes / lineBytes),
      lineBytes_(lineBytes),
      traffic_(traffic) {
  memory.onRead = [this](const MemoryClient::Request& read) {
    Line& line = lines_[read.tag];
    line.data = read.data;
    line.isReading = false;
    for (const Piece& piece : line.waiting) deliver(line, piece);
    line.waiting.clear();
  };
}

void Fetcher::invalidate() {
  lines_.clear();
  places_.clear();
  oldest_ = 0;
}

void Fetcher::ask(std::uint64_t address, void* to, std::size_t bytes, unsigned& missing) {
  for (std::size_t done = 0; done < bytes; done += pieces_.back().bytes) {
    const std::size_t reach = std::min(bytes - done, lineBytes_ - (address + done) % lineBytes_);
    pieces_.push_back({address + done, static_cast<std::uint8_t*>(to) + done,
                       static_cast<unsigned>(reach), &missing});
    ++missing;
  }
  owner_.noteMove();
}

void Fetcher::work() {
  for (; !pieces_.empty(); pieces_.pop_front()) {
    const Piece& piece = pieces_.front();
    Line* line = lineFor(piece.address & ~std::uint64_t{lineBytes_ - 1});
    if (line == nullptr) break;
    if (line->isReading) {
      line->waiting.push_back(piece);
    } else {
      deliver(*line, piece);
    }
  }
  memory.exchange();
}

// Null if it is a miss that must wait.
Fetcher::Line* Fetcher::lineFor(std::uint64_t address) {
  if (const auto found = places_.find(address); found != places_.end())
    return &lines_[found->second];
  if (!memory.hasRoom()) return nullptr;
  if (lines_.size() < capacity_) {
    lines_.emplace_back();
  } else if (lines_[oldest_].isReading) {
    return nullptr;
  } else {
    places_.erase(lines_[oldest_].address);
  }
  Line& line = lines_[oldest_];
  line.address = address;
  line.isReading = true;
  places_[address] = oldest_;
  memory.read(address, lineBytes_, traffic_, oldest_);
  oldest_ = (oldest_ + 1) % capacity_;
  return &line;
}

void Fetcher::deliver(const Line& line, const Piece& piece) {
  std::memcpy(piece.to, &line.data[piece.address - line.address], piece.bytes);
  --*piece.missing;
  owner_.noteMove();
}

}  // namespace warploom::graphics
