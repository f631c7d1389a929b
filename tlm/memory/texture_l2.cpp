#include "tlm/memory/texture_l2.hpp"

#include <algorithm>

namespace warploom {

// Its requests count against the partition's, which bounds the followers and the answers.
TextureL2::TextureL2(const Config& config)
    : shape_(config.textureL2),
      cache_(shape_, config.textureL1.lineBytes, "texture_l2", config.policies.get()) {}

TextureL2::Outcome TextureL2::lookUp(MemoryRequest& request, std::uint64_t address, Cycle now) {
  const Outcome outcome = place(request, address, now);
  isRefusing_ = outcome == Outcome::Refused;
  if (isRefusing_) return outcome;
  ++counters_[outcome == Outcome::Hit ? Counter::TextureL2Hits : Counter::TextureL2Misses];
  lookedUp(request, outcome);
  return outcome;
}

TextureL2::Outcome TextureL2::place(MemoryRequest& request, std::uint64_t address, Cycle now) {
  if (const std::uint8_t* bytes = cache_.find(address)) {
    std::copy_n(bytes, request.bytes, request.data.begin());
    answers_.push(request, now + shape_.latency);
    return Outcome::Hit;
  }
  if (std::ranges::find(misses_, address) != misses_.end()) {
    followers_.push_back({&request, address});
    return Outcome::Hit;
  }
  if (misses_.size() == shape_.misses) return Outcome::Refused;
  misses_.push_back(address);
  return Outcome::Miss;
}

void TextureL2::fill(const MemoryRequest& miss, std::uint64_t address, Cycle now) {
  if (miss.fault == isa::FaultKind::None) cache_.fill(address, miss.data.data());
  std::erase(misses_, address);
  isRefusing_ = false;
  for (const Follower& follower : followers_) {
    if (follower.address != address) continue;
    std::copy_n(miss.data.begin(), miss.bytes, follower.request->data.begin());
    follower.request->fault = miss.fault;
    answers_.push(*follower.request, now + shape_.latency);
  }
  std::erase_if(followers_, [&](const Follower& follower) { return follower.address == address; });
}

}  // namespace warploom
