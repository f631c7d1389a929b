#include "platform/board/board.hpp"

#include <deque>

#include "platform/board/bus.hpp"
#include "platform/board/clint.hpp"
#include "platform/board/elf_loader.hpp"
#include "platform/board/exit_device.hpp"
#include "platform/board/pci_function.hpp"
#include "platform/board/plic.hpp"
#include "platform/board/ram.hpp"
#include "platform/board/uart.hpp"
#include "platform/riscv/cpu.hpp"
#include "tlm/gpu.hpp"

namespace warploom::board {

struct Board::Parts {
  Parts(const Config& config, Mode mode, SpMaker* spMaker) : gpu("gpu", config, mode, {}, spMaker) {
    mapDevices();
    plugInGpu();
    wireInterrupts();
    cpu.setTimeSource(std::bind_front(&Clint::countAt, &clint));
  }

  void mapDevices() {
    cpu.socket.bind(bus.cpu);
    bus.map(kRam, Bus::Kind::Memory, ram.socket);
    bus.map(kExitDevice, Bus::Kind::Device, exit.socket);
    bus.map(kClint, Bus::Kind::Device, clint.socket);
    bus.map(kPlic, Bus::Kind::Device, plic.socket);
    bus.map(kUart, Bus::Kind::Device, uart.socket);
    bus.map(kEcam, Bus::Kind::Device, pci.ecam);
    bus.map(kPciWindow, Bus::Kind::Device, pci.window);
  }

  void plugInGpu() {
    pci.registers.bind(gpu.registers);
    gpu.dma.bind(pci.dma);
    pci.upstream.bind(bus.dma);
    pci.interrupt.bind(drivenBy(gpu.interrupt, "gpu_interrupt"));
    gpu.reset.bind(drivenBy(pci.reset.out, "gpu_reset"));
  }

  void wireInterrupts() {
    plic.connect(kUartSource, drivenBy(uart.interrupt.out, "uart_interrupt"));
    plic.connect(kGpuSource, drivenBy(pci.inta.out, "inta"));
    plic.completed.attach([this](unsigned source) {
      if (source == kGpuSource) pci.noteCompletion();
    });
    cpu.softwareInterrupt.bind(drivenBy(clint.software.out, "software_interrupt"));
    cpu.timerInterrupt.bind(drivenBy(clint.timer.out, "timer_interrupt"));
    cpu.externalInterrupt.bind(drivenBy(plic.interrupt.out, "external_interrupt"));
  }

  sc_core::sc_signal<bool>& drivenBy(sc_core::sc_out<bool>& output, const char* name) {
    output.bind(signals.emplace_back(name));
    return signals.back();
  }

  riscv::Cpu cpu{"cpu"};
  Bus bus{"bus"};
  Ram ram{"ram", kRam.bytes};
  ExitDevice exit{"exit"};
  Clint clint{"clint"};
  Plic plic{"plic"};
  Uart uart{"uart"};
  PciFunction pci{"pci"};
  Gpu gpu;
  std::deque<sc_core::sc_signal<bool>> signals;
};

Board::Board(const sc_core::sc_module_name& name, const Config& config, Mode mode, SpMaker* spMaker)
    : sc_module(name), parts_(std::make_unique<Parts>(config, mode, spMaker)) {}

Board::~Board() = default;

void Board::load(const std::filesystem::path& firmware) {
  parts_->cpu.debugPort().setPc(loadElf(firmware, kRam.base, parts_->ram.contents()));
}

riscv::Cpu& Board::cpu() {
  return parts_->cpu;
}

Gpu& Board::gpu() {
  return parts_->gpu;
}

Uart& Board::uart() {
  return parts_->uart;
}

PciFunction& Board::pci() {
  return parts_->pci;
}

std::optional<int> Board::exitStatus() const {
  return parts_->exit.status();
}

}  // namespace warploom::board
