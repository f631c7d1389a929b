#include "tlm/memory/cpu_traffic.hpp"

#include <cmath>

#include "tlm/memory/address_map.hpp"

namespace warploom {
namespace {

constexpr std::uint64_t kFractions = 1 << 16;  // in a cycle
constexpr double kLongestInterval = 0x1p60;
constexpr double kPatienceMicroseconds = 1000;
constexpr unsigned kBacklog = 8;
constexpr unsigned kLongestRun = 8;
constexpr unsigned kRunsPerWrite = 3;

std::uint64_t intervalOf(const Config& config) {
  const double bytesPerCycle =
      config.host.dramGbPerS * 1e3 / config.clock.memoryMhz / config.memory.partitions;
  if (bytesPerCycle <= 0) return kLongestInterval;
  return std::clamp(std::ceil(CpuTraffic::kLineBytes * kFractions / bytesPerCycle), 1.0,
                    kLongestInterval);
}

}  // namespace

CpuTraffic::CpuTraffic(const Config& config, unsigned partition)
    : lines_(Stripes(config.memory).bytesOf(partition, config.videoMemoryBytes()) / kLineBytes),
      interval_(intervalOf(config)),
      patience_(kPatienceMicroseconds * config.clock.memoryMhz),
      random_(partition) {}

void CpuTraffic::start(Cycle from) {
  if (lines_ == 0) return;
  if (std::min(stopAt_, pauseAt_) < from) dueAt_ = std::max(dueAt_, from);
  stopAt_ = kNever;
  pauseAt_ = from + patience_;
}

void CpuTraffic::noteGpuAccess(Cycle now) {
  if (pauseAt_ <= now) dueAt_ = std::max(dueAt_, now + 1);
  pauseAt_ = std::max(pauseAt_, now + patience_);
}

void CpuTraffic::advance(Cycle now) {
  if (nextDueAt() > now) return;
  const std::uint64_t due = divideRoundingUp(kFractions - fraction_, interval_);
  backlog_ = std::min<std::uint64_t>(backlog_ + due, kBacklog);
  fraction_ += due * interval_;
  dueAt_ += fraction_ / kFractions;
  fraction_ %= kFractions;
}

CpuTraffic::Request CpuTraffic::take() {
  --backlog_;
  if (restOfRun_ == 0) {
    line_ = random_();
    restOfRun_ = 1 + random_() % kLongestRun;
    runWrites_ = random_() % kRunsPerWrite == 0;
  }
  --restOfRun_;
  return {line_++ % lines_ * kLineBytes, runWrites_};
}

}  // namespace warploom
