#pragma once

#include <boost/circular_buffer.hpp>

#include "tlm/memory/dram_scheduler.hpp"

namespace warploom {

// First come, first served: every command is for the oldest request.
class FcfsScheduler final : public DramScheduler {
 public:
  explicit FcfsScheduler(const Config::Dram& config) : queue_(config.queue) {}

  void add(DramRequest& request) override { queue_.push_back(&request); }
  void remove(DramRequest& /*oldest*/) override { queue_.pop_front(); }
  [[nodiscard]] Choice choose(const DramChannel& channel, Cycle now) const override {
    if (queue_.empty()) return {};
    return {queue_.front(), channel.nextCommand(*queue_.front(), now)};
  }

 private:
  boost::circular_buffer<DramRequest*> queue_;
};

}  // namespace warploom
