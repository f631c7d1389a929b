// Double-precision arithmetic, rounded to nearest.
#include "tlm/isa/lanes/vector/float_formats.hpp"
#include "tlm/isa/lanes/vector/functions.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {
namespace {

WARPLOOM_INLINE Wide add(Wide a, Wide b) {
  return a + b;
}
WARPLOOM_INLINE Wide multiply(Wide a, Wide b) {
  return a * b;
}
WARPLOOM_INLINE Wide multiplyAdd(Wide a, Wide b, Wide c) {
  return {fused(a.first, b.first, c.first), fused(a.second, b.second, c.second)};
}
WARPLOOM_INLINE Wide smaller(Wide a, Wide b) {
  return each<minimum<Doubles>>(a, b);
}
WARPLOOM_INLINE Wide larger(Wide a, Wide b) {
  return each<maximum<Doubles>>(a, b);
}

}  // namespace

LaneFunction doubleFunction(const Instruction& instruction) {
  if (instruction.modifiers.rounding != Rounding::Nearest) return nullptr;
  switch (instruction.opcode) {
    case Opcode::Dadd: return mapLanes<DoubleFormat, add>;
    case Opcode::Dmul: return mapLanes<DoubleFormat, multiply>;
    case Opcode::Dfma: return mapLanes<DoubleFormat, multiplyAdd>;
    case Opcode::Dmin: return mapLanes<DoubleFormat, smaller>;
    case Opcode::Dmax: return mapLanes<DoubleFormat, larger>;
    case Opcode::Dsetp:
      return comparison<DoubleFormat, Compare::Nan>(instruction.modifiers.compare);
    default: return nullptr;
  }
}

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
