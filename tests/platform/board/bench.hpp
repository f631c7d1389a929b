// A bus with RAM on it, and a thread that stands in for the CPU.
#pragma once

#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <functional>
#include <utility>
#include <vector>

#include "platform/board/bus.hpp"
#include "platform/board/ram.hpp"

namespace warploom::board {

struct Access : tlm::tlm_generic_payload {
  Access(tlm::tlm_command command, std::uint64_t address, unsigned bytes, std::uint64_t data = 0)
      : value(data) {
    set_command(command);
    set_address(address);
    set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    set_data_length(bytes);
    set_streaming_width(bytes);
  }

  std::uint64_t value;
};

class Initiator : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Initiator> socket{"socket"};
  std::vector<std::pair<std::uint64_t, std::uint64_t>> invalidated;
  std::function<void()> script;

  explicit Initiator(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_invalidate_direct_mem_ptr(this, &Initiator::invalidate);
    SC_THREAD(run);
  }

  tlm::tlm_response_status send(Access& access) {
    sc_core::sc_time delay;
    socket->b_transport(access, delay);
    return access.get_response_status();
  }
  tlm::tlm_response_status tryRead(std::uint64_t address, unsigned bytes = 4) {
    Access access(tlm::TLM_READ_COMMAND, address, bytes);
    return send(access);
  }
  std::uint64_t read(std::uint64_t address, unsigned bytes = 4) {
    Access access(tlm::TLM_READ_COMMAND, address, bytes);
    EXPECT_EQ(send(access), tlm::TLM_OK_RESPONSE) << address;
    return access.value;
  }
  void write(std::uint64_t address, std::uint64_t value, unsigned bytes = 4) {
    Access access(tlm::TLM_WRITE_COMMAND, address, bytes, value);
    EXPECT_EQ(send(access), tlm::TLM_OK_RESPONSE) << address;
  }
  std::uint64_t peek(std::uint64_t address, unsigned bytes = 4) {
    Access access(tlm::TLM_READ_COMMAND, address, bytes);
    EXPECT_EQ(socket->transport_dbg(access), bytes) << address;
    return access.value;
  }
  bool askForDmi(std::uint64_t address, tlm::tlm_dmi& dmi) {
    Access access(tlm::TLM_READ_COMMAND, address, 4);
    return socket->get_direct_mem_ptr(access, dmi);
  }

 private:
  SC_HAS_PROCESS(Initiator);

  void run() {
    if (script) script();
  }
  void invalidate(sc_dt::uint64 first, sc_dt::uint64 last) {
    invalidated.emplace_back(first, last);
  }
};

class Bench : public testing::Test {
 protected:
  Bench() {
    cpu.socket.bind(bus.cpu);
    bus.map(kRam, Bus::Kind::Memory, ram.socket);
  }

  void run(const std::function<void()>& script) {
    bool finished = false;
    cpu.script = [&] {
      script();
      finished = true;
    };
    sc_core::sc_start();
    EXPECT_TRUE(finished);
  }

  static void settle() { sc_core::wait(1, sc_core::SC_NS); }

  Initiator cpu{"cpu"};
  Initiator dma{"dma"};
  Bus bus{"bus"};
  Ram ram{"ram", kRam.bytes};
};

}  // namespace warploom::board
