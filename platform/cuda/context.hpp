// One device, and all that the program has on it.
#pragma once

#include <map>

#include "platform/cuda/arrays.hpp"
#include "platform/cuda/events.hpp"
#include "platform/cuda/launcher.hpp"
#include "platform/cuda/module.hpp"
#include "platform/cuda/streams.hpp"
#include "platform/cuda/textures.hpp"
#include "platform/cuda/transfers.hpp"

namespace warploom::cuda {

class Context {
 public:
  // What the runtime keeps for it.
  struct Surroundings {
    Card& card;
    unsigned index;
    const Config& config;
    bool isStrict;
    const Registry& registry;
    Wishes& wishes;
    TurnLock& lock;
    RangeAllocator addresses;
    std::function<Context*(std::uint64_t address)> neighbourAt;  // null unless it is another's
  };

  explicit Context(const Surroundings& around);

  // Loaded when first asked for.
  Module& moduleOf(const Symbol& symbol);
  const LoadedKernel& kernelOf(const void* standIn);
  // The host may use their variables without a call.
  void loadMirroredModules();
  void launch(const void* standIn, LaunchShape shape, void* const* arguments, cudaStream_t stream);
  void reset();

  const Config& config;
  const Registry& registry;
  Wishes& wishes;
  Device device;
  Emulation emulation;
  Memory memory;
  Services services{device, memory, config};
  Launcher launcher{device, memory, services, emulation, config};
  Streams streams{device};
  Transfers transfers{device, memory, streams};
  Events events{device, memory, streams};
  Arrays arrays{device.index(), memory, config};
  Textures textures{registry, device, memory, transfers};

 private:
  std::map<const Image*, Module> modules_;
};

}  // namespace warploom::cuda
