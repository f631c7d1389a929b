#include "tlm/frontend/front_end.hpp"

#include "tlm/base/crossing.hpp"
#include "tlm/frontend/command_processor.hpp"
#include "tlm/frontend/compute_distributor.hpp"
#include "tlm/frontend/copy_engine.hpp"
#include "tlm/frontend/host_interface.hpp"

namespace warploom {
namespace {

enum DmaClient : unsigned { kRing, kMemorySystem, kCopies, kDmaClients };

}  // namespace

struct FrontEnd::Units {
  explicit Units(const Chip& chip)
      : registers("register_file", chip.config),
        host("host_interface", chip, registers, mistakes, kDmaClients),
        ringReader("ring_reader", chip, crossing(chip)),
        commands("command_processor", chip, registers, mistakes,
                 [this](MemoryRequest& read) { return copy.memory->transport_dbg(read) != 0; }),
        copy("copy_engine", chip),
        compute("compute_distributor", chip),
        abortCopy("abort_copy"),
        abortShading("abort_shading") {}

  Mistakes mistakes;
  RegisterFile registers;
  HostInterface host;
  BurstPort ringReader;
  CommandProcessor commands;
  CopyEngine copy;
  ComputeDistributor compute;
  sc_core::sc_signal<bool> abortCopy;
  sc_core::sc_signal<bool> abortShading;
};

FrontEnd::FrontEnd(const sc_core::sc_module_name& name, const Chip& chip)
    : sc_module(name),
      registers("registers"),
      dma("dma"),
      interrupt("interrupt"),
      reset("reset"),
      window("window"),
      copies("copies"),
      hostMemory("host_memory"),
      mmu("mmu"),
      sms("sms", chip.config.smCount()),
      units_(std::make_unique<Units>(chip)) {
  auto& [mistakes, registerFile, host, ringReader, commands, copy, compute, abortCopy,
         abortShading] = *units_;

  registers.bind(host.socket);
  host.interrupt.bind(interrupt);
  host.window.memory.bind(window);
  host.windowWritten.attach([this] { units_->commands.noteWindowWrite(); });
  host.link.dma.bind(dma);
  hostMemory.bind(host.link.clients[kMemorySystem]);

  commands.ring.bind(ringReader);
  commands.window.bind(host.window);
  commands.copy.bind(copy);
  commands.compute.bind(compute);
  commands.graphics.bind(graphics);
  abortFrame.bind(abortShading);
  commands.mmu.bind(mmu);
  commands.reset.bind(reset);
  commands.abortCopy.bind(abortCopy);
  commands.abortFrame.bind(abortShading);
  ringReader.memory.bind(host.link.clients[kRing]);

  copy.memory.bind(copies);
  copy.host.bind(host.link.clients[kCopies]);
  copy.abort.bind(abortCopy);

  for (std::size_t sm = 0; sm < sms.size(); ++sm) compute.sms[sm].bind(sms[sm]);
  compute.caches.bind(caches);
}

FrontEnd::~FrontEnd() = default;

Counters FrontEnd::counters() const {
  Counters total = units_->host.link.counters();
  total += units_->commands.counters();
  total += units_->copy.counters();
  return total;
}

Probe<tlm::tlm_generic_payload>& FrontEnd::accessed() {
  return units_->host.accessed;
}

Probe<RingPacket>& FrontEnd::packetRead() {
  return units_->commands.packetRead;
}

Probe<std::uint32_t>& FrontEnd::working() {
  return units_->commands.working;
}

Probe<isa::Launch>& FrontEnd::kernelStarted() {
  return units_->compute.kernelStarted;
}

Probe<isa::Launch, isa::Fault>& FrontEnd::kernelFinished() {
  return units_->compute.kernelFinished;
}

Probe<unsigned, isa::Dim3, isa::Launch>& FrontEnd::blockStarted() {
  return units_->compute.blockStarted;
}

Probe<unsigned, isa::Dim3, isa::Launch>& FrontEnd::blockFinished() {
  return units_->compute.blockFinished;
}

Probe<CopyJob, sc_core::sc_time>& FrontEnd::copyStarted() {
  return units_->copy.copyStarted;
}

Probe<CopyJob, sc_core::sc_time>& FrontEnd::copyFinished() {
  return units_->copy.copyFinished;
}

}  // namespace warploom
