#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <systemc>

#include "tlm/base/mode.hpp"
#include "tlm/config/config.hpp"

namespace warploom {
class Gpu;
class SpMaker;
namespace riscv {
class Cpu;
}
}  // namespace warploom

namespace warploom::board {

class PciFunction;
class Uart;

// A RISC-V system with the GPU as a PCI function. While the CPU sleeps and no device is at work, it
// schedules no event. Debug transport from the CPU's socket reaches every device.
class Board : public sc_core::sc_module {
 public:
  Board(const sc_core::sc_module_name& name, const Config& config, Mode mode,
        SpMaker* spMaker = nullptr);
  ~Board() override;

  // Before simulation: copies an ELF file into RAM, and points the CPU at its entry. Throws
  // std::runtime_error.
  void load(const std::filesystem::path& firmware);

  riscv::Cpu& cpu();
  Gpu& gpu();
  Uart& uart();
  PciFunction& pci();

  // Set once the firmware has written to the exit device, which also pauses the simulation.
  [[nodiscard]] std::optional<int> exitStatus() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warploom::board
