#include "tlm/graphics/memory_client.hpp"

#include <bit>
#include <cstring>

namespace warploom::graphics {
namespace {

using Kind = MemoryRequest::Kind;

constexpr unsigned kSectorWords = 8;

}  // namespace

void MemoryClient::read(std::uint64_t address, unsigned bytes, Traffic traffic, unsigned tag) {
  queue(Kind::Read, address, bytes, traffic).tag = tag;
}

// Sectors at either end that have nothing to write stay behind.
void MemoryClient::writeLine(std::uint64_t address, const std::uint32_t* words, std::uint32_t mask,
                             Traffic traffic) {
  const unsigned first = std::countr_zero(mask) / kSectorWords * kSectorWords;
  const unsigned end = kLineWords - std::countl_zero(mask) / kSectorWords * kSectorWords;
  Request& request = queue(Kind::Write, address + 4 * first, 4 * (end - first), traffic);
  std::memcpy(request.data.data(), words + first, request.bytes);
  for (unsigned word = first; word < end; ++word) {
    std::memset(&request.enables[4 * (word - first)],
                (mask >> word & 1) != 0 ? MemoryRequest::kEnabled : 0, 4);
  }
}

MemoryClient::Request& MemoryClient::queue(Kind kind, std::uint64_t address, unsigned bytes,
                                           Traffic traffic) {
  Request& request = *unsent_.emplace_back(&pool_.take());
  request.reset(kind, address, bytes);
  request.traffic = traffic;
  request.virtualAddress = address;
  owner_.noteMove();
  return request;
}

void MemoryClient::exchange() {
  while (owner_.due(port.nextResponseAt())) {
    auto& response = static_cast<Request&>(*port.peekResponse(owner_.now()));
    port.popResponse();
    finish(response);
  }
  while (!unsent_.empty()) {
    Request& request = *unsent_.front();
    if (owner_.isFast() && performDirectly(request)) {
      finish(request);
    } else if (owner_.due(port.nextSendAt())) {
      port.send(request);
    } else {
      return;
    }
    unsent_.pop_front();
    owner_.noteMove();
  }
}

bool MemoryClient::performDirectly(Request& request) {
  tlm::tlm_dmi dmi;
  const bool writes = request.kind == Kind::Write;
  if (!port->get_direct_mem_ptr(request, dmi) ||
      !(writes ? dmi.is_write_allowed() : dmi.is_read_allowed()) ||
      dmi.get_end_address() < request.address + request.bytes - 1) {
    return false;
  }
  std::uint8_t* bytes = dmi.get_dmi_ptr() + (request.address - dmi.get_start_address());
  if (!writes) std::memcpy(request.data.data(), bytes, request.bytes);
  for (unsigned i = 0; writes && i < request.bytes; i += 4) {
    if (request.enables[i] != 0) std::memcpy(bytes + i, &request.data[i], 4);
  }
  return true;
}

void MemoryClient::finish(Request& request) {
  const bool writes = request.kind == Kind::Write;
  if (request.fault != isa::FaultKind::None) {
    owner_.frame().fail(
        {.kind = request.fault, .address = request.virtualAddress, .isWrite = writes});
    request.data = {};
  }
  if (!writes) onRead(request);
  pool_.give(request);
  owner_.noteMove();
}

}  // namespace warploom::graphics
