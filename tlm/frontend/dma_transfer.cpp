#include "tlm/frontend/dma_transfer.hpp"

#include <algorithm>

namespace warploom {

using Kind = MemoryRequest::Kind;

void DmaTransfer::begin(MemoryRequest& request) {
  request_ = &request;
  prepare(request.kind == Kind::Write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
          request.kind == Kind::Atomic ? memory_.data() : request.data.data());
}

bool DmaTransfer::advance() {
  if (!is_response_ok()) {
    request_->fault = isa::FaultKind::BusError;
    return false;
  }
  if (request_->kind != Kind::Atomic || is_write()) return false;
  applyAtomics(*request_, memory_);
  prepare(tlm::TLM_WRITE_COMMAND, memory_.data());
  return true;
}

void DmaTransfer::prepare(tlm::tlm_command command, unsigned char* data) {
  const unsigned bytes = request_->bytes;
  unsigned char* enables = request_->enables.data();
  const bool partial =
      command == tlm::TLM_WRITE_COMMAND && std::find(enables, enables + bytes, 0) < enables + bytes;
  set_command(command);
  set_address(request_->address);
  set_data_ptr(data);
  set_data_length(bytes);
  set_streaming_width(bytes);
  set_byte_enable_ptr(partial ? enables : nullptr);
  set_byte_enable_length(partial ? bytes : 0);
  set_dmi_allowed(false);
  set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
}

}  // namespace warploom
