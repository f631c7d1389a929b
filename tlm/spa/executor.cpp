#include "tlm/spa/executor.hpp"

#include "tlm/isa/warp/interpolation.hpp"
#include "tlm/isa/warp/words.hpp"
#include "tlm/spa/arithmetic_unit.hpp"

namespace warploom {

using isa::Decoded;
using isa::Unit;
using Purpose = WarpOperation::Purpose;

Executor::Executor(const Config& config, SmState& state, Dispatcher& dispatcher)
    : config_(config),
      state_(state),
      dispatcher_(dispatcher),
      spCycles_(divideRoundingUp(config.sm.warpSize, config.sm.lanesOfAnArray())),
      spLatency_(ArithmeticTiming::ofSp(config).latency(isa::Opcode::Mov)) {}

Extension& Executor::extensionFor(Unit unit) {
  std::unique_ptr<Extension>& extension = unit == Unit::Matrix ? matrices_ : copies_;
  if (!extension)
    extension =
        (unit == Unit::Matrix ? makeMatrixIssue : makeCopyIssue)(config_, state_, dispatcher_);
  return *extension;
}

// Multiplies, and moves, stay with the SPs.
bool Executor::usesIntegerLanes(const Decoded& decoded) const {
  using enum isa::Opcode;
  static constexpr auto kIsInteger = [](auto... opcodes) {
    std::array<bool, 256> flags{};
    ((flags[static_cast<std::size_t>(opcodes)] = true), ...);
    return flags;
  }(Sel, Iadd, Iaddc, Imin, Imax, Isad, And, Or, Xor, Shl, Shr, Isetp, Plop, Fmin, Fmax, Fsetp);
  return config_.sm.integerLanes != 0 &&
         kIsInteger[static_cast<std::size_t>(decoded.instruction.opcode)];
}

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

ResourceSet Executor::unitsFor(const Decoded& decoded) {
  const bool usesBanks = decoded.sharedSource != Decoded::kAbsent && !readsFreeArgument(decoded);
  const unsigned operands = (usesBanks ? 1U << kShared : 0) |
                            (decoded.constantSource != Decoded::kAbsent ? 1U << kConstant : 0);
  const unsigned operandPath = config_.sm.accessesHoldSp ? 1U << kSp : 0;
  const bool isGeneric = decoded.instruction.src[0].kind == isa::OperandKind::Generic;
  switch (decoded.unit) {
    case Unit::Sp:
      if (usesIntegerLanes(decoded)) return operands | 1U << kInteger;
      return operands | 1U << (mayUseSfu(decoded) ? kAnyMultiplier : kSp);
    case Unit::Sfu: return operands | 1U << kSfu | (reducesRange(decoded) ? 1U << kSp : 0);
    case Unit::Dp: return operands | 1U << kDp;
    case Unit::Lsu: return operandPath | 1U << kLsu | (isGeneric ? 1U << kShared : 0);
    case Unit::Shared: return readsFreeArgument(decoded) ? 1U << kSp : operandPath | 1U << kShared;
    case Unit::Constant: return operandPath | 1U << kConstant;
    case Unit::Texture: return operandPath | 1U << kTexture;
    case Unit::Matrix:
    case Unit::Async: return extensionFor(decoded.unit).needsOf(decoded);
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

Executor::Calculation Executor::calculate(const Issue& issue, const ConstantOperand* constant) {
  const auto& [decoded, warp, mask, now, operandDelay] = issue;
  Dispatcher::Units& units = dispatcher_.unitsOf(warp);
  WarpOperation& operation = dispatcher_.newOperation(Purpose::Instruction, warp, &decoded, now);
  isa::gatherOperands(decoded, warp, mask, now, operation.operands);
  operation.operandDelay = operandDelay;

  // Operands that arrive slowly hold the unit for longer.
  Occupation extension{0, Counter::CyclesSpBusy};
  if (decoded.constantSource != Decoded::kAbsent) {
    operation.operands.source[decoded.constantSource] = constant->row.words.data();
    operation.operandDelay += constant->delay;
    if (constant->serialCycles != 0)
      extension = {constant->serialCycles, Counter::CyclesConstantBusy};
  }
  if (readsFreeArgument(decoded)) {
    operation.operands.source[decoded.sharedSource] = readFreeArgument(issue);
  } else if (decoded.sharedSource != Decoded::kAbsent) {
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
    dispatcher_.occupy(*units.sp, now + spCycles_, Counter::CyclesSpBusy);
    operation.operandDelay += spLatency_;
  }

  const bool onSfu = decoded.unit == Unit::Sfu || (mayUseSfu(decoded) && units.sp->freeAt() > now);
  const bool onDp = decoded.unit == Unit::Dp;
  const bool onIntegers = (needsOf(decoded) & 1U << kInteger) != 0;
  ++state_.counters[onSfu        ? Counter::SfuInstructions
                    : onDp       ? Counter::DpInstructions
                    : onIntegers ? Counter::IntegerInstructions
                                 : Counter::SpInstructions];
  Dispatcher::Port& port = *(onSfu        ? units.sfu
                             : onDp       ? units.dp
                             : onIntegers ? units.integer
                                          : units.sp);
  const Cycle resultAt = dispatcher_.send(port, operation);
  if (!onSfu && !onDp && extension.until != 0)
    dispatcher_.extend(port, extension.until, extension.cause);
  if (resultAt == kNever) return {operation.expectedAt + operation.operandDelay, true};
  isa::writePredicate(decoded, warp, operation.operands);
  dispatcher_.recycle(operation);
  return {resultAt, false};
}

const std::uint32_t* Executor::readFreeArgument(const Issue& issue) {
  const auto& [decoded, warp, mask, now, operandDelay] = issue;
  if (const std::uint32_t* row = isa::readSharedSource(decoded, warp, mask, shared_)) return row;
  std::uint32_t* row = shared_.words.data();
  if (mask != 0 &&
      isResolved(accesses_.resolveOperand(decoded, decoded.sharedSource, warp, mask, row), warp))
    isa::performShared(accesses_.all().front(), *warp.block);
  return row;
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

Wait Executor::access(const Issue& issue) {
  const Decoded& decoded = issue.decoded;
  isa::Warp& warp = issue.warp;
  const isa::LaneMask mask = issue.mask;
  const Cycle now = issue.now;
  if (decoded.unit == Unit::Texture) return fetchTexture(issue);
  if (readsFreeArgument(decoded)) return loadArgument(issue);
  if (decoded.unit >= Unit::Matrix)
    return mask != 0 ? extensionFor(decoded.unit).issue(issue)
                     : Wait(now, Counter::CyclesDependency);
  Wait result(now, Counter::CyclesDependency);
  Occupation operandPath{now + spCycles_, Counter::CyclesSpBusy};
  std::span<const isa::Access> parts;
  if (mask != 0 && isResolved(accesses_.resolve(decoded, warp, mask), warp))
    parts = accesses_.all();
  if (!parts.empty() && accesses_.lanesAtPeers() != 0) [[unlikely]]
    return accessCluster(issue);

  if (!parts.empty() && parts.front().space == isa::OperandKind::Shared) {
    const Served served = serve(dispatcher_.shared, newOperation(issue), parts.first(1));
    result = {served.resultAt, Counter::CyclesDependency};
    operandPath = {operandPath.until + served.serialCycles, Counter::CyclesSharedBusy};
    parts = parts.subspan(1);
  }
  if (!parts.empty() && decoded.unit == Unit::Constant) {
    // The value reaches its register as the operand of a move.
    WarpOperation& operation = newOperation(issue);
    operation.operandDelay += spLatency_;
    const Served served = serve(dispatcher_.constants, operation, parts);
    result = {served.resultAt,
              served.resultAt == kNever ? Counter::CyclesConstantMiss : Counter::CyclesDependency};
    if (served.serialCycles != 0)
      operandPath = {operandPath.until + served.serialCycles, Counter::CyclesConstantBusy};
  } else if (!parts.empty()) {
    result = {serve(dispatcher_.lsu, newOperation(issue), parts).resultAt, Counter::CyclesMemory};
  }
  if (config_.sm.accessesHoldSp)
    dispatcher_.occupy(*dispatcher_.unitsOf(warp).sp, operandPath.until, operandPath.cause);
  return result;
}

// It is a move from constant memory that always hits.
Wait Executor::loadArgument(const Issue& issue) {
  const auto& [decoded, warp, mask, now, operandDelay] = issue;
  if (mask != 0 && isResolved(accesses_.resolve(decoded, warp, mask), warp))
    isa::performShared(accesses_.all().front(), *warp.block);
  ++state_.counters[Counter::SpInstructions];
  dispatcher_.occupy(*dispatcher_.unitsOf(warp).sp, now + spCycles_, Counter::CyclesSpBusy);
  return {now + spLatency_, Counter::CyclesDependency};
}

// On the chip, an instruction of its own pushed a branch's mark; for a loop, just once.
void Executor::control(const Issue& issue) {
  const auto& [decoded, warp, mask, now, operandDelay] = issue;
  if (!controlHoldsSp(decoded)) return;
  const isa::Instruction& instruction = decoded.instruction;
  const bool pushesMark = instruction.opcode == isa::Opcode::Bra &&
                          instruction.src[0].value > decoded.pc &&
                          instruction.src[1].value != isa::kNoPc;
  dispatcher_.occupy(*dispatcher_.unitsOf(warp).sp, now + (pushesMark ? 2 : 1) * spCycles_,
                     Counter::CyclesSpBusy);
}

Wait Executor::fetchTexture(const Issue& issue) {
  const auto& [decoded, warp, mask, now, operandDelay] = issue;
  if (config_.sm.accessesHoldSp)
    dispatcher_.occupy(*dispatcher_.unitsOf(warp).sp, now + spCycles_, Counter::CyclesSpBusy);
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
