#include "tlm/memory/memory_system.hpp"

#include "tlm/memory/crossbar.hpp"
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
          .latency = config.crossbar.latency,
          .queue = config.crossbar.queue};
}

Crossbar::Route routeByAddress(const Config::Memory& memory) {
  return [map = AddressMap(memory.partitions, memory.interleaveBytes),
          host = memory.partitions](const MemoryRequest& request) {
    return request.inHostMemory ? host : map.partitionOf(request.address);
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
  Units(const Chip& chip, unsigned shaderClients, unsigned coreClients)
      : memory(chip.config.videoMemoryBytes()),
        mmu("mmu", chip, shaderClients, coreClients),
        crossbar("crossbar", chip.core, crossbarShape(chip.config, shaderClients + coreClients),
                 routeByAddress(chip.config.memory)),
        partitions("partition", chip.config.memory.partitions,
                   [&](const char* name, std::size_t) { return new Partition(name, chip); }),
        controllers("dram", partitions.size(), [&](const char* name, std::size_t index) {
          return new DramController(name, chip, memory, index);
        }) {
    for (std::size_t i = 0; i < mmu.outputs.size(); ++i) mmu.outputs[i].bind(crossbar.inputs[i]);
    mmu.tables.bind(crossbar.inputs[mmu.outputs.size()]);
    for (std::size_t i = 0; i < partitions.size(); ++i) {
      crossbar.outputs[i].bind(partitions[i].socket);
      partitions[i].dram.bind(controllers[i].socket);
      // All controllers share one store, so a grant need not stop at a partition's edge.
      partitions[i].socket.onDmi = [this](MemoryRequest&, tlm::tlm_dmi& dmi) {
        return grantWhole(memory, dmi);
      };
    }
  }

  VideoMemory memory;
  Mmu mmu;
  Crossbar crossbar;
  sc_core::sc_vector<Partition> partitions;
  sc_core::sc_vector<DramController> controllers;
};

MemorySystem::MemorySystem(const sc_core::sc_module_name& name, const Chip& chip,
                           unsigned shaderClients, unsigned coreClients)
    : sc_module(name),
      shaderPorts("shader_port", shaderClients),
      corePorts("core_port", coreClients),
      host("host"),
      mmuControl("mmu_control"),
      units_(std::make_unique<Units>(chip, shaderClients, coreClients)) {
  Mmu& mmu = units_->mmu;
  for (unsigned i = 0; i < shaderClients; ++i) shaderPorts[i].bind(mmu.inputs[i]);
  for (unsigned i = 0; i < coreClients; ++i) corePorts[i].bind(mmu.inputs[shaderClients + i]);
  units_->crossbar.outputs[units_->partitions.size()].bind(host);
  mmuControl.bind(mmu);
}

MemorySystem::~MemorySystem() = default;

void MemorySystem::revokeDmi() {
  units_->mmu.revokeDmi();
}

Counters MemorySystem::counters() const {
  Counters total = units_->mmu.counters();
  total += units_->crossbar.counters();
  for (const Counters& partition : partitionCounters()) total += partition;
  return total;
}

std::vector<Counters> MemorySystem::partitionCounters() const {
  std::vector<Counters> counters;
  counters.reserve(units_->controllers.size());
  for (const auto& controller : units_->controllers) counters.push_back(controller.counters());
  return counters;
}

Probe<DramCommand>& MemorySystem::dramCommands(unsigned partition) {
  return units_->controllers.at(partition).commands();
}

}  // namespace warploom
