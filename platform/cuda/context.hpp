// The GPU and all that the program has on it.
#pragma once

#include <map>

#include "platform/cuda/events.hpp"
#include "platform/cuda/launcher.hpp"
#include "platform/cuda/module.hpp"
#include "platform/cuda/streams.hpp"
#include "platform/cuda/transfers.hpp"

namespace warploom::cuda {

class Context {
 public:
  Context(const report::RunOptions& options, const Registry& programRegistry)
      : config(options.config),
        registry(programRegistry),
        device(options),
        launcher(device, options) {}

  // Loaded when first asked for.
  Module& moduleOf(const Symbol& symbol) {
    return modules_.try_emplace(symbol.image, *symbol.image, config, device, memory).first->second;
  }

  void reset() {
    device.recover();
    events.destroyAll();
    streams.destroyAll();
    modules_.clear();
    memory.releaseAll();
  }

  const Config& config;
  const Registry& registry;
  Device device;
  Launcher launcher;
  Memory memory{device, config};
  Transfers transfers{device, memory};
  Streams streams{device};
  Events events{device, memory};

 private:
  std::map<const Image*, Module> modules_;
};

}  // namespace warploom::cuda
