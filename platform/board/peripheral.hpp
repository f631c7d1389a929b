#pragma once

#include <tlm_utils/simple_target_socket.h>

#include <cstdint>
#include <functional>
#include <map>
#include <systemc>
#include <tlm>

namespace warploom::board {

// Refuses byte enables and streaming, which no device of the board has. True if it did.
bool refuseIrregular(tlm::tlm_generic_payload& access);

// Brings the caller up to the simulation's time, and afterwards lets it wait for the time that an
// access takes, during which the interrupt lines settle.
void performInStep(sc_core::sc_time& delay, const std::function<void()>& perform);

// An output that any process may set.
class Line : public sc_core::sc_module {
 public:
  sc_core::sc_out<bool> out{"out"};

  explicit Line(const sc_core::sc_module_name& name);
  void set(bool level);

 private:
  SC_HAS_PROCESS(Line);
  void drive() { out.write(level_); }

  sc_core::sc_event changed_;
  bool level_ = false;
};

// A device that is a set of little-endian registers. An access may take any part of one register;
// all else is an address error. Debug transport reads, without side effects, and cannot write.
class Peripheral : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Peripheral> socket{"socket"};

 protected:
  struct Register {
    unsigned bytes = 4;
    std::function<std::uint64_t()> read{};       // none: reads as 0
    std::function<void(std::uint64_t)> write{};  // none: ignores writes
    std::function<void()> afterRead{};
  };

  explicit Peripheral(const sc_core::sc_module_name& name);

  void declare(std::uint64_t offset, Register declared);
  // A register that keeps the bits of `writable` in `value`, and does no more.
  static Register plain(unsigned bytes, std::uint64_t& value, std::uint64_t writable);

  // Brings the device's outputs up to date.
  virtual void afterAccess() {}

 private:
  using Registers = std::map<std::uint64_t, Register>;

  void transport(tlm::tlm_generic_payload& access, sc_core::sc_time& delay);
  unsigned debug(tlm::tlm_generic_payload& access);
  [[nodiscard]] const Registers::value_type* find(const tlm::tlm_generic_payload& access) const;
  static void read(const Registers::value_type& from, tlm::tlm_generic_payload& access);
  static void write(const Registers::value_type& to, const tlm::tlm_generic_payload& access);

  Registers registers_;  // by offset
};

}  // namespace warploom::board
