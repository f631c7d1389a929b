#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include "tlm/base/clocked.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/isa/warp/interpreter.hpp"
#include "tlm/spa/sm_state.hpp"

namespace warploom {

// An SM's stand-in for its pipeline and units in fast mode: a loosely timed thread that reaches
// memory by DMI where it can. Its clock advances by one trip through the SPs per instruction.
class FastCore : public sc_core::sc_module, private isa::GlobalMemory {
 public:
  tlm_utils::simple_initiator_socket<FastCore, 32, MemoryProtocol> memory;
  Probe<isa::Warp, isa::Decoded> executing;

  // Wakes `sm` when warps have finished or faulted.
  FastCore(const sc_core::sc_module_name& name, const Config& config, Clocked& sm, SmState& state,
           isa::AstcBlocks* astc);

  void resume() { workArrived_.notify(sc_core::SC_ZERO_TIME); }
  // The warps that have run ahead of simulated time, and so cannot have ended yet.
  [[nodiscard]] isa::WarpMask ahead() const { return ahead_; }

 private:
  SC_HAS_PROCESS(FastCore);

  static constexpr unsigned kKnownPages = 256;
  static constexpr unsigned kPageShift = 12;
  static constexpr std::uint64_t kPageBytes = std::uint64_t{1} << kPageShift;

  // Grants of DMI, for reading or for writing.
  struct Grants {
    struct Page {
      std::uint64_t number = ~std::uint64_t{0};
      isa::Window window;  // holds the whole page, or is empty if that was refused
    };

    std::vector<Page> pages;            // by their number's lowest bits
    std::array<isa::Window, 4> latest;  // mostly of large pages, which spare further requests
    unsigned requests = 0;
  };

  void run();
  bool runRound();
  void synchronise();

  isa::Fault perform(const isa::Access& access) override;
  isa::Window windowAt(std::uint64_t address, bool forWriting) final;
  isa::Window findGrant(std::uint64_t page, bool forWriting);
  isa::FaultKind transport(const isa::Access& access, unsigned lane);
  void dropGrants(sc_dt::uint64 first, sc_dt::uint64 last);

  isa::Interpreter interpreter_;
  Clocked& sm_;
  SmState& state_;
  unsigned cyclesPerInstruction_;
  Cycle localCycle_ = 0;
  isa::WarpMask ahead_ = 0;
  sc_core::sc_event workArrived_;
  Grants readGrants_;
  Grants writeGrants_;
  MemoryRequest request_;
};

}  // namespace warploom
