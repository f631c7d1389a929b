#pragma once

#include <deque>
#include <functional>

#include "tlm/base/initiator_port.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/graphics/unit.hpp"

namespace warploom::graphics {

// A unit's way to memory. Its requests leave in order, and a fault stops the frame. In fast mode
// they go by DMI where that is granted.
class MemoryClient {
 public:
  struct Request : MemoryRequest {
    std::uint64_t virtualAddress = 0;
    unsigned tag = 0;
  };

  InitiatorPort<MemoryProtocol> port;
  // A read that faulted brings zeros.
  std::function<void(const Request&)> onRead;

  explicit MemoryClient(Unit& owner) : port("memory", owner, {}), owner_(owner) {}

  [[nodiscard]] bool hasRoom() const { return pool_.inUse() < owner_.config().graphics.requests; }
  [[nodiscard]] bool isIdle() const { return pool_.inUse() == 0; }

  void read(std::uint64_t address, unsigned bytes, Traffic traffic, unsigned tag);
  // Writes those of a line's 32 words that have their bit in `mask`, which is not empty.
  void writeLine(std::uint64_t address, const std::uint32_t* words, std::uint32_t mask,
                 Traffic traffic);
  void exchange();

 private:
  Request& queue(MemoryRequest::Kind kind, std::uint64_t address, unsigned bytes, Traffic traffic);
  bool performDirectly(Request& request);
  void finish(Request& request);

  Unit& owner_;
  Pool<Request> pool_;
  std::deque<Request*> unsent_;
};

inline constexpr unsigned kLineBytes = MemoryRequest::kMaxBytes;
inline constexpr unsigned kLineWords = kLineBytes / 4;
inline constexpr std::uint32_t kWholeLine = ~std::uint32_t{0};
using LineWords = std::array<std::uint32_t, kLineWords>;

}  // namespace warploom::graphics
