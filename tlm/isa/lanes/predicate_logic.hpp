#pragma once

#include "tlm/isa/lanes/lanes.hpp"

namespace warploom::isa {

constexpr LaneMask combine(Logic logic, LaneMask a, LaneMask b) {
  if (logic == Logic::And) return a & b;
  return logic == Logic::Or ? a | b : a ^ b;
}

}  // namespace warploom::isa
