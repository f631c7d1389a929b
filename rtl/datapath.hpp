// The ports of the module warploom_sp_array, for C++ that knows nothing of Verilator.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tlm/base/rtl_signals.hpp"

namespace warploom::rtl {

inline constexpr unsigned kMaxLanes = 64;

// The module's parameters.
struct DatapathShape {
  unsigned lanes = 0;
  unsigned depth = 0;

  bool operator==(const DatapathShape&) const = default;
};

// Lane n is element n of an array and bit n of a mask. Lanes that the RTL lacks are ignored.
struct DatapathInputs {
  bool reset = false;  // drives rst_ni low
  bool inValid = false;
  bool outReady = true;
  std::uint32_t op = 0;
  std::uint16_t tag = 0;
  std::uint64_t mask = 0;
  std::array<std::uint32_t, kMaxLanes> a{}, b{}, c{};
  std::array<std::uint8_t, kMaxLanes> p{};  // bits 0 to 2: the predicates at a, b and c
};

struct DatapathOutputs {
  bool inReady = false;
  bool outValid = false;
  std::uint16_t tag = 0;
  std::uint64_t mask = 0;
  std::array<std::uint32_t, kMaxLanes> result{};
  std::uint64_t p = 0;
};

class Datapath {
 public:
  virtual ~Datapath() = default;

  // One clock cycle: drives the inputs, lets them settle, samples the outputs, and then raises the
  // clock. So `outputs` is what that edge saw, and a beat passes on it where valid and ready are
  // both set. A new datapath needs a cycle of reset.
  virtual void cycle(const DatapathInputs& inputs, DatapathOutputs& outputs) = 0;

  [[nodiscard]] virtual std::vector<RtlSignal> signals() const = 0;
};

}  // namespace warploom::rtl
