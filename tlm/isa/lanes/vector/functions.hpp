// Each returns the lane function for an instruction of its family, and null for any other.
#pragma once

#include "tlm/isa/lanes/lanes.hpp"
#include "tlm/isa/lanes/vector/path.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {

LaneFunction integerFunction(const Instruction& instruction);
LaneFunction floatFunction(const Instruction& instruction);
LaneFunction doubleFunction(const Instruction& instruction);
LaneFunction halfFunction(const Instruction& instruction);
LaneFunction specialFunction(const Instruction& instruction);
LaneFunction conversionFunction(const Instruction& instruction);

}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH
