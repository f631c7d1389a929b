#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/config/config.hpp"
#include "tlm/memory/address_map.hpp"
#include "tlm/memory/dram_command.hpp"

namespace warploom {

// A read or write within one row.
struct DramAccess {
  RowAddress place;
  unsigned bursts = 1;
  bool isWrite = false;
};

// The state of one channel's banks and buses: when each command is next allowed. Rows stay open
// until another is needed.
class DramChannel {
 public:
  explicit DramChannel(const Config::Dram& config);

  // The bursts that an access touches.
  [[nodiscard]] unsigned burstsOf(std::uint64_t address, unsigned bytes) const {
    return ((address + bytes - 1) >> burstShift_) - (address >> burstShift_) + 1;
  }
  // The bursts of check bits that go with an access: none while its bank's latest ones cover it.
  unsigned checkBurstsOf(unsigned bank, std::uint64_t address, bool isWrite) {
    if (!config_.ecc) return 0;
    const std::uint64_t checks = (address >> burstShift_) / kBurstsPerCheck * 2 + (isWrite ? 1 : 0);
    return std::exchange(banks_[bank].latestChecks, checks) == checks ? 0 : 1;
  }
  [[nodiscard]] unsigned bytesOf(const DramCommand& command) const {
    return command.bursts << burstShift_;
  }
  // One for each bank; that of a closed bank is no row's number.
  [[nodiscard]] const std::uint64_t* openRows() const { return openRows_.data(); }

  // The command that brings an access a step closer, at its earliest cycle from `now` on.
  [[nodiscard]] DramCommand nextCommand(const DramAccess& access, Cycle now) const {
    using Kind = DramCommand::Kind;
    const auto [index, row] = access.place;
    const Bank& bank = banks_[index];
    const Group& group = groups_[bank.group];
    const std::uint64_t openRow = openRows_[index];
    if (openRow == row) {
      const Cycle cycle =
          freeSlot(now, latest(bank.columnAt, group.columnAt, access.isWrite ? writeAt_ : readAt_));
      return {access.isWrite ? Kind::Write : Kind::Read, cycle, index, row, access.bursts};
    }
    if (openRow == kClosed) {
      const Cycle allowedAt = latest(bank.activateAt, group.activateAt, activateAt_);
      return {Kind::Activate, freeSlot(now, allowedAt), index, row};
    }
    return {Kind::Precharge, freeSlot(now, bank.prechargeAt), index, openRow};
  }
  // Takes a command from nextCommand(), for a cycle before refreshDueAt().
  void issue(const DramCommand& command);
  // When the last data of a Read or Write has crossed the bus.
  [[nodiscard]] Cycle dataEndOf(const DramCommand& command) const;

  [[nodiscard]] Cycle refreshDueAt() const { return refreshDueAt_; }
  // Performs every refresh due by `now`, in a time that does not depend on how many they are.
  void refreshUpTo(Cycle now);

  // Refreshes count when they fall due, whether or not anything has caught up with them.
  [[nodiscard]] Counters counters(Cycle now) const;

  // In order of their cycles. Refreshes show late on an idle channel, and a long run of them by
  // its two ends alone.
  Probe<DramCommand> commands;

 private:
  static constexpr std::uint64_t kClosed = ~std::uint64_t{0};
  static constexpr unsigned kBurstsPerCheck = 8;

  struct Bank {
    unsigned group = 0;
    bool rowWasUsed = false;
    std::uint64_t latestChecks = kClosed;
    Cycle activateAt = 0, columnAt = 0, prechargeAt = 0;
  };
  struct Group {
    Cycle activateAt = 0, columnAt = 0;
  };

  // Other commands fit between the column commands of one access.
  [[nodiscard]] Cycle freeSlot(Cycle now, Cycle allowedAt) const {
    const Cycle cycle = latest(now, allowedAt, commandAt_);
    if (cycle >= columnsEnd_ || ((columnsEnd_ - cycle) & (burstCycles_ - 1)) != 0) return cycle;
    return burstCycles_ == 1 ? columnsEnd_ : cycle + 1;
  }
  void activate(Bank& bank, const DramCommand& command);
  void precharge(unsigned index, Cycle cycle);
  void transfer(Bank& bank, const DramCommand& command);
  Cycle refresh();

  Config::Dram config_;
  unsigned burstCycles_;  // a power of two
  unsigned burstShift_;
  std::vector<Bank> banks_;
  std::vector<Group> groups_;
  std::vector<std::uint64_t> openRows_;
  Cycle commandAt_ = 0, activateAt_ = 0, readAt_ = 0, writeAt_ = 0;
  Cycle columnsEnd_ = 0;               // one burst after the latest column command
  std::array<Cycle, 4> windowEnds_{};  // t_faw after the latest activates, the oldest first
  Cycle refreshDueAt_;
  bool lastWasWrite_ = false;
  Counters counters_;
};

}  // namespace warploom
