#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/ring.hpp"
#include "tlm/config/config.hpp"

namespace warploom {

struct LineFill {
  std::uint64_t line = 0;
  unsigned arrivedBytes = 0;
  isa::FaultKind fault = isa::FaultKind::None;
  std::vector<std::uint8_t> data;
};

// The whole lines that a read-only cache has on their way, and the reads that bring them. A Fill is
// a LineFill with the cache's own notes, which stay as they were when it is used again.
template <class Fill = LineFill>
class LineFills {
 public:
  explicit LineFills(const CacheConfig& shape) : lineBytes_(shape.lineBytes), most_(shape.misses) {}

  [[nodiscard]] bool hasRoom() const { return fills_.size() < most_; }
  // Null if the line is not on its way.
  [[nodiscard]] Fill* find(std::uint64_t line) const {
    const auto found = std::ranges::find(fills_, line, &Fill::line);
    return found == fills_.end() ? nullptr : *found;
  }

  Fill& start(std::uint64_t line) {
    Fill& fill = fillPool_.take();
    fill.line = line;
    fill.arrivedBytes = 0;
    fill.fault = isa::FaultKind::None;
    fill.data.resize(lineBytes_);
    fills_.push_back(&fill);
    const unsigned readBytes = std::min(lineBytes_, MemoryRequest::kMaxBytes);
    for (unsigned offset = 0; offset < lineBytes_; offset += readBytes) {
      Read& read = readPool_.take();
      read.reset(MemoryRequest::Kind::Read, line * lineBytes_ + offset, readBytes);
      read.fill = &fill;
      read.offset = offset;
      unsent_.push(&read);
    }
    return fill;
  }

  [[nodiscard]] bool hasRead() const { return !unsent_.empty(); }
  MemoryRequest& takeRead() {
    Read& read = *unsent_.front();
    unsent_.pop();
    return read;
  }

  // Takes a read back. If that was the last of its line, calls complete(fill) and ends the fill.
  template <class Complete>
  void receive(MemoryRequest& response, Complete complete) {
    auto& read = static_cast<Read&>(response);
    Fill& fill = *read.fill;
    std::copy_n(read.data.begin(), read.bytes, fill.data.begin() + read.offset);
    if (read.fault != isa::FaultKind::None) fill.fault = read.fault;
    fill.arrivedBytes += read.bytes;
    readPool_.give(read);
    if (fill.arrivedBytes < lineBytes_) return;
    complete(fill);
    std::erase(fills_, &fill);
    fillPool_.give(fill);
  }

 private:
  struct Read : MemoryRequest {
    Fill* fill = nullptr;
    unsigned offset = 0;
  };

  unsigned lineBytes_;
  unsigned most_;
  std::vector<Fill*> fills_;
  Ring<Read*> unsent_;
  Pool<Fill> fillPool_;
  Pool<Read> readPool_;
};

}  // namespace warploom
