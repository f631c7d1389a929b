#include "tlm/isa/warp/interpreter.hpp"

#include <utility>

#include "tlm/isa/cluster/barrier.hpp"
#include "tlm/isa/cluster/peers.hpp"
#include "tlm/isa/texture/untimed_fetch.hpp"
#include "tlm/isa/warp/interpolation.hpp"

namespace warploom::isa {
namespace {

constexpr unsigned kSliceInstructions = 256;

}  // namespace

Interpreter::Interpreter(Residents& residents, InstructionCounts& counts, GlobalMemory& memory,
                         AstcBlocks* astc)
    : residents_(residents), counts_(counts), memory_(memory), astc_(astc) {}

Interpreter::~Interpreter() = default;

Fault Interpreter::runSlice(Warp& warp, std::uint64_t& clock, unsigned cyclesPerInstruction) {
  return run(warp, clock, cyclesPerInstruction, nullptr);
}

Fault Interpreter::runSlice(Warp& warp, std::uint64_t& clock, unsigned cyclesPerInstruction,
                            const Observer& observer) {
  return run(warp, clock, cyclesPerInstruction, &observer);
}

// The private steps return false to end the slice, having set fault_ if that is the reason.
Fault Interpreter::run(Warp& warp, std::uint64_t& clock, unsigned cyclesPerInstruction,
                       const Observer* observer) {
  Program& program = *warp.block->program;
  if (matrices_ && matrices_->holdsBack(warp)) {
    clock += cyclesPerInstruction;
    return {};
  }
  hasLoaded_ = false;
  for (unsigned left = kSliceInstructions; left != 0; --left) {
    while (observer == nullptr) {
      const unsigned done = runPlain(warp, left);
      clock += done * cyclesPerInstruction;
      left -= done;
      const bool hasRejoined = warp.path.pc == warp.path.rejoinAt;
      if (hasRejoined) warp.reconverge();
      if (left == 0) return {};
      if (!hasRejoined) break;
    }
    const Pc pc = warp.path.pc;
    const Decoded* decoded = program.find(pc);
    if (decoded == nullptr) decoded = fetch(program, pc);
    bool goesOn = decoded != nullptr;
    if (goesOn) {
      if (!hasMet(*decoded, warp)) continue;
      // On a chip the other warps run while a load is under way, and some programs rely on it.
      if (decoded->unit == Unit::Lsu && decoded->instruction.src[0].kind != OperandKind::Local) {
        if (hasLoaded_ && decoded->instruction.opcode == Opcode::St) return {};
        hasLoaded_ |= decoded->instruction.opcode == Opcode::Ld;
      }
      if (observer != nullptr) (*observer)(warp, *decoded);
      const LaneMask mask = guardedLanes(*decoded, warp);
      counts_.add(*decoded, warp, mask);
      clock += cyclesPerInstruction;
      if (decoded->unit == Unit::Control) {
        goesOn = control(*decoded, warp, mask);
      } else if (decoded->unit >= Unit::Texture) [[unlikely]] {
        goesOn = delegate(*decoded, warp, mask);
        stepPast(*decoded, warp);
      } else {
        goesOn = mask == 0 ||
                 (decoded->isArithmetic() ? calculate(*decoded, warp, mask, clock)
                                          : perform(accesses_.resolve(*decoded, warp, mask), warp));
        stepPast(*decoded, warp);
      }
    }
    if (!goesOn) return fault_ ? warp.locate(std::exchange(fault_, {}), pc) : Fault{};
  }
  return {};
}

const Decoded* Interpreter::fetch(Program& program, Pc pc) {
  if (program.contains(pc)) {
    if (!fetchGroup(program, pc) || !fetchGroup(program, program.lastWordOf(pc))) return nullptr;
    if (const Decoded* decoded = program.decode(pc)) return decoded;
  }
  fault_.kind = FaultKind::IllegalInstruction;
  return nullptr;
}

bool Interpreter::fetchGroup(Program& program, Pc pc) {
  Program::FetchBuffer buffer{};
  Access access;
  program.describeFetch(pc, buffer, access);
  fault_ = memory_.perform(access);
  program.supply(pc, buffer);
  return !fault_;
}

bool Interpreter::calculate(const Decoded& decoded, Warp& warp, LaneMask mask,
                            std::uint64_t clock) {
  gatherOperands(decoded, warp, mask, clock, operands_);
  if (!readOperand(decoded, decoded.sharedSource, warp, shared_) ||
      !readOperand(decoded, decoded.constantSource, warp, constant_)) {
    return false;
  }
  decoded.function(decoded.instruction, operands_);
  writePredicate(decoded, warp, operands_);
  return true;
}

inline bool Interpreter::readOperand(const Decoded& decoded, unsigned position, Warp& warp,
                                     Row& row) {
  if (position == Decoded::kAbsent) return true;
  operands_.source[position] = row.words.data();
  if (decoded.instruction.opcode == Opcode::Ipa && position == 0) [[unlikely]] {
    fault_ = interpolate(decoded.instruction, warp, operands_.mask, row.words.data());
    return !fault_;
  }
  return perform(
      accesses_.resolveOperand(decoded, position, warp, operands_.mask, row.words.data()), warp);
}

bool Interpreter::perform(FaultKind resolved, Warp& warp) {
  if (resolved != FaultKind::None) {
    fault_ = accesses_.fault();
    return false;
  }
  for (const Access& access : accesses_.all()) {
    const bool isShared = access.space == OperandKind::Shared;
    if (isShared && accesses_.lanesAtPeers() == 0) {
      performShared(access, *warp.block);
    } else if (const Fault fault =
                   isShared ? performInCluster(access, *warp.block) : memory_.perform(access)) {
      fault_ = fault;
      return false;
    }
  }
  return true;
}

inline bool Interpreter::control(const Decoded& decoded, Warp& warp, LaneMask mask) {
  switch (executeControl(decoded, warp, mask, counts_)) {
    case Control::Barrier: residents_.arrive(warp, decoded, mask); return false;
    case Control::Await: {
      const Group kind = decoded.instruction.modifiers.group;
      if (const auto& unit = kind == Group::Matrices ? matrices_ : copies_)
        fault_ = unit->await(warp, kind, decoded.instruction.src[0].value);
      return !fault_ && !(matrices_ && matrices_->holdsBack(warp));
    }
    case Control::Finished: finish(warp); return false;
    case Control::Trap: fault_ = {.kind = FaultKind::Trap, .thread = lowestBit(mask)}; return false;
    default: return canRun(warp);
  }
}

bool Interpreter::delegate(const Decoded& decoded, Warp& warp, LaneMask mask) {
  if (decoded.unit == Unit::Texture) {
    if (!textures_) textures_ = std::make_unique<UntimedTextures>(memory_, astc_);
    fault_ = textures_->fetch(decoded, warp, mask);
    return !fault_;
  }
  if (mask == 0) return true;
  const bool isMatrix = decoded.unit == Unit::Matrix;
  std::unique_ptr<UntimedUnit>& unit = isMatrix ? matrices_ : copies_;
  if (!unit) unit = isMatrix ? makeUntimedMatrices(counts_) : makeUntimedCopies(memory_);
  const UntimedUnit::Outcome outcome = unit->execute(decoded, warp, mask);
  fault_ = outcome.fault;
  return !fault_ && !outcome.endsSlice;
}

void Interpreter::finish(Warp& warp) {
  for (UntimedUnit* unit : {matrices_.get(), copies_.get()}) {
    if (unit == nullptr) continue;
    if (const Fault fault = unit->finish(warp)) fault_ = fault;
  }
  residents_.finish(warp);
  noticeExitInCluster(*warp.block);
}

}  // namespace warploom::isa
