#pragma once

#include <tlm>

#include "tlm/base/counters.hpp"
#include "tlm/base/memory_protocol.hpp"

namespace warploom {

// On a partition's access to its DRAM: which kind of traffic it is. Safe to ignore.
struct TrafficNote : tlm::tlm_extension<TrafficNote> {
  static constexpr Counter kNone = Counter::Count;

  static Counter counterFor(const MemoryRequest& request) {
    if (request.isForTexture) return Counter::DramTextureBytes;
    switch (request.traffic) {
      case Traffic::Vertices: return Counter::DramVertexBytes;
      case Traffic::Colours: return Counter::DramColourBytes;
      case Traffic::Depths: return Counter::DramDepthBytes;
      case Traffic::Bins: return Counter::DramBinBytes;
      case Traffic::Other: break;
    }
    return kNone;
  }

  static void count(const tlm::tlm_generic_payload& access, unsigned bytes, Counters& counters) {
    const auto* note = access.get_extension<TrafficNote>();
    if (note != nullptr && note->counter != kNone) counters[note->counter] += bytes;
  }

  [[nodiscard]] tlm_extension_base* clone() const override { return new TrafficNote(*this); }
  void copy_from(const tlm_extension_base& other) override {
    counter = static_cast<const TrafficNote&>(other).counter;
  }

  Counter counter = kNone;
};

// A payload that keeps one note for life, and frees it.
struct NotedPayload : tlm::tlm_generic_payload {
  NotedPayload() : note(*new TrafficNote) { set_extension(&note); }

  TrafficNote& note;
};

}  // namespace warploom
