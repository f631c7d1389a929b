#pragma once

#include <memory>

#include "tlm/base/chip.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/base/render_job.hpp"
#include "tlm/base/work_protocol.hpp"

namespace warploom {

// The fixed functions of the graphics pipeline, in immediate mode or with tiles. The shaders run on
// the SMs. A frame is one blocking call, which returns when the image is in memory.
class Graphics : public sc_core::sc_module {
 public:
  sc_core::sc_export<tlm::tlm_blocking_transport_if<RenderJob>> frames;
  sc_core::sc_in<bool> abort;
  sc_core::sc_vector<WorkInitiatorSocket> sms;  // TPC by TPC
  // The input assembler's, each ROP's, and then any binner's and tile reader's; in the core clock.
  sc_core::sc_vector<MemoryInitiatorSocket> memory;

  Graphics(const sc_core::sc_module_name& name, const Chip& chip);
  ~Graphics() override;

  [[nodiscard]] const Counters& counters() const;
  Probe<RenderJob>& frameStarted();
  Probe<RenderJob>& frameFinished();
  Probe<unsigned, unsigned, unsigned>& quadShaded();

 private:
  struct Units;
  std::unique_ptr<Units> units_;
};

}  // namespace warploom
