#include "tlm/spa/arithmetic_unit.hpp"

namespace warploom {

ArithmeticTiming::ArithmeticTiming(const Config& config, unsigned lanes, unsigned depth)
    : depth_(depth), operandLatency_(config.sm.operandLatency) {
  occupancy_.fill(divideRoundingUp(config.sm.warpSize, lanes));
}

ArithmeticTiming ArithmeticTiming::ofSp(const Config& config) {
  ArithmeticTiming timing(config, config.sm.spLanes, config.sm.spDepth);
  if (!config.features.fusedMultiplyAdd) {
    timing.occupancy_[static_cast<std::size_t>(isa::Opcode::Ffma)] *= config.sm.exactFmaPasses;
  }
  return timing;
}

ArithmeticTiming ArithmeticTiming::ofSfu(const Config& config) {
  ArithmeticTiming timing(config, config.sm.sfus, config.sm.sfuDepth);
  timing.occupancy_[static_cast<std::size_t>(isa::Opcode::Fmul)] = std::max<unsigned>(
      config.sm.sfuMulInterval,
      divideRoundingUp(config.sm.warpSize, config.sm.sfus * config.sm.sfuMulLanes));
  timing.occupancy_[static_cast<std::size_t>(isa::Opcode::Ipa)] =
      divideRoundingUp(config.sm.warpSize, config.sm.sfus * config.sm.sfuSamples);
  return timing;
}

ArithmeticTiming ArithmeticTiming::ofDp(const Config& config) {
  return {config, config.sm.dpLanes, config.sm.dpDepth};
}

tlm::tlm_sync_enum completeNatively(WarpOperation& operation, const ArithmeticTiming& timing,
                                    const ClockDomain& clock, sc_core::sc_time& delay) {
  const isa::Instruction& instruction = operation.decoded->instruction;
  operation.decoded->function(instruction, operation.operands);
  operation.busyUntil = operation.issuedAt + timing.occupancy(instruction.opcode);
  delay = clock.until(operation.issuedAt + timing.latency(instruction.opcode));
  return tlm::TLM_COMPLETED;
}

tlm::tlm_sync_enum ArithmeticUnit::nb_transport_fw(WarpOperation& operation,
                                                   tlm::tlm_phase& /*phase*/,
                                                   sc_core::sc_time& delay) {
  return completeNatively(operation, timing_, clock_, delay);
}

}  // namespace warploom
