#pragma once

namespace warploom {

enum class Mode {
  Timed,  // approximately timed: counts cycles
  Fast,   // loosely timed: blocking transport, DMI and a quantum
};

}  // namespace warploom
