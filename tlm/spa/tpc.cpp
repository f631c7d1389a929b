#include "tlm/spa/tpc.hpp"

namespace warploom {

Tpc::Tpc(const sc_core::sc_module_name& name, const Chip& chip, unsigned index, SpMaker* spMaker)
    : sc_module(name),
      work("work", chip.config.spa.smsPerTpc),
      memory("memory"),
      sms_("sm"),
      port_("port", chip.shader,
            {.inputs = chip.config.spa.smsPerTpc * Sm::kMemorySockets,
             .portBytes = chip.config.spa.portBytes,
             .latency = chip.config.spa.portLatency,
             .responseSynchroniser = chip.config.clock.synchroniserCycles},
            [](const MemoryRequest& /*request*/) { return 0U; }) {
  sms_.init(work.size(), [&](const char* smName, std::size_t sm) {
    return new Sm(smName, chip, index * work.size() + sm, spMaker);
  });
  for (std::size_t sm = 0; sm < sms_.size(); ++sm) {
    work[sm].bind(sms_[sm].work);
    for (unsigned socket = 0; socket < Sm::kMemorySockets; ++socket) {
      sms_[sm].memory[socket].bind(port_.inputs[sm * Sm::kMemorySockets + socket]);
    }
  }
  port_.outputs[0].bind(memory);
}

}  // namespace warploom
