#include "tlm/memory/memory_system.hpp"

#include <algorithm>

#include "tlm/memory/crossbar.hpp"
#include "tlm/memory/dram_bridge.hpp"
#include "tlm/memory/dram_controller.hpp"
#include "tlm/memory/mmu.hpp"
#include "tlm/memory/partition.hpp"

namespace warploom {
namespace {

// Beyond the clients, the page walker is an input; beyond the partitions, the host is an output.
CrossbarShape crossbarShape(const Config& config, unsigned clients) {
  return {.inputs = clients + 1,
          .outputs = config.memory.partitions + 1,
          .portBytes = config.crossbar.portBytes,
          .headerBytes = config.crossbar.headerBytes,
          .latency = config.crossbar.latency,
          .queue = config.crossbar.queue};
}

Crossbar::Route routeByAddress(const Config& config) {
  return [map = std::make_shared<AddressMap>(config),
          host = config.memory.partitions](const MemoryRequest& request) {
    return request.inHostMemory ? host : map->partitionOf(request.address);
  };
}

bool grantWhole(VideoMemory& memory, tlm::tlm_dmi& dmi) {
  dmi.init();
  dmi.set_dmi_ptr(memory.data());
  dmi.set_end_address(memory.size() - 1);
  dmi.allow_read_write();
  return true;
}

}  // namespace

struct MemorySystem::Units {
  Units(const Chip& chip, unsigned shaderClients, unsigned coreClients,
        std::span<const unsigned> externalDrams)
      : memory(chip.config.videoMemoryBytes()),
        mmu("mmu", chip, shaderClients, coreClients),
        crossbar("crossbar", chip.core, crossbarShape(chip.config, shaderClients + coreClients),
                 routeByAddress(chip.config)),
        partitions("partition", chip.config.memory.partitions,
                   [&](const char* name, std::size_t) { return new Partition(name, chip); }),
        drams("dram", partitions.size(), [&](const char* name, std::size_t index) -> Clocked* {
          if (std::ranges::count(externalDrams, index) > 0) return new DramBridge(name, chip);
          return new DramController(name, chip, memory, index);
        }) {
    for (std::size_t i = 0; i < mmu.outputs.size(); ++i) mmu.outputs[i].bind(crossbar.inputs[i]);
    mmu.tables.bind(crossbar.inputs[mmu.outputs.size()]);
    for (std::size_t i = 0; i < partitions.size(); ++i) {
      crossbar.outputs[i].bind(partitions[i].socket);
      partitions[i].dram.bind(bridge(i) != nullptr ? bridge(i)->socket : controller(i).socket);
      // The controllers share one store, so a grant need not stop at a partition's edge. An
      // external DRAM leaves holes in every page of that store.
      if (!externalDrams.empty()) continue;
      partitions[i].socket.onDmi = [this](MemoryRequest&, tlm::tlm_dmi& dmi) {
        return grantWhole(memory, dmi);
      };
    }
  }

  DramBridge* bridge(std::size_t index) { return dynamic_cast<DramBridge*>(&drams.at(index)); }
  DramController& controller(std::size_t index) {
    return dynamic_cast<DramController&>(drams.at(index));
  }

  VideoMemory memory;
  Mmu mmu;
  Crossbar crossbar;
  sc_core::sc_vector<Partition> partitions;
  sc_core::sc_vector<Clocked> drams;  // each a controller or a bridge
};

MemorySystem::MemorySystem(const sc_core::sc_module_name& name, const Chip& chip,
                           unsigned shaderClients, unsigned coreClients,
                           std::span<const unsigned> externalDrams)
    : sc_module(name),
      shaderPorts("shader_port", shaderClients),
      corePorts("core_port", coreClients),
      host("host"),
      mmuControl("mmu_control"),
      drams("external_dram", externalDrams.size()),
      units_(std::make_unique<Units>(chip, shaderClients, coreClients, externalDrams)) {
  Mmu& mmu = units_->mmu;
  for (unsigned i = 0; i < shaderClients; ++i) shaderPorts[i].bind(mmu.inputs[i]);
  for (unsigned i = 0; i < coreClients; ++i) corePorts[i].bind(mmu.inputs[shaderClients + i]);
  units_->crossbar.outputs[units_->partitions.size()].bind(host);
  mmuControl.bind(mmu);
  for (std::size_t i = 0; i < drams.size(); ++i)
    units_->bridge(externalDrams[i])->dram.bind(drams[i]);
}

MemorySystem::~MemorySystem() = default;

void MemorySystem::revokeDmi() {
  units_->mmu.revokeDmi();
}

void MemorySystem::emptyL2s() {
  for (Partition& partition : units_->partitions) partition.emptyL2();
}

void MemorySystem::runCpuTraffic(bool runs) {
  for (std::size_t i = 0; i < units_->drams.size(); ++i) {
    if (units_->bridge(i) == nullptr) units_->controller(i).runCpuTraffic(runs);
  }
}

void MemorySystem::invalidateData() {
  for (Partition& partition : units_->partitions) partition.invalidateTextures();
}

Counters MemorySystem::counters() const {
  Counters total = units_->mmu.counters();
  total += units_->crossbar.counters();
  for (const Counters& partition : partitionCounters()) total += partition;
  return total;
}

std::vector<Counters> MemorySystem::partitionCounters() const {
  std::vector<Counters> counters;
  counters.reserve(units_->drams.size());
  for (std::size_t i = 0; i < units_->drams.size(); ++i) {
    const DramBridge* bridge = units_->bridge(i);
    counters.push_back(bridge != nullptr ? bridge->counters() : units_->controller(i).counters());
    counters.back() += units_->partitions[i].counters();
  }
  return counters;
}

}  // namespace warploom
