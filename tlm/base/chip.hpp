#pragma once

#include <utility>

#include "tlm/base/clock_domain.hpp"
#include "tlm/base/mode.hpp"
#include "tlm/config/config.hpp"

namespace warploom {

// What all units of one GPU share. They keep a const reference.
struct Chip {
  explicit Chip(Config chipConfig, Mode initialMode = Mode::Timed)
      : config(std::move(chipConfig)),
        core(config.clock.coreMhz, config.simulation.wakeEveryCycle),
        shader(config.clock.shaderMhz, config.simulation.wakeEveryCycle),
        memory(config.clock.memoryMhz, config.simulation.wakeEveryCycle),
        link(config.clock.linkMhz, config.simulation.wakeEveryCycle),
        mode(initialMode) {}

  const Config config;
  const ClockDomain core;
  const ClockDomain shader;
  const ClockDomain memory;
  const ClockDomain link;
  Mode mode;  // changes only while the GPU is idle
};

}  // namespace warploom
