// Where laneFunction() looks. Each returns null for an instruction that is not its own.
#pragma once

#include "tlm/isa/lanes/lanes.hpp"
#include "tlm/isa/lanes/row_moves.hpp"

namespace warploom::isa {

// The everyday forms, from vector/.
namespace baseline {
LaneFunction vectorFunction(const Instruction& instruction);
extern const RowMoves kRowMoves;
}  // namespace baseline
namespace avx2 {
LaneFunction vectorFunction(const Instruction& instruction);
extern const RowMoves kRowMoves;
}  // namespace avx2
namespace avx512 {
LaneFunction vectorFunction(const Instruction& instruction);
extern const RowMoves kRowMoves;
}  // namespace avx512

// Plop, votes, shuffles, Ddx and Ddy.
LaneFunction crossLaneFunction(const Instruction& instruction);

// Any Cvt, Dadd, Dmul, Dfma or Popc, one lane at a time.
LaneFunction scalarFunction(const Instruction& instruction);

}  // namespace warploom::isa
