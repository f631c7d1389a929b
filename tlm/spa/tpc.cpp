#include "tlm/spa/tpc.hpp"

namespace warploom {

Tpc::Tpc(const sc_core::sc_module_name& name, const Chip& chip, unsigned index, Decoders& decoders,
         SpMaker* spMaker)
    : sc_module(name),
      work("work", chip.config.spa.smsPerTpc),
      shading("shading", chip.config.spa.smsPerTpc),
      memory("memory"),
      constants("constants"),
      sms_("sm"),
      textureUnit_("texture_unit", chip, chip.config.spa.smsPerTpc, decoders.astc.get()),
      constantL2_("constant_l2", chip.shader,
                  {.shape = chip.config.constantL2,
                   .hits = Counter::ConstantL2Hits,
                   .misses = Counter::ConstantL2Misses,
                   .clients = chip.config.spa.smsPerTpc * kInputsPerSm,
                   .responseSynchroniser = chip.config.clock.synchroniserCycles,
                   .policies = chip.config.policies.get()}),
      port_("port", chip.shader,
            {.inputs = chip.config.spa.smsPerTpc * (kInputsPerSm + 1) + 1,
             .portBytes = chip.config.spa.portBytes,
             .latency = chip.config.spa.portLatency,
             .responseSynchroniser = chip.config.clock.synchroniserCycles},
            [](const MemoryRequest& /*request*/) { return 0U; }) {
  sms_.init(work.size(), [&](const char* smName, std::size_t sm) {
    return new Sm(smName, chip, index * work.size() + sm, decoders, spMaker);
  });
  for (std::size_t sm = 0; sm < sms_.size(); ++sm) {
    work[sm].bind(sms_[sm].work);
    shading[sm].bind(sms_[sm].shading);
    sms_[sm].textures.bind(textureUnit_.inputs[sm].operations);
    const std::size_t first = sm * kInputsPerSm;
    sms_[sm].memory[Sm::kData].bind(port_.inputs[first]);
    sms_[sm].memory[Sm::kUntimed].bind(port_.inputs[first + 1]);
    sms_[sm].memory[Sm::kTma].bind(port_.inputs[inputOfTma(sm, sms_.size())]);
    sms_[sm].memory[Sm::kConstants].bind(constantL2_.inputs[first]);
    sms_[sm].memory[Sm::kInstructions].bind(constantL2_.inputs[first + 1]);
  }
  textureUnit_.memory.bind(port_.inputs[sms_.size() * kInputsPerSm]);
  port_.outputs[0].bind(memory);
  constantL2_.memory.bind(constants);
}

}  // namespace warploom
