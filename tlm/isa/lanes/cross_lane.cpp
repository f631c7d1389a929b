// Operations on whole predicates, and those in which lanes see each other.
#include <bit>

#include "tlm/isa/lanes/families.hpp"
#include "tlm/isa/lanes/predicate_logic.hpp"

namespace warploom::isa {
namespace {

// Ballots and shuffles name lanes as PTX does, so a wider warp does them in groups of this many.
constexpr int kGroupLanes = 32;

void combinePredicates(const Instruction& instruction, LaneOperands& operands) {
  operands.predicateResult =
      combine(instruction.modifiers.logic, operands.predicate[0], operands.predicate[1]);
}

// Xor asks whether the voters agree.
bool isCarried(Logic logic, LaneMask ballot, LaneMask voters) {
  const bool all = ballot == voters;
  const bool any = ballot != 0;
  return logic == Logic::And ? all : logic == Logic::Or ? any : all || !any;
}

void vote(const Instruction& instruction, LaneOperands& operands) {
  const LaneMask ballot = operands.predicate[0] & operands.mask;
  const bool carried = isCarried(instruction.modifiers.logic, ballot, operands.mask);
  operands.predicateResult = carried ? ~LaneMask{0} : 0;
  for (LaneMask left = operands.mask; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    operands.result[lane] = static_cast<std::uint32_t>(ballot >> (lane & kGroupLanes));
  }
}

// Each lane has its own electorate.
void voteAmongMembers(const Instruction& instruction, LaneOperands& operands) {
  const Logic logic = instruction.modifiers.logic;
  operands.predicateResult = 0;
  for (LaneMask left = operands.mask; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    const int first = lane & kGroupLanes;
    const auto members =
        static_cast<std::uint32_t>(operands.mask >> first) & ~operands.source[1][lane];
    const auto ballot = static_cast<std::uint32_t>(operands.predicate[0] >> first) & members;
    operands.predicateResult |= LaneMask{isCarried(logic, ballot, members)} << lane;
    operands.result[lane] = ballot;
  }
}

// The lane of the group that `lane` reads, or a negative number if that is out of range.
template <Shuffle kMode>
int shuffleSource(int lane, std::uint32_t b, std::uint32_t c) {
  const int distance = static_cast<int>(b % kGroupLanes);
  const int segmentMask = static_cast<int>((c >> 8) % kGroupLanes);
  const int first = lane & segmentMask;
  const int bound = first | (static_cast<int>(c % kGroupLanes) & ~segmentMask);
  if (kMode == Shuffle::Up) return lane - distance >= bound ? lane - distance : -1;
  const int source = kMode == Shuffle::Down        ? lane + distance
                     : kMode == Shuffle::Butterfly ? lane ^ distance
                                                   : first | (distance & ~segmentMask);
  return source <= bound ? source : -1;
}

template <Shuffle kMode, bool kIsPacked>
void shuffle(const Instruction&, LaneOperands& operands) {
  // A copy, as the result may overwrite the source. PTX leaves open what an inactive lane gives,
  // but NVIDIA's own reductions count on zero.
  std::array<std::uint32_t, kMaxLanes> values;
  for (unsigned lane = 0; lane < operands.lanes; ++lane) {
    values[lane] = (operands.mask >> lane & 1) != 0 ? operands.source[0][lane] : 0;
  }
  LaneMask inRange = 0;
  for (LaneMask left = operands.mask; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    const std::uint32_t b = operands.source[1][lane];
    const int source =
        shuffleSource<kMode>(lane % kGroupLanes, b, kIsPacked ? b >> 8 : operands.source[2][lane]);
    const bool valid = static_cast<unsigned>(source) < operands.lanes;
    operands.result[lane] = values[valid ? (lane & kGroupLanes) + source : lane];
    inRange |= LaneMask{valid} << lane;
  }
  operands.predicateResult = inRange;
}

template <bool kIsPacked>
LaneFunction shuffleOf(Shuffle mode) {
  switch (mode) {
    case Shuffle::Index: return shuffle<Shuffle::Index, kIsPacked>;
    case Shuffle::Up: return shuffle<Shuffle::Up, kIsPacked>;
    case Shuffle::Down: return shuffle<Shuffle::Down, kIsPacked>;
    case Shuffle::Butterfly: return shuffle<Shuffle::Butterfly, kIsPacked>;
  }
  return nullptr;
}

// Lanes that differ in `kStep` are neighbours. They count whether they are active or not.
template <unsigned kStep>
void differentiate(const Instruction&, LaneOperands& operands) {
  std::array<std::uint32_t, kMaxLanes> first;
  std::array<std::uint32_t, kMaxLanes> second;
  for (unsigned lane = 0; lane < operands.lanes; ++lane) {
    first[lane] = operands.source[0][lane & ~kStep];
    second[lane] = operands.source[0][lane | kStep];
  }
  static const Instruction subtraction{
      .opcode = Opcode::Fadd,
      .src = {reg(0), {.kind = OperandKind::Register, .negate = true}},
      .modifiers = {.flush = true}};
  static const LaneFunction subtract = laneFunction(subtraction);
  LaneOperands neighbours = operands;
  neighbours.source = {second.data(), first.data()};
  subtract(subtraction, neighbours);
}

}  // namespace

LaneFunction crossLaneFunction(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Ddx) return differentiate<1>;
  if (instruction.opcode == Opcode::Ddy) return differentiate<2>;
  if (instruction.opcode == Opcode::Plop) return combinePredicates;
  if (instruction.opcode == Opcode::Vote) return vote;
  if (instruction.opcode == Opcode::Votes) return voteAmongMembers;
  if (instruction.opcode == Opcode::Shfl) return shuffleOf<false>(instruction.modifiers.shuffle);
  if (instruction.opcode == Opcode::Shfls) return shuffleOf<true>(instruction.modifiers.shuffle);
  return nullptr;
}

}  // namespace warploom::isa
