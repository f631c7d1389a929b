#pragma once

#include <tlm>

#include "tlm/base/pool.hpp"

namespace warploom {

// Sets every attribute, for an access without byte enables or streaming.
inline void setPlainAccess(tlm::tlm_generic_payload& payload, tlm::tlm_command command,
                           sc_dt::uint64 address, unsigned char* data, unsigned bytes) {
  payload.set_command(command);
  payload.set_address(address);
  payload.set_data_ptr(data);
  payload.set_data_length(bytes);
  payload.set_streaming_width(bytes);
  payload.set_byte_enable_ptr(nullptr);
  payload.set_byte_enable_length(0);
  payload.set_dmi_allowed(false);
  payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

// The memory manager for generic payloads, or for a type derived from them that adds the
// initiator's own notes. take() returns one with a single reference; release() gives it back.
template <class Payload = tlm::tlm_generic_payload>
class PayloadPool : private tlm::tlm_mm_interface {
 public:
  // The taker sets every attribute.
  Payload& take() {
    Payload& payload = pool_.take();
    payload.set_mm(this);
    payload.acquire();
    return payload;
  }
  Payload& take(tlm::tlm_command command, sc_dt::uint64 address, unsigned char* data,
                unsigned bytes) {
    Payload& payload = take();
    setPlainAccess(payload, command, address, data, bytes);
    return payload;
  }

 private:
  void free(tlm::tlm_generic_payload* payload) override {
    payload->reset();
    pool_.give(static_cast<Payload&>(*payload));
  }

  Pool<Payload> pool_;
};

}  // namespace warploom
