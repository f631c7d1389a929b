#pragma once

#include <cstdint>
#include <iterator>
#include <limits>
#include <map>

namespace warploom::boot {

// Which instruction last submitted each word of one ring.
class Doorbells {
 public:
  // The instruction at `pc` moves RING_PUT.
  void ring(std::uint32_t from, std::uint32_t to, std::uint32_t pc) {
    if (from > to) {
      assign(from, std::numeric_limits<std::uint32_t>::max(), pc);
      from = 0;
    }
    assign(from, to, pc);
  }

  [[nodiscard]] std::uint32_t pcOf(std::uint32_t word) const {
    return std::prev(pcs_.upper_bound(word))->second;
  }

 private:
  void assign(std::uint32_t from, std::uint32_t to, std::uint32_t pc) {
    if (from == to) return;
    const std::uint32_t beyond = pcOf(to);
    pcs_.erase(pcs_.lower_bound(from), pcs_.lower_bound(to));
    pcs_[from] = pc;
    pcs_[to] = beyond;
  }

  std::map<std::uint32_t, std::uint32_t> pcs_{{0, 0}};  // by the first word of each stretch
};

}  // namespace warploom::boot
