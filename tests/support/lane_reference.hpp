// What docs/isa.md says that one lane computes, from MPFR and 128-bit integers. It shares no
// arithmetic with the model or the RTL.
#pragma once

#include "tests/support/lane_bench.hpp"

namespace warploom::isa {

// For the opcodes from Mov to Dsetp.
LaneOutput referenceOf(const Instruction& instruction, const LaneInput& input);

// Fails the test unless every host path agrees with the reference.
void expectReference(const Instruction& instruction, const LaneInputs& inputs);

}  // namespace warploom::isa
