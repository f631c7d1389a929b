#pragma once

#include <memory>
#include <systemc>
#include <tlm>
#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/mode.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/config/config.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom {

struct CopyJob;
struct RenderJob;
struct RingPacket;
class SpMaker;

// Everything counted since time zero.
struct GpuCounters {
  std::uint64_t shaderCycles = 0;
  Counters total;
  std::vector<Counters> sms;
  std::vector<Counters> partitions;
};

// The whole GPU. Software reaches it through `registers` alone; the rest is for observers.
class Gpu : public sc_core::sc_module {
 public:
  tlm::tlm_target_socket<> registers;  // the registers and the memory window
  tlm::tlm_initiator_socket<> dma;
  sc_core::sc_out<bool> interrupt;  // a level, active high
  sc_core::sc_in<bool> reset;       // active high; a pulse of any length is enough
  sc_core::sc_vector<tlm::tlm_initiator_socket<>> drams;  // one for each of `externalDrams`

  // The partitions in `externalDrams` have no DRAM of their own: bind a target for each.
  // `spMaker` is how the RTL is put in; it is not part of the installed package.
  Gpu(const sc_core::sc_module_name& name, const Config& config, Mode mode = Mode::Timed,
      const std::vector<unsigned>& externalDrams = {}, SpMaker* spMaker = nullptr);
  ~Gpu() override;

  [[nodiscard]] const Config& config() const;
  [[nodiscard]] Mode mode() const;
  // Only while no command is under way.
  void setMode(Mode mode);

  [[nodiscard]] GpuCounters counters() const;
  [[nodiscard]] WakeUps wakeUps() const;
  // When an access through `registers` has taken effect or been refused, and when the command
  // processor has read a packet, well formed or not. tlm/frontend/names.hpp puts both into words.
  Probe<tlm::tlm_generic_payload>& accessed();
  Probe<RingPacket>& packetRead();
  // When the distributor takes a launch, and when its last store has been acknowledged. Up to
  // frontend.kernels run at once; the launch is the same object in all probes.
  Probe<isa::Launch>& kernelStarted();
  Probe<isa::Launch, isa::Fault>& kernelFinished();
  // As the distributor and the copy engine describe them.
  Probe<unsigned, isa::Dim3, isa::Launch>& blockStarted();
  Probe<unsigned, isa::Dim3, isa::Launch>& blockFinished();
  Probe<CopyJob, sc_core::sc_time>& copyStarted();
  Probe<CopyJob, sc_core::sc_time>& copyFinished();
  // Around a RENDER packet; and for each quad that is shaded, its lower left pixel and a bit for
  // each pixel that is covered.
  Probe<RenderJob>& frameStarted();
  Probe<RenderJob>& frameFinished();
  Probe<unsigned, unsigned, unsigned>& quadShaded();

 private:
  struct Units;
  std::unique_ptr<Units> units_;
};

}  // namespace warploom
