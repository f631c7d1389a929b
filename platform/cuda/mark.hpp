#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "firmware/include/warploom/driver.h"

namespace warploom::cuda {

// What the runtime uses each channel for.
enum class Queue : std::uint8_t {
  Compute,  // kernels, and all else while nothing can overlap
  Copy,
  Events,  // timestamps that would wait for another stream's work in those two, or hold it up
  Host,    // a fence for each host function that has returned
  FurtherCompute,  // and all after it: for kernels that may run beside those of Compute
};

constexpr std::size_t indexOf(Queue queue) {
  return static_cast<std::size_t>(queue);
}

// Those that every chip has channels for.
inline constexpr std::size_t kUsualQueues = indexOf(Queue::FurtherCompute);

// A point in the GPU's work: a fence in each queue. The default has always been reached.
class Mark {
 public:
  WlFence& operator[](Queue queue) {
    const std::size_t index = indexOf(queue);
    if (index < kUsualQueues) return usual_[index];
    if (index >= size()) further_.resize(index + 1 - kUsualQueues);
    return further_[index - kUsualQueues];
  }
  WlFence operator[](Queue queue) const {
    const std::size_t index = indexOf(queue);
    if (index < kUsualQueues) return usual_[index];
    return index < size() ? further_[index - kUsualQueues] : 0;
  }

  // The earliest mark that follows both.
  friend Mark operator|(Mark a, const Mark& b) { return a |= b; }
  Mark& operator|=(const Mark& other) {
    for (std::size_t i = 0; i < other.size(); ++i) {
      WlFence& own = (*this)[static_cast<Queue>(i)];
      own = std::max(own, other[static_cast<Queue>(i)]);
    }
    return *this;
  }
  [[nodiscard]] bool covers(const Mark& other) const {
    for (std::size_t i = 0; i < other.size(); ++i) {
      if ((*this)[static_cast<Queue>(i)] < other[static_cast<Queue>(i)]) return false;
    }
    return true;
  }
  bool operator==(const Mark& other) const { return covers(other) && other.covers(*this); }

 private:
  [[nodiscard]] std::size_t size() const { return kUsualQueues + further_.size(); }

  std::array<WlFence, kUsualQueues> usual_{};
  std::vector<WlFence> further_;
};

}  // namespace warploom::cuda
