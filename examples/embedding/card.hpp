// A GPU and the least that a platform must put around it.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>
#include <warploom/driver.h>

#include <string>
#include <warploom/config.hpp>
#include <warploom/gpu.hpp>

class Card : public sc_core::sc_module {
 public:
  warploom::Gpu gpu;

  Card(const sc_core::sc_module_name& name, const std::string& preset)
      : sc_module(name), gpu("gpu", warploom::loadConfig(preset)) {
    cpu_.bind(gpu.registers);
    gpu.dma.bind(memory_);
    gpu.interrupt.bind(interrupt_);
    gpu.reset.bind(reset_);
    memory_.register_b_transport(this, &Card::serveDma);
  }

  // These calls wait, so the driver must run in a SystemC thread.
  WlPlatform platform() {
    WlPlatform calls{};
    calls.context = this;
    calls.read = [](void* self, uint32_t offset, uint32_t* words, size_t count) {
      static_cast<Card*>(self)->access(tlm::TLM_READ_COMMAND, offset, words, count);
    };
    calls.write = [](void* self, uint32_t offset, const uint32_t* words, size_t count) {
      static_cast<Card*>(self)->access(tlm::TLM_WRITE_COMMAND, offset, words, count);
    };
    // In this platform a bus address is simply a pointer.
    calls.mapDma = [](void*, const void* memory, size_t, bool) -> uint64_t {
      return reinterpret_cast<uintptr_t>(memory);
    };
    calls.unmapDma = [](void*, uint64_t) {};
    calls.waitForInterrupt = [](void* self) {
      const sc_core::sc_signal<bool>& line = static_cast<Card*>(self)->interrupt_;
      if (!line.read()) sc_core::wait(line.posedge_event());
      return true;
    };
    return calls;
  }

 private:
  void access(tlm::tlm_command command, uint32_t offset, const uint32_t* words, size_t count) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(offset);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(const_cast<uint32_t*>(words)));
    payload.set_data_length(count * sizeof *words);
    payload.set_streaming_width(count * sizeof *words);
    sc_core::sc_time delay;
    cpu_->b_transport(payload, delay);
    wait(delay);
    if (!payload.is_response_ok()) SC_REPORT_ERROR("card", payload.get_response_string().c_str());
  }

  // The socket turns the GPU's non-blocking calls into these.
  void serveDma(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    auto* memory = reinterpret_cast<unsigned char*>(payload.get_address());
    const unsigned char* from = payload.is_write() ? payload.get_data_ptr() : memory;
    unsigned char* to = payload.is_write() ? memory : payload.get_data_ptr();
    const unsigned char* enables = payload.get_byte_enable_ptr();
    for (unsigned i = 0; i < payload.get_data_length(); ++i) {
      if (enables == nullptr || enables[i % payload.get_byte_enable_length()] != 0) to[i] = from[i];
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  tlm_utils::simple_initiator_socket<Card> cpu_{"cpu"};
  tlm_utils::simple_target_socket<Card> memory_{"memory"};
  sc_core::sc_signal<bool> interrupt_{"interrupt"};
  sc_core::sc_signal<bool> reset_{"reset"};
};
