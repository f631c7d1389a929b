// The steps of executing an instruction that both simulation modes share.
#pragma once

#include "tlm/isa/warp/bits.hpp"
#include "tlm/isa/warp/decoded.hpp"

namespace warploom::isa {

struct alignas(64) Row {
  std::array<std::uint32_t, kMaxLanes> words{};
};

// Quicker than countBits for a whole warp.
inline unsigned countLanes(LaneMask lanes) {
  return lanes == firstLanes(kUsualLanes) ? kUsualLanes : countBits(lanes);
}

struct InstructionCounts {
  std::uint64_t warpInstructions = 0;
  std::uint64_t threadInstructions = 0;
  std::uint64_t fp32Operations = 0;
  std::uint64_t fp64Operations = 0;
  std::uint64_t tensorOperations = 0;
  std::uint64_t branches = 0;
  std::uint64_t divergentBranches = 0;
  std::uint64_t barriers = 0;

  void add(const Decoded& decoded, Warp& warp, LaneMask guarded) {
    const LaneMask active = warp.path.active;
    const unsigned activeLanes = countLanes(active);
    ++warp.instructions;
    warp.hasPolled |= decoded.polls;
    ++warpInstructions;
    threadInstructions += activeLanes;
    if ((decoded.fp32Operations | decoded.fp64Operations) == 0) return;
    const unsigned guardedLanes = guarded == active ? activeLanes : countBits(guarded);
    fp32Operations += decoded.fp32Operations * guardedLanes;
    fp64Operations += decoded.fp64Operations * guardedLanes;
  }
};

inline LaneMask guardedLanes(const Decoded& decoded, const Warp& warp) {
  return warp.path.active & warp.read(decoded.instruction.guard);
}

// False if the path must first wait for other lanes. The warp has then turned to another path.
inline bool hasMet(const Decoded& decoded, Warp& warp) {
  return !decoded.meets || warp.path.active == warp.live || warp.divergence->meet(warp, decoded);
}

const std::uint32_t* readOtherSpecial(Special which, const Warp& warp, std::uint64_t clock,
                                      UniformRow& scratch);

// `scratch` holds the values if they lie nowhere else.
inline const std::uint32_t* readSpecial(Special which, const Warp& warp, std::uint64_t clock,
                                        UniformRow& scratch) {
  if (which <= Special::ThreadZ) return warp.threadIndex[static_cast<unsigned>(which)];
  return readOtherSpecial(which, warp, clock, scratch);
}

// Sets everything but the sources that come from shared or constant memory.
inline void gatherOperands(const Decoded& decoded, Warp& warp, LaneMask mask, std::uint64_t clock,
                           LaneOperands& operands) {
  const Instruction& instruction = decoded.instruction;
  operands.source = {decoded.sources[0].in(warp), decoded.sources[1].in(warp),
                     decoded.sources[2].in(warp)};
  if (decoded.predicateSources == 1U << 2) {  // as for comparisons, carries and selections
    operands.predicate[2] = warp.read(instruction.src[2]);
  } else {
    for (const unsigned position : BitsOf(decoded.predicateSources))
      operands.predicate[position] = warp.read(instruction.src[position]);
  }
  if (decoded.specialSource != Decoded::kAbsent) {
    const auto which = static_cast<Special>(instruction.src[decoded.specialSource].value);
    operands.source[decoded.specialSource] = readSpecial(which, warp, clock, *decoded.specialRow);
  }
  operands.result = decoded.resultIn(warp);
  operands.mask = mask;
  operands.lanes = warp.lanes;
}

inline void writePredicate(const Decoded& decoded, Warp& warp, const LaneOperands& operands) {
  if (decoded.predicateResult == Decoded::kAbsent) return;
  LaneMask& predicate = warp.predicates[decoded.predicateResult];
  predicate = (predicate & ~operands.mask) | (operands.predicateResult & operands.mask);
}

inline void stepPast(const Decoded& decoded, Warp& warp) {
  warp.path.pc = decoded.next;
  warp.reconverge();
}

// What an instruction of the Control unit leaves for its caller to do.
enum class Control : std::uint8_t { Next, Branched, Fence, Await, Barrier, Finished, Trap };

// Moves the warp on, too.
Control executeControl(const Decoded& decoded, Warp& warp, LaneMask mask,
                       InstructionCounts& counts);

}  // namespace warploom::isa
