#pragma once

#include <array>
#include <boost/intrusive/list.hpp>
#include <vector>

#include "tlm/memory/dram_scheduler.hpp"

namespace warploom {

// First ready, first come, first served. It stays with reads, or with writes, while there are any.
// Each bank offers its oldest hit on the open row, or else its oldest request; the offer that can
// go first wins, and the older of two. Once dram.bypass_limit requests have passed the oldest of
// all, the bus turns its way and its bank serves nothing else, so nothing starves.
class FrFcfsScheduler final : public DramScheduler {
 public:
  explicit FrFcfsScheduler(const Config::Dram& config);

  void add(DramRequest& request) override;
  void remove(DramRequest& request) override;
  [[nodiscard]] Choice choose(const DramChannel& channel, Cycle now) const override;

 private:
  using BankQueue = std::vector<DramRequest*>;  // oldest first

  struct Direction {
    std::vector<BankQueue> banks;
    std::uint64_t waitingBanks = 0;  // a bit for each queue that is not empty
  };

  [[nodiscard]] DramRequest& offerOf(const BankQueue& queue, const DramChannel& channel) const;
  [[nodiscard]] bool oldestIsOverdue() const { return bypasses_ >= bypassLimit_; }
  void chooseDirection();

  unsigned bypassLimit_;
  unsigned bypasses_ = 0;
  boost::intrusive::list<DramRequest> byAge_;
  std::array<Direction, 2> directions_;  // reads, writes
  bool writing_ = false;
};

}  // namespace warploom
