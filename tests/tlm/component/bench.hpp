// A whole GPU among awkward peers, with a checker on every base-protocol socket.
#pragma once

#include <functional>
#include <optional>

#include "firmware/include/warploom/driver.h"
#include "tests/tlm/component/peers.hpp"
#include "tests/tlm/component/protocol_checker.hpp"
#include "tlm/base/chip.hpp"
#include "tlm/gpu.hpp"
#include "tlm/memory/video_memory.hpp"

namespace warploom::test {

enum class Dram {
  Internal,
  Controller,  // the GPU's own kind, bound from outside
  Peer,
  OnePeer,  // partition 1 alone
};

class ComponentBench : public sc_core::sc_module {
 public:
  static constexpr std::uint32_t kCode = 0x1000'0000;
  static constexpr std::uint32_t kData = 0x1010'0000;
  static constexpr std::uint32_t kShared = 0x1020'0000;  // `shared`, as the GPU sees it
  static constexpr std::uint32_t kDataBytes = 0x4000;

  // Aligned, so that timing does not depend on where the allocator puts it.
  struct alignas(4096) HostMemory {
    std::array<std::uint32_t, 1024> shared;
    std::array<std::uint32_t, kDataBytes / 4> staging;
    std::array<std::uint64_t, 64> code;
    WlDevice device;
  };

  Gpu gpu;
  HostPeer host;
  ProtocolChecker registerChecker{"register_checker"};
  ProtocolChecker dmaChecker{"dma_checker"};
  sc_core::sc_vector<ProtocolChecker> dramCheckers;
  sc_core::sc_vector<MemoryPeer> dramPeers{"dram_peer"};
  const std::unique_ptr<HostMemory> memory = std::make_unique<HostMemory>();
  WlDevice* const device = &memory->device;
  WlBuffer data{};
  // Runs in a thread, once the device is open and the three ranges are mapped.
  std::function<void()> program;

  ComponentBench(const sc_core::sc_module_name& name, Mode mode, Manner manner, Dram dram,
                 const std::vector<std::string>& settings = {});

  void launch(const std::vector<isa::Instruction>& kernel, unsigned blocks, unsigned threads);
  // Each compares its results with the host's.
  void copyAtOddAddresses();
  void runKernelWithGapsAndAtomics();
  void readThroughWindow(bool byDebugTransport);

  // Call after the simulation.
  void expectCleanEnd() const;

 private:
  SC_HAS_PROCESS(ComponentBench);

  void bindDrams(Manner manner, Dram dram);
  void run();

  MemoryPeer hostMemory_;
  sc_core::sc_signal<bool> interrupt_{"interrupt"};
  sc_core::sc_signal<bool> reset_{"reset"};
  Chip chip_;
  VideoMemory cells_;
  std::vector<std::unique_ptr<sc_core::sc_module>> controllers_;
  WlBuffer code_{};
  WlBuffer shared_{};
  bool ended_ = false;
};

}  // namespace warploom::test
