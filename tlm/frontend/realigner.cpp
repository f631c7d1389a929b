#include "tlm/frontend/realigner.hpp"

#include <algorithm>

#include "tlm/base/memory_protocol.hpp"

namespace warploom {
namespace {

constexpr std::uint64_t kLine = MemoryRequest::kMaxBytes;

}  // namespace

Realigner::Realigner(unsigned lines) : data_(lines * kLine), cameEarly_(lines) {}

void Realigner::restart(std::uint64_t sourceAddress) {
  taken_ = skew_ = sourceAddress % kLine;
  completeLines_ = 0;
  cameEarly_.assign(cameEarly_.size(), false);
}

bool Realigner::hasRoomFor(std::uint64_t offset) const {
  return (skew_ + offset) / kLine < taken_ / kLine + cameEarly_.size();
}

void Realigner::put(std::uint64_t offset, std::span<const std::uint8_t> bytes) {
  const std::uint64_t at = (skew_ + offset) % data_.size();
  std::copy(bytes.begin(), bytes.end(), &data_[at]);
  cameEarly_[at / kLine] = true;
  while (cameEarly_[completeLines_ % cameEarly_.size()]) {
    cameEarly_[completeLines_++ % cameEarly_.size()] = false;
  }
}

bool Realigner::holds(unsigned bytes) const {
  return taken_ + bytes <= completeLines_ * kLine;
}

void Realigner::take(std::span<std::uint8_t> bytes) {
  const std::uint64_t at = taken_ % data_.size();
  const std::uint64_t beforeWrap = std::min(bytes.size(), data_.size() - at);
  const auto rest = std::copy_n(&data_[at], beforeWrap, bytes.begin());
  std::copy_n(data_.begin(), bytes.size() - beforeWrap, rest);
  taken_ += bytes.size();
}

}  // namespace warploom
