#pragma once

#include "tlm/config/config.hpp"

namespace warploom {

// The order in which distributors go round the SMs: every TPC before any has a second turn. SMs are
// numbered TPC by TPC, and there are as many turns.
class SmRotation {
 public:
  explicit SmRotation(const Config::Spa& spa) : tpcs_(spa.tpcs), smsPerTpc_(spa.smsPerTpc) {}

  [[nodiscard]] unsigned smOf(unsigned turn) const {
    return turn % tpcs_ * smsPerTpc_ + turn / tpcs_;
  }
  [[nodiscard]] unsigned turnOf(unsigned sm) const {
    return sm % smsPerTpc_ * tpcs_ + sm / smsPerTpc_;
  }

 private:
  unsigned tpcs_;
  unsigned smsPerTpc_;
};

}  // namespace warploom
