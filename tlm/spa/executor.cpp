#include "tlm/spa/executor.hpp"

#include "tlm/isa/warp/interpolation.hpp"
#include "tlm/spa/arithmetic_unit.hpp"

namespace warploom {

using isa::Decoded;
using isa::Unit;
using Purpose = WarpOperation::Purpose;

Executor::Executor(const Config& config, SmState& state, Dispatcher& dispatcher)
    : config_(config),
      state_(state),
      dispatcher_(dispatcher),
      spCycles_(divideRoundingUp(config.sm.warpSize, config.sm.spLanes)),
      spLatency_(ArithmeticTiming::ofSp(config).latency(isa::Opcode::Mov)) {}

bool Executor::mayUseSfu(const Decoded& decoded) const {
  return config_.sm.mulOnSfu && decoded.instruction.opcode == isa::Opcode::Fmul;
}

// On the chip, an exit for all lanes was a flag of the instruction before it.
bool Executor::controlHoldsSp(const Decoded& decoded) const {
  const isa::Instruction& instruction = decoded.instruction;
  return config_.sm.controlHoldsSp && (instruction.opcode != isa::Opcode::Exit ||
                                       instruction.guard.index != isa::kTruePredicate);
}

// The multiply that makes turns of an angle does the same for sin and cos.
bool Executor::reducesRange(const Decoded& decoded) const {
  return config_.sm.rangeReduction && decoded.instruction.opcode == isa::Opcode::Ex2;
}

ResourceSet Executor::needsOf(const Decoded& decoded) const {
  const unsigned operands = (decoded.sharedSource != Decoded::kAbsent ? 1U << kShared : 0) |
                            (decoded.constantSource != Decoded::kAbsent ? 1U << kConstant : 0);
  const unsigned operandPath = config_.sm.accessesHoldSp ? 1U << kSp : 0;
  const bool isGeneric = decoded.instruction.src[0].kind == isa::OperandKind::Generic;
  switch (decoded.unit) {
    case Unit::Sp: return operands | 1U << (mayUseSfu(decoded) ? kAnyMultiplier : kSp);
    case Unit::Sfu: return operands | 1U << kSfu | (reducesRange(decoded) ? 1U << kSp : 0);
    case Unit::Dp: return operands | 1U << kDp;
    case Unit::Lsu: return operandPath | 1U << kLsu | (isGeneric ? 1U << kShared : 0);
    case Unit::Shared: return operandPath | 1U << kShared;
    case Unit::Constant: return operandPath | 1U << kConstant;
    case Unit::Texture: return operandPath | 1U << kTexture;
    default: return controlHoldsSp(decoded) ? 1U << kSp : 0;
  }
}

bool Executor::readConstantOperand(const Decoded& decoded, isa::Warp& warp, isa::LaneMask mask,
                                   Cycle now, ConstantOperand& operand) {
  operand.delay = operand.serialCycles = 0;
  if (mask == 0 || !isResolved(accesses_.resolveOperand(decoded, decoded.constantSource, warp, mask,
                                                        operand.row.words.data()),
                               warp)) {
    return true;
  }
  const Served served = serve(
      dispatcher_.constants,
      dispatcher_.newOperation(Purpose::ConstantOperand, warp, &decoded, now), accesses_.all());
  if (served.resultAt == kNever) return false;
  operand.delay = served.resultAt - now;
  operand.serialCycles = served.serialCycles;
  return true;
}

Executor::Calculation Executor::calculate(const Decoded& decoded, isa::Warp& warp,
                                          isa::LaneMask mask, Cycle now,
                                          const ConstantOperand& constant) {
  WarpOperation& operation = dispatcher_.newOperation(Purpose::Instruction, warp, &decoded, now);
  isa::gatherOperands(decoded, warp, mask, now, special_, operation.operands);

  // Operands that arrive slowly hold the unit for longer.
  Occupation extension{0, Counter::CyclesSpBusy};
  if (decoded.constantSource != Decoded::kAbsent) {
    operation.operands.source[decoded.constantSource] = constant.row.words.data();
    operation.operandDelay = constant.delay;
    if (constant.serialCycles != 0)
      extension = {constant.serialCycles, Counter::CyclesConstantBusy};
  }
  if (decoded.sharedSource != Decoded::kAbsent) {
    operation.operands.source[decoded.sharedSource] = shared_.words.data();
    const unsigned conflictCycles = readSharedOperand(decoded, warp, mask, now);
    const bool isMultiplyAdd = decoded.fp32Operations == 2;
    const unsigned cycles = conflictCycles + (isMultiplyAdd ? config_.shared.madOperandCycles : 0);
    operation.operandDelay += std::max(
        conflictCycles + std::max(config_.shared.latency, spLatency_) - spLatency_, cycles);
    extension.until += cycles;
    if (conflictCycles != 0) extension.cause = Counter::CyclesSharedBusy;
  }
  if (reducesRange(decoded)) {
    dispatcher_.occupy(kSp, now + spCycles_, Counter::CyclesSpBusy);
    operation.operandDelay += spLatency_;
  }

  const bool onSfu =
      decoded.unit == Unit::Sfu || (mayUseSfu(decoded) && dispatcher_.freeAt(kSp) > now);
  const bool onDp = decoded.unit == Unit::Dp;
  ++state_.counters[onSfu  ? Counter::SfuInstructions
                    : onDp ? Counter::DpInstructions
                           : Counter::SpInstructions];
  const Cycle resultAt = dispatcher_.send(onSfu  ? dispatcher_.sfu
                                          : onDp ? dispatcher_.dp
                                                 : dispatcher_.sp,
                                          operation);
  if (!onSfu && !onDp && extension.until != 0)
    dispatcher_.extend(dispatcher_.sp, extension.until, extension.cause);
  if (resultAt == kNever) return {operation.expectedAt + operation.operandDelay, true};
  isa::writePredicate(decoded, warp, operation.operands);
  dispatcher_.recycle(operation);
  return {resultAt, false};
}

// Returns the cycles that bank conflicts add.
unsigned Executor::readSharedOperand(const Decoded& decoded, isa::Warp& warp, isa::LaneMask mask,
                                     Cycle now) {
  // The SFUs have a path of their own to the planes.
  if (decoded.instruction.opcode == isa::Opcode::Ipa) [[unlikely]] {
    const isa::Fault fault =
        isa::interpolate(decoded.instruction, warp, mask, shared_.words.data());
    if (fault) state_.raise(warp.locate(fault, warp.path.pc));
    return 0;
  }
  if (mask == 0 || !isResolved(accesses_.resolveOperand(decoded, decoded.sharedSource, warp, mask,
                                                        shared_.words.data()),
                               warp)) {
    return 0;
  }
  return serve(dispatcher_.shared,
               dispatcher_.newOperation(Purpose::Instruction, warp, &decoded, now), accesses_.all())
      .serialCycles;
}

Wait Executor::access(const Decoded& decoded, isa::Warp& warp, isa::LaneMask mask, Cycle now) {
  if (decoded.unit == Unit::Texture) return fetchTexture(decoded, warp, mask, now);
  Wait result(now, Counter::CyclesDependency);
  Occupation operandPath{now + spCycles_, Counter::CyclesSpBusy};
  std::span<const isa::Access> parts;
  if (mask != 0 && isResolved(accesses_.resolve(decoded, warp, mask), warp))
    parts = accesses_.all();
  const auto newOperation = [&]() -> WarpOperation& {
    return dispatcher_.newOperation(Purpose::Instruction, warp, &decoded, now);
  };

  if (!parts.empty() && parts.front().space == isa::OperandKind::Shared) {
    const Served served = serve(dispatcher_.shared, newOperation(), parts.first(1));
    result = {served.resultAt, Counter::CyclesDependency};
    operandPath = {operandPath.until + served.serialCycles, Counter::CyclesSharedBusy};
    parts = parts.subspan(1);
  }
  if (!parts.empty() && decoded.unit == Unit::Constant) {
    // The value reaches its register as the operand of a move.
    WarpOperation& operation = newOperation();
    operation.operandDelay = spLatency_;
    const Served served = serve(dispatcher_.constants, operation, parts);
    result = {served.resultAt,
              served.resultAt == kNever ? Counter::CyclesConstantMiss : Counter::CyclesDependency};
    if (served.serialCycles != 0)
      operandPath = {operandPath.until + served.serialCycles, Counter::CyclesConstantBusy};
  } else if (!parts.empty()) {
    result = {serve(dispatcher_.lsu, newOperation(), parts).resultAt, Counter::CyclesMemory};
  }
  if (config_.sm.accessesHoldSp) dispatcher_.occupy(kSp, operandPath.until, operandPath.cause);
  return result;
}

// On the chip, an instruction of its own pushed a branch's mark; for a loop, just once.
void Executor::control(const Decoded& decoded, Cycle now) {
  if (!controlHoldsSp(decoded)) return;
  const isa::Instruction& instruction = decoded.instruction;
  const bool pushesMark = instruction.opcode == isa::Opcode::Bra &&
                          instruction.src[0].value > decoded.pc &&
                          instruction.src[1].value != isa::kNoPc;
  dispatcher_.occupy(kSp, now + (pushesMark ? 2 : 1) * spCycles_, Counter::CyclesSpBusy);
}

Wait Executor::fetchTexture(const Decoded& decoded, isa::Warp& warp, isa::LaneMask mask,
                            Cycle now) {
  if (config_.sm.accessesHoldSp) dispatcher_.occupy(kSp, now + spCycles_, Counter::CyclesSpBusy);
  if (mask == 0) return {now, Counter::CyclesDependency};
  WarpOperation& operation = dispatcher_.newOperation(Purpose::Instruction, warp, &decoded, now);
  operation.operands.mask = mask;
  return {serve(dispatcher_.textures, operation, {}).resultAt, Counter::CyclesTexture};
}

Executor::Served Executor::serve(Dispatcher::Port& port, WarpOperation& operation,
                                 std::span<const isa::Access> accesses) {
  operation.accesses = accesses;
  const Served served{dispatcher_.send(port, operation), operation.serialCycles};
  if (served.resultAt != kNever) dispatcher_.recycle(operation);
  return served;
}

bool Executor::isResolved(isa::FaultKind outcome, const isa::Warp& warp) {
  if (outcome != isa::FaultKind::None) state_.raise(warp.locate(accesses_.fault(), warp.path.pc));
  return outcome == isa::FaultKind::None;
}

}  // namespace warploom
