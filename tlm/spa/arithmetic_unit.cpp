#include "tlm/spa/arithmetic_unit.hpp"

namespace warploom {
namespace {

using enum isa::Opcode;

unsigned arraysOfSfusAndDoubles(const Config::Sm& sm) {
  return sm.subCores ? sm.schedulers : 1;
}

}  // namespace

ArithmeticTiming::ArithmeticTiming(const Config& config, unsigned lanes, unsigned arrays,
                                   unsigned depth)
    : operandLatency_(config.sm.operandLatency) {
  const unsigned occupancy = divideRoundingUp(config.sm.warpSize * arrays, lanes);
  costs_.fill({occupancy, depth});
}

void ArithmeticTiming::slow(std::initializer_list<isa::Opcode> opcodes, unsigned passes,
                            unsigned latency) {
  for (const isa::Opcode opcode : opcodes) {
    of(opcode).occupancy *= passes;
    of(opcode).depth += latency;
  }
}

ArithmeticTiming ArithmeticTiming::ofSp(const Config& config) {
  const Config::Sm& sm = config.sm;
  ArithmeticTiming timing(config, sm.spLanes, sm.schedulers, sm.spDepth);
  if (!config.features.fusedMultiplyAdd) timing.slow({Ffma}, sm.exactFmaPasses);
  timing.slow({Imad16, Imad24, Imad}, sm.multiplyPasses, sm.multiplyLatency);
  timing.slow({Shl, Shr}, sm.shiftPasses);
  timing.slow({Cvt}, sm.convertPasses);
  timing.slow({Hadd, Hmul, Hfma}, 1, sm.fp16Latency);
  timing.slow({Shfl, Shfls}, 1, sm.shuffleLatency);
  return timing;
}

ArithmeticTiming ArithmeticTiming::ofIntegerLanes(const Config& config) {
  const Config::Sm& sm = config.sm;
  ArithmeticTiming timing(config, sm.integerLanes, sm.schedulers, sm.spDepth);
  timing.slow({Shl, Shr}, sm.shiftPasses);
  return timing;
}

ArithmeticTiming ArithmeticTiming::ofSfu(const Config& config) {
  const Config::Sm& sm = config.sm;
  const unsigned arrays = arraysOfSfusAndDoubles(sm);
  const unsigned lanes = sm.warpSize * arrays;
  ArithmeticTiming timing(config, sm.sfus, arrays, sm.sfuDepth);
  timing.of(Fmul).occupancy =
      std::max<unsigned>(sm.sfuMulInterval, divideRoundingUp(lanes, sm.sfus * sm.sfuMulLanes));
  timing.of(Ipa).occupancy = divideRoundingUp(lanes, sm.sfus * sm.sfuSamples);
  timing.of(Popc).depth = sm.bitCountDepth;
  return timing;
}

ArithmeticTiming ArithmeticTiming::ofDp(const Config& config) {
  return {config, config.sm.dpLanes, arraysOfSfusAndDoubles(config.sm), config.sm.dpDepth};
}

tlm::tlm_sync_enum completeNatively(WarpOperation& operation, const ArithmeticTiming& timing,
                                    const ClockDomain& clock, sc_core::sc_time& delay) {
  const isa::Instruction& instruction = operation.decoded->instruction;
  if (operation.operands.mask != 0) operation.decoded->function(instruction, operation.operands);
  operation.busyUntil = operation.issuedAt + timing.occupancy(instruction.opcode);
  delay = clock.until(operation.issuedAt + timing.latency(instruction.opcode));
  return tlm::TLM_COMPLETED;
}

[[gnu::flatten]] tlm::tlm_sync_enum ArithmeticUnit::nb_transport_fw(WarpOperation& operation,
                                                                    tlm::tlm_phase& /*phase*/,
                                                                    sc_core::sc_time& delay) {
  return completeNatively(operation, *timing_, clock_, delay);
}

}  // namespace warploom
