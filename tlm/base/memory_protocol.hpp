// Traffic between the GPU's clients and its partitions. It has the base protocol's four phases,
// and a payload of its own because it needs atomics. Every request is answered, writes too.
#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <cstdint>
#include <tlm>

#include "tlm/isa/launch.hpp"

namespace warploom {

// What a request is for, as far as the counters of DRAM traffic tell kinds apart.
enum class Traffic : std::uint8_t { Other, Vertices, Colours, Depths, Bins };

struct MemoryRequest {
  static constexpr unsigned kMaxBytes = 128;
  static constexpr std::uint8_t kEnabled = TLM_BYTE_ENABLED;
  using Bytes = std::array<std::uint8_t, kMaxBytes>;

  enum class Kind : std::uint8_t { Read, Write, Atomic };

  // Sets everything but the contents. The bytes lie within one aligned block of kMaxBytes.
  void reset(Kind newKind, std::uint64_t virtualAddress, unsigned length) {
    kind = newKind;
    address = virtualAddress;
    bytes = length;
    isPhysical = false;
    inHostMemory = false;
    isForTexture = false;
    traffic = Traffic::Other;
    fault = isa::FaultKind::None;
    route.clear();
  }

  Kind kind = Kind::Read;
  std::uint64_t address = 0;  // the MMU replaces a virtual address
  unsigned bytes = 0;
  bool isPhysical = false;
  bool inHostMemory = false;  // with isPhysical: the address is one on the host's bus
  bool isForTexture = false;  // a Read that the partition's texture cache may answer
  Traffic traffic = Traffic::Other;
  isa::FaultKind fault = isa::FaultKind::None;

  // Each switch notes the port that the request came in by, and takes the note off on the way back.
  boost::container::static_vector<std::uint16_t, 6> route;

  // Indexed from `address`. An atomic brings its operands in `data` and returns the old values.
  Bytes data{};
  Bytes enables{};  // Write and Atomic: kEnabled or 0
  Bytes swap{};     // what a successful Cas stores
  isa::Atomic atomic = isa::Atomic::Add;
  isa::Type type = isa::Type::U32;
};

// Applies an atomic to the enabled words of `memory`, and leaves their old values in the request.
// Returns how many they were.
unsigned applyAtomics(MemoryRequest& request, MemoryRequest::Bytes& memory);

// In fast mode, b_transport performs a request, and get_direct_mem_ptr (for a Read or a Write)
// grants a range in the caller's own kind of address. A refusal means "use b_transport", which
// also reports any fault.
struct MemoryProtocol {
  using tlm_payload_type = MemoryRequest;
  using tlm_phase_type = tlm::tlm_phase;
};

using MemoryInitiatorSocket = tlm::tlm_initiator_socket<32, MemoryProtocol>;
using MemoryTargetSocket = tlm::tlm_target_socket<32, MemoryProtocol>;

}  // namespace warploom
