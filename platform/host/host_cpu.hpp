#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstdint>
#include <deque>
#include <span>
#include <systemc>
#include <tlm>
#include <vector>

namespace warploom {

// Stands in for code that runs outside the SystemC kernel. That code queues steps between calls of
// sc_start; this module takes them in order, and pauses the simulation after the last.
class HostCpu : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<HostCpu> socket;
  sc_core::sc_in<bool> interrupt;

  explicit HostCpu(const sc_core::sc_module_name& name);

  // Time to pass before the next step.
  void spend(const sc_core::sc_time& time) { owed_ += time; }
  // `words` must last until the step has been taken.
  void read(std::uint32_t offset, std::span<std::uint32_t> words);
  void write(std::uint32_t offset, std::span<const std::uint32_t> words);
  void waitForInterrupt();
  // No step: it happens at once, by debug transport. Returns whether every byte was moved.
  bool accessInPlace(tlm::tlm_command command, std::uint64_t offset, std::span<std::uint8_t> bytes);

  [[nodiscard]] bool isIdle() const { return steps_.empty(); }
  [[nodiscard]] bool isWaitingForInterrupt() const { return waiting_; }
  void stopWaiting();

 private:
  SC_HAS_PROCESS(HostCpu);

  struct Step {
    enum class Kind : std::uint8_t { Read, Write, Wait };

    Kind kind;
    std::uint32_t offset = 0;
    std::span<std::uint32_t> toRead{};
    std::vector<std::uint32_t> toWrite{};
    sc_core::sc_time after{};
  };

  void queue(Step step);
  void run();
  void take(Step& step);
  void access(tlm::tlm_command command, std::uint32_t offset, std::span<std::uint32_t> words);

  std::deque<Step> steps_;
  sc_core::sc_time owed_;
  sc_core::sc_event resume_;
  bool waiting_ = false;
};

}  // namespace warploom
