#pragma once

#include <functional>
#include <memory>

#include "tlm/isa/warp/execute.hpp"
#include "tlm/isa/warp/program.hpp"
#include "tlm/isa/warp/residents.hpp"
#include "tlm/isa/warp/untimed_unit.hpp"

namespace warploom::isa {

class AstcBlocks;
class UntimedTextures;

// Runs an SM's warps without timing: the engine of fast mode.
class Interpreter {
 public:
  Interpreter(Residents& residents, InstructionCounts& counts, GlobalMemory& memory,
              AstcBlocks* astc = nullptr);
  ~Interpreter();

  // Runs the warp until it finishes, waits at a barrier or has used up a slice, so that warps that
  // poll each other all make progress. `clock` advances by `cyclesPerInstruction`.
  Fault runSlice(Warp& warp, std::uint64_t& clock, unsigned cyclesPerInstruction);
  // The same, showing `observer` each instruction before it takes effect.
  using Observer = std::function<void(const Warp&, const Decoded&)>;
  Fault runSlice(Warp& warp, std::uint64_t& clock, unsigned cyclesPerInstruction,
                 const Observer& observer);

  static bool canRun(const Warp& warp) {
    return ((warp.block->running & ~warp.block->waiting) & bit(warp.slot)) != 0;
  }

 private:
  Fault run(Warp& warp, std::uint64_t& clock, unsigned cyclesPerInstruction,
            const Observer* observer);
  const Decoded* fetch(Program& program, Pc pc);
  bool fetchGroup(Program& program, Pc pc);
  bool calculate(const Decoded& decoded, Warp& warp, LaneMask mask, std::uint64_t clock);
  bool readOperand(const Decoded& decoded, unsigned position, Warp& warp, Row& row);
  bool perform(FaultKind resolved, Warp& warp);
  bool control(const Decoded& decoded, Warp& warp, LaneMask mask);
  bool delegate(const Decoded& decoded, Warp& warp, LaneMask mask);
  void finish(Warp& warp);

  // In interpreter_plain.cpp. The first returns how many instructions it has executed.
  unsigned runPlain(Warp& warp, unsigned most);
  const std::uint32_t* readConstantSource(const Decoded& decoded, const Launch& launch);
  bool calculatePlainly(const Decoded& decoded, Warp& warp, LaneMask mask);
  bool moveGlobalWords(const Decoded& decoded, Warp& warp, LaneMask mask);

  Row shared_;
  Row constant_;
  Residents& residents_;
  InstructionCounts& counts_;
  GlobalMemory& memory_;
  Accesses accesses_;
  LaneOperands operands_;
  LaneOperands rowOperands_;  // for Plain::RowArithmetic
  Fault fault_;
  bool hasLoaded_ = false;                     // from global memory, in this slice
  AstcBlocks* astc_;                           // null on a chip without it
  std::unique_ptr<UntimedTextures> textures_;  // large, so made for the first tex
  std::unique_ptr<UntimedUnit> matrices_;      // likewise
  std::unique_ptr<UntimedUnit> copies_;
};

}  // namespace warploom::isa
