#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "tlm/base/probe.hpp"

namespace warploom {
class Gpu;
namespace riscv {
class DebugPort;
}
}  // namespace warploom

namespace warploom::gdb {

// Lets one gdb debug the CPU, and look at the GPU. It speaks on standard error.
class Server {
 public:
  // Before simulation. It listens from now on, and the CPU waits for gdb before its first
  // instruction. Throws std::runtime_error if the port cannot be had.
  Server(std::uint16_t port, riscv::DebugPort& cpu, Gpu& gpu, std::string_view firmware);
  ~Server();

  // True when the simulation starts to wait for gdb, and false before it goes on.
  [[nodiscard]] const Probe<bool>& waiting() const;

  [[nodiscard]] bool isAttached() const;
  // By gdb, which has then paused the simulation.
  [[nodiscard]] bool wasKilled() const;

  // Tells gdb that the run is over.
  void reportExit(int status);

 private:
  class Debugger;
  std::unique_ptr<Debugger> debugger_;
};

}  // namespace warploom::gdb
