#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <memory>
#include <systemc>
#include <tlm>

#include "platform/riscv/debug_port.hpp"

namespace warploom::riscv {

struct CpuOptions {
  std::uint32_t resetPc = 0x8000'0000;
  sc_core::sc_time cycle{10, sc_core::SC_NS};  // an instruction takes one
  // The `time` CSR counts these from the start of the simulation, unless setTimeSource says
  // otherwise.
  sc_core::sc_time timerTick{100, sc_core::SC_NS};
};

// A loosely timed RV32IMAC hart in machine mode. It runs ahead of the simulation by at most TLM's
// global quantum, which the platform must set for speed (10 us is good).
//
// Memory that offers DMI is read and written directly. For anything else the CPU first catches up
// with the simulation, calls b_transport with no delay, waits out the delay that comes back, and
// lets the signals of that instant settle. An error response is an access fault.
// A trap with no usable handler is an SC_REPORT_ERROR of type kReportType, which gives its PC.
class Cpu : public sc_core::sc_module {
 public:
  static constexpr const char* kReportType = "/warploom/cpu";

  tlm_utils::simple_initiator_socket<Cpu> socket;
  sc_core::sc_in<bool> softwareInterrupt;
  sc_core::sc_in<bool> timerInterrupt;
  sc_core::sc_in<bool> externalInterrupt;

  explicit Cpu(const sc_core::sc_module_name& name, const CpuOptions& options = {});
  ~Cpu() override;

  // During a b_transport, that of the instruction which makes it; asleep, that of the wfi.
  [[nodiscard]] std::uint32_t pc() const;
  [[nodiscard]] std::uint64_t instructionsRetired() const;
  // In wfi. If the simulation runs out of events meanwhile, nothing will ever wake it.
  [[nodiscard]] bool isAsleep() const;

  // For a timer that can be written: gives its count at a time that may lie ahead of the kernel's.
  void setTimeSource(std::function<std::uint64_t(const sc_core::sc_time&)> source);

  [[nodiscard]] DebugPort& debugPort();

 private:
  SC_HAS_PROCESS(Cpu);

  class Core;

  void run();
  void sampleInterrupts();
  void sleep();
  void invalidateDirectMemory(sc_dt::uint64 first, sc_dt::uint64 last);

  std::unique_ptr<Core> core_;
};

}  // namespace warploom::riscv
