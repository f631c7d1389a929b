#include "tlm/spa/texture_l1.hpp"

#include <algorithm>

namespace warploom {

using isa::kQuadLanes;

static_assert(isa::Footprints::kMaxTaps * kQuadLanes <= 64);

TextureL1::TextureL1(const Config& config)
    : shape_(config.textureL1),
      cache_(shape_, shape_.lineBytes, "texture_l1", config.policies.get()),
      unsent_(shape_.misses) {}

bool TextureL1::lookUp(Client& client, unsigned firstLane, Cycle sendAt, Counters& counters) {
  if (asked_ == needs_.size()) listNeeds(client, firstLane);
  for (; asked_ < needs_.size(); ++asked_) {
    if (!ask(needs_[asked_], sendAt, counters)) return false;
  }
  return true;
}

// In the order in which the taps, and within each the lanes, first need the lines.
void TextureL1::listNeeds(Client& client, unsigned firstLane) {
  needs_.clear();
  asked_ = 0;
  unsigned firstTexel = 0;
  for (const isa::Access& tap : client.fetch.taps()) {
    for (const unsigned lane : isa::BitsOf(tap.mask >> firstLane & isa::firstLanes(kQuadLanes))) {
      const std::uint64_t line = lineOf(tap.address[firstLane + lane]);
      auto need = needs_.rbegin();
      while (need != needs_.rend() && need->line != line) ++need;
      if (need == needs_.rend()) {
        needs_.push_back({&client, firstLane, line, isa::bit(firstTexel + lane)});
      } else {
        need->texels |= isa::bit(firstTexel + lane);
      }
    }
    firstTexel += kQuadLanes;
  }
}

bool TextureL1::ask(const Need& need, Cycle sendAt, Counters& counters) {
  const std::uint64_t line = need.line;
  if (const std::uint8_t* bytes = cache_.find(line)) {
    ++counters[Counter::TextureL1Hits];
    deliver(need, bytes);
    return true;
  }
  const auto underWay = std::ranges::find(misses_, line, &Miss::line);
  Miss* miss = underWay != misses_.end() ? *underWay : nullptr;
  if (miss == nullptr && misses_.size() == shape_.misses) return false;
  ++counters[miss != nullptr ? Counter::TextureL1Hits : Counter::TextureL1Misses];
  if (miss == nullptr) {
    miss = &pool_.take();
    miss->reset(MemoryRequest::Kind::Read, line, shape_.lineBytes);
    miss->isForTexture = true;
    miss->line = line;
    miss->at = sendAt;
    miss->waiters.clear();
    misses_.push_back(miss);
    unsent_.push_back(miss);
  }
  miss->waiters.push_back(need);
  ++need.client->awaitedLines;
  return true;
}

MemoryRequest& TextureL1::takeMiss() {
  Miss& miss = *unsent_.front();
  unsent_.pop_front();
  return miss;
}

void TextureL1::fill(MemoryRequest& response) {
  auto& miss = static_cast<Miss&>(response);
  const bool arrived = miss.fault == isa::FaultKind::None;
  if (arrived) cache_.fill(miss.line, miss.data.data());
  for (const Need& waiter : miss.waiters) {
    if (arrived) {
      deliver(waiter, miss.data.data());
    } else {
      fail(waiter, miss.fault);
    }
    --waiter.client->awaitedLines;
  }
  std::erase(misses_, &miss);
  pool_.give(miss);
}

void TextureL1::deliver(const Need& need, const std::uint8_t* bytes) {
  const std::span<const isa::Access> taps = need.client->fetch.taps();
  const auto locate = [&](std::uint64_t address) { return bytes + (address - need.line); };
  for (const unsigned texel : isa::BitsOf(need.texels)) {
    const isa::Access& tap = taps[texel / kQuadLanes];
    const unsigned lane = need.firstLane + texel % kQuadLanes;
    if (tap.type == isa::Type::U32) {
      std::memcpy(&tap.result[lane], locate(tap.address[lane]), 4);
    } else {
      isa::loadLanes(tap, isa::bit(lane), locate);
    }
  }
}

void TextureL1::fail(const Need& need, isa::FaultKind kind) {
  if (need.client->fault) return;
  const unsigned texel = isa::lowestBit(need.texels);
  const isa::Access& tap = need.client->fetch.taps()[texel / kQuadLanes];
  need.client->fault = tap.faultAt(kind, need.firstLane + texel % kQuadLanes);
}

}  // namespace warploom
