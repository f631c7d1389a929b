#pragma once

#include <tlm>

#include "tlm/base/memory_protocol.hpp"

namespace warploom {

// One of the GPU's requests as the base protocol has it. An atomic is a read and then a write.
class DmaTransfer : public tlm::tlm_generic_payload {
 public:
  // Sets every attribute, for the request's first access.
  void begin(MemoryRequest& request);
  // Takes in the host's response. True if this is now an atomic's write, to be sent in turn.
  bool advance();

  [[nodiscard]] MemoryRequest& request() const { return *request_; }

 private:
  void prepare(tlm::tlm_command command, unsigned char* data);

  MemoryRequest* request_ = nullptr;
  MemoryRequest::Bytes memory_{};  // an atomic's copy of what it changes
};

}  // namespace warploom
