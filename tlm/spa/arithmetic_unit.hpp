#pragma once

#include <array>
#include <memory>

#include "tlm/base/clock_domain.hpp"
#include "tlm/config/config.hpp"
#include "tlm/spa/operation_protocol.hpp"

namespace warploom {

// How long a pipelined array of lanes takes over a warp.
class ArithmeticTiming {
 public:
  static ArithmeticTiming ofSp(const Config& config);
  static ArithmeticTiming ofIntegerLanes(const Config& config);
  static ArithmeticTiming ofSfu(const Config& config);
  static ArithmeticTiming ofDp(const Config& config);

  // Cycles for which the warp's lanes enter the array.
  [[nodiscard]] unsigned occupancy(isa::Opcode opcode) const { return of(opcode).occupancy; }
  // Operand fetch and write-back overlap the lanes' entry, unless that takes longer.
  [[nodiscard]] unsigned latency(isa::Opcode opcode) const {
    return of(opcode).depth + std::max(operandLatency_, occupancy(opcode));
  }

 private:
  struct Cost {
    unsigned occupancy;
    unsigned depth;
  };

  // Of one of `arrays` that have `lanes` between them.
  ArithmeticTiming(const Config& config, unsigned lanes, unsigned arrays, unsigned depth);
  void slow(std::initializer_list<isa::Opcode> opcodes, unsigned passes, unsigned latency = 0);

  [[nodiscard]] const Cost& of(isa::Opcode opcode) const {
    return costs_[static_cast<std::size_t>(opcode)];
  }
  Cost& of(isa::Opcode opcode) { return costs_[static_cast<std::size_t>(opcode)]; }

  unsigned operandLatency_;
  std::array<Cost, static_cast<std::size_t>(isa::Opcode::Count)> costs_{};
};

// Answers BEGIN_REQ with the C++ lanes' results.
tlm::tlm_sync_enum completeNatively(WarpOperation& operation, const ArithmeticTiming& timing,
                                    const ClockDomain& clock, sc_core::sc_time& delay);

// An array of an SM's SPs, integer lanes, SFUs or double lanes.
class ArithmeticUnit final : public sc_core::sc_module, public OperationTarget {
 public:
  ArithmeticUnit(const sc_core::sc_module_name& name, const ClockDomain& clock,
                 std::shared_ptr<const ArithmeticTiming> timing)
      : sc_module(name), clock_(clock), timing_(std::move(timing)) {}

 private:
  tlm::tlm_sync_enum nb_transport_fw(WarpOperation& operation, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;

  const ClockDomain& clock_;
  std::shared_ptr<const ArithmeticTiming> timing_;
};

}  // namespace warploom
