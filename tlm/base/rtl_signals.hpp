#pragma once

#include <span>
#include <string>

#include "tlm/base/cycle.hpp"
#include "tlm/base/probe.hpp"

namespace warploom {

struct RtlSignal {
  // Below the RTL's top module, as in "op_i" or "g_lane[0].u_lane.sum_q". Each element of an
  // unpacked array is a signal of its own, as in "tag_q[2]".
  std::string path;
  unsigned width = 0;  // in bits
  // Verilator's layout: an integer of 8, 16, 32 or 64 bits, the smallest that holds the width, or
  // else 32-bit words, the lowest first. It stays in place for as long as the RTL exists.
  const void* value = nullptr;
};

// What a module that runs RTL inherits, so that observers can look inside.
class RtlSignals {
 public:
  // Fires after each rising edge, with the edge's number, when the signals have settled. The inputs
  // are those that the edge sampled. RTL that holds nothing is not clocked.
  Probe<Cycle> clocked;

  // The ports, and the registers whose names end in _q, sorted by path.
  [[nodiscard]] virtual std::span<const RtlSignal> signals() const = 0;

 protected:
  ~RtlSignals() = default;
};

}  // namespace warploom
