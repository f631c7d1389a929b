#include "tlm/spa/spa.hpp"

#include "tlm/config/gpcs.hpp"
#include "tlm/spa/cluster_network.hpp"
#include "tlm/spa/tpc.hpp"

namespace warploom {

Spa::Spa(const sc_core::sc_module_name& name, const Chip& chip, SpMaker* spMaker)
    : sc_module(name),
      work("work", chip.config.smCount()),
      shading("shading", chip.config.smCount()),
      memory("memory", chip.config.spa.tpcs),
      constants("constants"),
      decoders_(std::make_unique<Decoders>(chip.config)),
      tpcs_("tpc"),
      constantL3_(std::make_unique<LineCache>(
          "constant_l3", chip.core,
          LineCache::Role{.shape = chip.config.constantL3,
                          .hits = Counter::ConstantL3Hits,
                          .misses = Counter::ConstantL3Misses,
                          .clients = chip.config.spa.tpcs,
                          .linkLatency = chip.config.spa.linkLatency,
                          .requestSynchroniser = chip.config.clock.synchroniserCycles,
                          .policies = chip.config.policies.get()})) {
  tpcs_.init(memory.size(), [&](const char* tpcName, std::size_t tpc) {
    return new Tpc(tpcName, chip, tpc, *decoders_, spMaker);
  });
  for (std::size_t tpc = 0; tpc < tpcs_.size(); ++tpc) {
    tpcs_[tpc].memory.bind(memory[tpc]);
    tpcs_[tpc].constants.bind(constantL3_->inputs[tpc]);
  }
  constantL3_->memory.bind(constants);
  const unsigned smsPerTpc = chip.config.spa.smsPerTpc;
  for (std::size_t sm = 0; sm < work.size(); ++sm) {
    work[sm].bind(tpcs_[sm / smsPerTpc].work[sm % smsPerTpc]);
    shading[sm].bind(tpcs_[sm / smsPerTpc].shading[sm % smsPerTpc]);
  }
  if (chip.config.features.clusters) addClusterNetworks(chip);
}

Spa::~Spa() = default;

void Spa::addClusterNetworks(const Chip& chip) {
  std::vector<Sm*> sms;
  for (Tpc& tpc : tpcs_) {
    for (Sm& sm : tpc.sms()) sms.push_back(&sm);
  }
  for (const Gpc& gpc : gpcsOf(chip.config)) {
    const std::string name = "cluster_network_" + std::to_string(networks_.size());
    networks_.push_back(std::make_unique<ClusterNetwork>(
        name.c_str(), chip, gpc.firstSm, std::span(sms).subspan(gpc.firstSm, gpc.sms)));
  }
}

void Spa::invalidateData() {
  for (Tpc& tpc : tpcs_) tpc.textureUnit().invalidateData();
  invalidateInstructions();  // these caches do not know which lines are constants
}

void Spa::invalidateInstructions() {
  for (Tpc& tpc : tpcs_) tpc.constantL2().invalidate();
  constantL3_->invalidate();
}

Counters Spa::cacheCounters() const {
  Counters counters = constantL3_->counters();
  for (const Tpc& tpc : tpcs_) counters += tpc.constantL2().counters();
  return counters;
}

std::vector<Counters> Spa::counters() const {
  std::vector<Counters> counters;
  counters.reserve(work.size());
  for (const Tpc& tpc : tpcs_) {
    for (std::size_t sm = 0; sm < tpc.sms().size(); ++sm) {
      counters.push_back(tpc.sms()[sm].counters());
      counters.back() += tpc.textureUnit().inputs[sm].counters;
    }
  }
  return counters;
}

}  // namespace warploom
