#include "tlm/spa/read_only_cache.hpp"

#include <algorithm>
#include <utility>

namespace warploom {
namespace {

constexpr unsigned kHalfWarp = 16;

// The addresses beyond the first in each half-warp.
unsigned countReplays(const isa::Access& access) {
  if (access.layout == isa::Layout::Uniform) return 0;
  unsigned replays = 0;
  for (unsigned first = 0; first < access.lanes; first += kHalfWarp) {
    isa::LaneMask left = access.mask & (isa::firstLanes(kHalfWarp) << first);
    while (left != 0) {
      const std::uint64_t served = access.address[isa::lowestBit(left)];
      for (const unsigned lane : isa::BitsOf(left)) {
        if (access.address[lane] == served) left &= ~isa::bit(lane);
      }
      replays += left != 0 ? 1 : 0;
    }
  }
  return replays;
}

// `bytes` are those from the address `first` on.
void readLine(const isa::Access& access, isa::LaneMask lanes, std::uint64_t first,
              const std::uint8_t* bytes) {
  if (access.layout == isa::Layout::Uniform && isa::bytesOf(access.type) == 4 &&
      lanes == isa::firstLanes(access.lanes)) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes + (access.address[0] - first), sizeof word);
    isa::rowMoves().fill(access.result, word, access.lanes);
    return;
  }
  isa::loadLanes(access, lanes, [=](std::uint64_t address) { return bytes + (address - first); });
}

}  // namespace

ReadOnlyCache::ReadOnlyCache(const sc_core::sc_module_name& name, const ClockDomain& clock,
                             const Role& role, Counters& counters)
    : Clocked(name, clock),
      memory("memory", *this, {}),
      role_(role),
      counters_(counters),
      lineShift_(isa::lowestBit(role.shape.lineBytes)),
      tags_(role.shape, basename(), role.policies),
      data_(role.shape),
      fills_(role.shape) {}

tlm::tlm_sync_enum ReadOnlyCache::nb_transport_fw(WarpOperation& operation, tlm::tlm_phase& phase,
                                                  sc_core::sc_time& delay) {
  // This edge's arrivals come first, whichever of the two modules the kernel ran first.
  step(operation.issuedAt);

  const isa::Access& access = operation.accesses.front();
  operation.serialCycles = role_.replayCycles == 0 ? 0 : countReplays(access) * role_.replayCycles;
  operation.busyUntil = operation.issuedAt + operation.serialCycles;
  const isa::LaneMask missing = serveHits(access);
  ++counters_[missing == 0 ? role_.hits : role_.misses];
  if (missing == 0) {
    delay = clock().until(operation.busyUntil + role_.shape.latency);
    return tlm::TLM_COMPLETED;
  }
  misses_.push_back({&operation, access});
  misses_.back().access.mask = missing;
  mayStartFill_ = true;
  wakeAt(operation.issuedAt + 1);
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

Cycle ReadOnlyCache::tick(Cycle now) {
  step(now);
  if (mayStartFill_) return now + 1;
  return std::min(memory.nextResponseAt(), fills_.hasRead() ? memory.nextSendAt() : kNever);
}

void ReadOnlyCache::step(Cycle now) {
  if (std::exchange(steppedAt_, now) == now || misses_.empty()) return;
  if (MemoryRequest* response = memory.peekResponse(now)) {
    memory.popResponse();
    fills_.receive(*response, [&](const LineFill& fill) { completeFill(fill, now); });
  }
  if (std::exchange(mayStartFill_, false)) startFills();
  if (fills_.hasRead() && memory.canSend(now)) memory.send(fills_.takeRead());
}

// Returns the lanes that missed.
isa::LaneMask ReadOnlyCache::serveHits(const isa::Access& access) {
  isa::LaneMask missing = 0;
  for (isa::LaneMask left = access.mask; left != 0;) {
    const std::uint64_t line = access.address[isa::lowestBit(left)] >> lineShift_;
    const isa::LaneMask lanes = lanesIn(access, line);
    left &= ~lanes;
    if (const std::optional<unsigned> place = tags_.find(line)) {
      readLine(access, lanes, line << lineShift_, data_.at(*place));
    } else {
      missing |= lanes;
    }
  }
  return missing;
}

isa::LaneMask ReadOnlyCache::lanesIn(const isa::Access& access, std::uint64_t line) const {
  const auto isInside = [&](unsigned lane) { return access.address[lane] >> lineShift_ == line; };
  const bool neverFalls =
      access.layout == isa::Layout::Uniform || access.layout == isa::Layout::UnitStride;
  if (neverFalls && isInside(isa::lowestBit(access.mask)) &&
      isInside(std::bit_width(access.mask) - 1))
    return access.mask;
  isa::LaneMask lanes = 0;
  for (const unsigned lane : isa::BitsOf(access.mask)) {
    if (isInside(lane)) lanes |= isa::bit(lane);
  }
  return lanes;
}

void ReadOnlyCache::startFills() {
  for (const Miss& miss : misses_) {
    for (const unsigned lane : isa::BitsOf(miss.access.mask)) {
      if (!fills_.hasRoom()) return;
      const std::uint64_t line = miss.access.address[lane] >> lineShift_;
      if (fills_.find(line) == nullptr) fills_.start(line);
    }
  }
}

void ReadOnlyCache::completeFill(const LineFill& fill, Cycle now) {
  const bool arrived = fill.fault == isa::FaultKind::None;
  if (arrived) std::ranges::copy(fill.data, data_.at(tags_.insert(fill.line)));

  for (Miss& miss : misses_) {
    const isa::LaneMask lanes = lanesIn(miss.access, fill.line);
    if (lanes == 0) continue;
    if (arrived) {
      // Not by a look-up, which the replacement policy would take for a second use.
      readLine(miss.access, lanes, fill.line << lineShift_, fill.data.data());
    } else {
      miss.operation->fail(miss.access, fill.fault, isa::lowestBit(lanes));
    }
    miss.access.mask &= ~lanes;
    if (miss.access.mask == 0) {
      reply(*miss.operation, tlm::BEGIN_RESP,
            clock().until(now + std::max(1U, role_.shape.latency)));
    }
  }
  std::erase_if(misses_, [](const Miss& miss) { return miss.access.mask == 0; });
  mayStartFill_ = true;
}

}  // namespace warploom
