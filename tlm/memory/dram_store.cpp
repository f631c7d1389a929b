#include "tlm/memory/dram_store.hpp"

#include <algorithm>
#include <cstring>

#include "tlm/memory/byte_mask.hpp"

namespace warploom {

DramStore::DramStore(VideoMemory& memory, const Config& config, unsigned partition)
    : memory_(memory),
      map_(config),
      partition_(partition),
      bytes_(map_.bytesOf(partition, memory.size())),
      runBytes_(std::min(config.memory.interleaveBytes, config.dram.rowBytes)) {}

tlm::tlm_response_status DramStore::check(const tlm::tlm_generic_payload& payload) const {
  const unsigned length = payload.get_data_length();
  if (payload.get_address() >= bytes_) return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  if (!payload.is_read() && !payload.is_write()) return tlm::TLM_COMMAND_ERROR_RESPONSE;
  if (length == 0 || length > roomAt(payload.get_address()) ||
      payload.get_streaming_width() < length) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0) {
    return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  }
  return payload.get_data_ptr() == nullptr ? tlm::TLM_GENERIC_ERROR_RESPONSE : tlm::TLM_OK_RESPONSE;
}

void DramStore::transfer(tlm::tlm_generic_payload& payload) {
  std::uint8_t* cells = cellsAt(payload.get_address());
  std::uint8_t* to = payload.is_write() ? cells : payload.get_data_ptr();
  const std::uint8_t* from = payload.is_write() ? payload.get_data_ptr() : cells;
  const unsigned length = payload.get_data_length();
  const std::uint8_t* enables = payload.get_byte_enable_ptr();
  if (enables == nullptr) {
    std::memcpy(to, from, length);
    return;
  }
  const unsigned period = payload.get_byte_enable_length();
  for (unsigned start = 0; start < length; start += period) {
    copyEnabled(to + start, from + start, enables, std::min(period, length - start));
  }
}

unsigned DramStore::inspect(tlm::tlm_generic_payload& payload) {
  if (!payload.is_read() && !payload.is_write()) return 0;
  unsigned done = 0;
  while (done < payload.get_data_length() && payload.get_address() + done < bytes_) {
    const std::uint64_t local = payload.get_address() + done;
    const auto count = std::min<std::uint64_t>(payload.get_data_length() - done, roomAt(local));
    if (payload.is_write()) {
      std::memcpy(cellsAt(local), payload.get_data_ptr() + done, count);
    } else {
      std::memcpy(payload.get_data_ptr() + done, cellsAt(local), count);
    }
    done += count;
  }
  return done;
}

}  // namespace warploom
