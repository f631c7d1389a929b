#include "tlm/gpu.hpp"

#include <algorithm>
#include <string>

#include "tlm/base/chip.hpp"
#include "tlm/config/instances.hpp"
#include "tlm/config/load.hpp"
#include "tlm/frontend/front_end.hpp"
#include "tlm/graphics/graphics.hpp"
#include "tlm/memory/memory_system.hpp"
#include "tlm/spa/spa.hpp"

namespace warploom {
namespace {

enum CoreClient : unsigned { kWindow, kCopies, kConstants, kFirstGraphicsClient };

// An integrator may have changed the fields since they were loaded.
void check(const Config& config, const std::vector<unsigned>& externalDrams) {
  try {
    validate(config);
  } catch (const ConfigError& error) {
    SC_REPORT_ERROR("/warploom/config", error.what());
  }
  if (isDivided(config)) {
    SC_REPORT_ERROR("/warploom/config",
                    "mig.instances divides the chip; make a Gpu for each of instancesOf(config)");
  }
  for (const unsigned partition : externalDrams) {
    const bool exists = partition < config.memory.partitions;
    if (exists && std::ranges::count(externalDrams, partition) == 1) continue;
    const std::string message = "externalDrams: partition " + std::to_string(partition) +
                                (exists ? " is listed twice" : " does not exist");
    SC_REPORT_ERROR("/warploom/config", message.c_str());
  }
}

}  // namespace

struct Gpu::Units {
  Units(const Config& config, Mode mode, SpMaker* spMaker, std::span<const unsigned> externalDrams)
      : chip(config, mode),
        frontEnd("front_end", chip),
        spa("spa", chip, spMaker),
        graphics("graphics", chip),
        memory("memory", chip, config.spa.tpcs, kFirstGraphicsClient + graphics.memory.size(),
               externalDrams) {}

  Chip chip;
  FrontEnd frontEnd;
  Spa spa;
  Graphics graphics;
  MemorySystem memory;
};

Gpu::Gpu(const sc_core::sc_module_name& name, const Config& config, Mode mode,
         const std::vector<unsigned>& externalDrams, SpMaker* spMaker)
    : sc_module(name),
      registers("registers"),
      dma("dma"),
      interrupt("interrupt"),
      reset("reset"),
      drams("dram", externalDrams.size()) {
  check(config, externalDrams);
  units_ = std::make_unique<Units>(config, mode, spMaker, externalDrams);
  auto& [chip, frontEnd, spa, graphics, memory] = *units_;

  registers.bind(frontEnd.registers);
  frontEnd.dma.bind(dma);
  frontEnd.interrupt.bind(interrupt);
  frontEnd.reset.bind(reset);
  for (std::size_t i = 0; i < drams.size(); ++i) memory.drams[i].bind(drams[i]);

  frontEnd.sms.bind(spa.work);
  frontEnd.window.bind(memory.corePorts[kWindow]);
  frontEnd.copies.bind(memory.corePorts[kCopies]);
  frontEnd.mmu.bind(memory.mmuControl);
  frontEnd.caches.bind(spa);
  frontEnd.caches.bind(memory);
  spa.memory.bind(memory.shaderPorts);
  spa.constants.bind(memory.corePorts[kConstants]);
  memory.host.bind(frontEnd.hostMemory);
  if (config.host.dramGbPerS > 0) {
    frontEnd.working().attach([this](std::uint32_t opcode) {
      units_->memory.runCpuTraffic(opcode != 0 && units_->chip.mode == Mode::Timed);
    });
  }

  frontEnd.graphics.bind(graphics.frames);
  graphics.abort.bind(frontEnd.abortFrame);
  graphics.sms.bind(spa.shading);
  for (std::size_t i = 0; i < graphics.memory.size(); ++i)
    graphics.memory[i].bind(memory.corePorts[kFirstGraphicsClient + i]);
}

Gpu::~Gpu() = default;

const Config& Gpu::config() const {
  return units_->chip.config;
}

Mode Gpu::mode() const {
  return units_->chip.mode;
}

void Gpu::setMode(Mode mode) {
  units_->chip.mode = mode;
  if (!sc_core::sc_start_of_simulation_invoked()) return;
  units_->memory.revokeDmi();
  if (mode == Mode::Fast) units_->memory.emptyL2s();
}

GpuCounters Gpu::counters() const {
  GpuCounters counters{.shaderCycles = units_->chip.shader.now(),
                       .total = units_->frontEnd.counters(),
                       .sms = units_->spa.counters(),
                       .partitions = units_->memory.partitionCounters()};
  counters.total += units_->spa.cacheCounters();
  counters.total += units_->graphics.counters();
  counters.total += units_->memory.counters();
  for (const Counters& sm : counters.sms) counters.total += sm;
  return counters;
}

WakeUps Gpu::wakeUps() const {
  const Chip& chip = units_->chip;
  WakeUps sum;
  for (const ClockDomain* clock : {&chip.core, &chip.shader, &chip.memory, &chip.link})
    sum += clock->wakeUps();
  return sum;
}

Probe<tlm::tlm_generic_payload>& Gpu::accessed() {
  return units_->frontEnd.accessed();
}

Probe<RingPacket>& Gpu::packetRead() {
  return units_->frontEnd.packetRead();
}

Probe<isa::Launch>& Gpu::kernelStarted() {
  return units_->frontEnd.kernelStarted();
}

Probe<isa::Launch, isa::Fault>& Gpu::kernelFinished() {
  return units_->frontEnd.kernelFinished();
}

Probe<unsigned, isa::Dim3, isa::Launch>& Gpu::blockStarted() {
  return units_->frontEnd.blockStarted();
}

Probe<unsigned, isa::Dim3, isa::Launch>& Gpu::blockFinished() {
  return units_->frontEnd.blockFinished();
}

Probe<RenderJob>& Gpu::frameStarted() {
  return units_->graphics.frameStarted();
}

Probe<RenderJob>& Gpu::frameFinished() {
  return units_->graphics.frameFinished();
}

Probe<unsigned, unsigned, unsigned>& Gpu::quadShaded() {
  return units_->graphics.quadShaded();
}

Probe<CopyJob, sc_core::sc_time>& Gpu::copyStarted() {
  return units_->frontEnd.copyStarted();
}

Probe<CopyJob, sc_core::sc_time>& Gpu::copyFinished() {
  return units_->frontEnd.copyFinished();
}

}  // namespace warploom
