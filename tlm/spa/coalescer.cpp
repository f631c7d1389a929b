#include "tlm/spa/coalescer.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace warploom {
namespace {

using isa::Access;
using isa::BitsOf;
using isa::LaneMask;

std::uint64_t alignDown(std::uint64_t address, unsigned bytes) {
  return address & ~std::uint64_t{bytes - 1};
}

// Compute capability 1.0 and 1.1: thread k touches word k of an aligned segment, or every thread
// gets a transaction of its own.
class InOrder final : public Coalescer {
  void serve(const Access& access, LaneMask lanes, std::vector<Segment>& segments) const override {
    const unsigned word = isa::bytesOf(access.type);
    const unsigned span = word * kHalfWarp;
    const std::uint64_t base = alignDown(access.address[isa::lowestBit(lanes)], span);
    bool inOrder = word >= 4;
    for (const unsigned lane : BitsOf(lanes))
      inOrder &= access.address[lane] == base + lane % kHalfWarp * word;

    if (!inOrder) {
      for (const unsigned lane : BitsOf(lanes)) {
        segments.push_back({alignDown(access.address[lane], kSmallest), kSmallest, isa::bit(lane)});
      }
      return;
    }
    const unsigned bytes = std::min(span, kLargest);
    const unsigned firstLane = isa::lowestBit(lanes) / kHalfWarp * kHalfWarp;
    for (unsigned offset = 0; offset < span; offset += bytes) {
      const LaneMask served =
          lanes & (isa::firstLanes(bytes / word) << (firstLane + offset / word));
      if (served != 0) segments.push_back({base + offset, bytes, served});
    }
  }
};

// Compute capability 1.2 and 1.3: one transaction for each segment touched, halved while only one
// half of it is used.
class Segments final : public Coalescer {
  void serve(const Access& access, LaneMask lanes, std::vector<Segment>& segments) const override {
    const unsigned widest = std::min(kSmallest * isa::bytesOf(access.type), kLargest);
    while (lanes != 0) {
      const std::uint64_t leader = access.address[isa::lowestBit(lanes)];
      LaneMask served = 0;
      std::uint64_t differing = 0;
      for (const unsigned lane : BitsOf(lanes)) {
        const std::uint64_t difference = access.address[lane] ^ leader;
        if (difference >= widest) continue;
        served |= isa::bit(lane);
        differing |= difference;
      }
      unsigned bytes = widest;
      while (bytes > kSmallest && differing < bytes / 2) bytes /= 2;
      segments.push_back({alignDown(leader, bytes), bytes, served});
      lanes &= ~served;
    }
  }
};

// Lanes that repeat an earlier lane's word move to a further transaction, which is split in turn.
void separateCollisions(const Access& access, std::vector<Segment>& segments) {
  for (std::size_t i = 0; i < segments.size(); ++i) {
    Segment rest{segments[i].address, segments[i].bytes};
    std::uint64_t takenWords = 0;
    for (const unsigned lane : BitsOf(segments[i].lanes)) {
      const std::uint64_t word = isa::bit((access.address[lane] - rest.address) / 4);
      if ((takenWords & word) != 0) rest.lanes |= isa::bit(lane);
      takenWords |= word;
    }
    segments[i].lanes &= ~rest.lanes;
    if (rest.lanes != 0) segments.push_back(rest);
  }
}

}  // namespace

void Coalescer::coalesce(const Access& access, std::vector<Segment>& segments) const {
  segments.clear();
  for (unsigned first = 0; first < access.lanes; first += kHalfWarp) {
    const LaneMask lanes = access.mask & (isa::firstLanes(kHalfWarp) << first);
    if (lanes != 0) serve(access, lanes, segments);
  }
  if (access.opcode == isa::Opcode::Atom) separateCollisions(access, segments);
}

std::unique_ptr<Coalescer> makeCoalescer(std::string_view name) {
  if (name == "in_order") return std::make_unique<InOrder>();
  if (name == "segments") return std::make_unique<Segments>();
  throw std::invalid_argument("no coalescing rule is called " + std::string(name));
}

}  // namespace warploom
