#pragma once

#include "firmware/include/warploom/registers.h"
#include "tlm/config/occupancy.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom {

BlockDemand demandOf(const isa::Launch& launch);

// Why the chip cannot run this launch, or WL_FAULT_NONE.
WlFaultKind checkLaunch(const Config& config, const isa::Launch& launch);

}  // namespace warploom
