#pragma once

#include <span>

#include "tlm/base/engine.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/frontend/place.hpp"

namespace warploom {

struct Burst {
  MemoryRequest::Kind kind = MemoryRequest::Kind::Read;
  Place place;
  std::span<std::uint8_t> data;
  isa::FaultKind fault = isa::FaultKind::None;
};

// Lets threads, in turn, read or write a few lines of memory in one blocking call, in either mode.
class BurstPort : public Engine<Burst> {
 public:
  InitiatorPort<MemoryProtocol> memory;

  BurstPort(const sc_core::sc_module_name& name, const Chip& chip, LinkShape responses);

  void b_transport(Burst& burst, sc_core::sc_time& delay) override;
  // Takes no time. Returns the bytes transferred.
  unsigned debug(Burst& burst);

 private:
  Cycle advance(Cycle now) override;

  sc_core::sc_mutex turn_;
  Burst* burst_ = nullptr;
  std::uint64_t sent_ = 0;
  Pool<Piece> pieces_;
};

}  // namespace warploom
