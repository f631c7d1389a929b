#include "tlm/frontend/dma_transfer.hpp"

#include <algorithm>

#include "tlm/base/payload_pool.hpp"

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
  setPlainAccess(*this, command, request_->address, data, bytes);
  if (!partial) return;
  set_byte_enable_ptr(enables);
  set_byte_enable_length(bytes);
}

}  // namespace warploom
