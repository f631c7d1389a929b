#pragma once

#include <memory>
#include <vector>

#include "rtl/coverage.hpp"
#include "rtl/sp_job.hpp"
#include "tlm/base/chip.hpp"
#include "tlm/base/clocked.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/spa/arithmetic_unit.hpp"

namespace warploom::rtl {

// An SM's SPs as RTL, checked against the C++ lanes. The RTL's handshake sets the timing.
class RtlSp : public Clocked, public OperationTarget, public RtlSignals {
 public:
  // RTL that keeps a warp instruction for longer has lost it. Tags take longer to repeat.
  static constexpr Cycle kPatience = 10'000;

  RtlSp(const sc_core::sc_module_name& name, const Chip& chip, std::unique_ptr<Datapath> datapath,
        Coverage& coverage);

  [[nodiscard]] std::span<const RtlSignal> signals() const override;

 private:
  SC_HAS_PROCESS(RtlSp);

  struct Flight {
    SpJob job;
    WarpOperation* operation = nullptr;
    Cycle entersAt = 0;
    std::uint64_t beatsInside = 0;  // a bit for each
    unsigned beatsSent = 0;
    std::uint16_t firstTag = 0;
  };

  tlm::tlm_sync_enum nb_transport_fw(WarpOperation& operation, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  Cycle tick(Cycle now) override;
  void clockRtl();
  void cycleDatapath();
  void noteAccepted(Cycle now);
  void takeBeat(Cycle now);
  void finish(Flight& flight, Cycle now);
  void checkPatience(Cycle now) const;
  [[noreturn]] void fail(const Flight& flight, const std::string& what,
                         const std::string& where = "", const std::string& details = "") const;

  ArithmeticTiming timing_;
  unsigned lanes_;
  unsigned depth_;
  std::unique_ptr<Datapath> datapath_;
  Coverage& coverage_;
  mutable std::vector<RtlSignal> signals_;  // listed when first asked for

  sc_core::sc_event edge_{"edge"};
  Pool<Flight> pool_;
  std::vector<Flight*> flights_;  // the oldest first
  Flight* entering_ = nullptr;
  std::uint16_t nextTag_ = 0;
  DatapathInputs inputs_;
  DatapathOutputs outputs_;
};

}  // namespace warploom::rtl
