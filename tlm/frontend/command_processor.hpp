#pragma once

#include <cstdint>
#include <systemc>
#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/mmu_control.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/frontend/burst_port.hpp"
#include "tlm/frontend/jobs.hpp"
#include "tlm/frontend/names.hpp"
#include "tlm/frontend/packet_decoder.hpp"
#include "tlm/frontend/register_file.hpp"

namespace warploom {

// Reads packets from the ring in host memory and sees each through before the next. A fault halts
// it until it is stopped and started again.
class CommandProcessor : public sc_core::sc_module {
 public:
  EnginePort<Burst> ring;
  EnginePort<CopyJob> copy;
  EnginePort<ComputeJob> compute;
  sc_core::sc_port<MmuControl> mmu;
  sc_core::sc_out<bool> abort;   // high from when RUN is cleared until the work has stopped
  Probe<std::uint32_t> working;  // on a packet with this opcode; 0 when that is over
  Probe<RingPacket> packetRead;

  CommandProcessor(const sc_core::sc_module_name& name, const Chip& chip, RegisterFile& registers);

  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  SC_HAS_PROCESS(CommandProcessor);

  void driveAbort();
  void run();
  void start();
  void step();
  [[nodiscard]] bool hasWork() const;

  // False after a fault.
  bool fetch(std::size_t words);
  void retire(std::size_t words);

  void execute(const WlCopyPacket& packet);
  void execute(const WlFillPacket& packet);
  void execute(const isa::Launch& launch);
  void execute(const WlInvalidatePacket& packet);
  void execute(const WlTimestampPacket& packet);
  void execute(const WlFencePacket& packet);
  template <class Job>
  void call(EnginePort<Job>& port, Job& job);
  void runCopy(CopyJob job);
  void runCompute(ComputeJob job);

  void halt(WlFaultKind kind, const isa::Fault& where);
  void describeFault(WlFaultKind kind, const isa::Fault& where);
  [[nodiscard]] std::uint64_t addressOf(std::uint32_t index) const;

  const Chip& chip_;
  RegisterFile& registers_;
  Counters counters_;

  std::uint64_t ringAddress_ = 0;
  std::uint32_t ringWords_ = 0;
  std::uint32_t get_ = 0;
  std::uint32_t fetchAt_ = 0;
  std::vector<std::uint32_t> fetched_;  // from get_ to fetchAt_
  std::uint32_t opcode_ = 0;
  bool halted_ = false;
};

}  // namespace warploom
