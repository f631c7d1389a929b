#include "tlm/memory/fr_fcfs_scheduler.hpp"

#include <algorithm>
#include <bit>

namespace warploom {

FrFcfsScheduler::FrFcfsScheduler(const Config::Dram& config) : bypassLimit_(config.bypassLimit) {
  for (Direction& direction : directions_) direction.banks.resize(config.banks);
}

void FrFcfsScheduler::add(DramRequest& request) {
  Direction& direction = directions_[request.isWrite];
  direction.banks[request.place.bank].push_back(&request);
  direction.waitingBanks |= std::uint64_t{1} << request.place.bank;
  byAge_.push_back(request);
  chooseDirection();
}

void FrFcfsScheduler::remove(DramRequest& request) {
  Direction& direction = directions_[request.isWrite];
  BankQueue& queue = direction.banks[request.place.bank];
  queue.erase(std::ranges::find(queue, &request));
  if (queue.empty()) direction.waitingBanks &= ~(std::uint64_t{1} << request.place.bank);
  bypasses_ = &request == &byAge_.front() ? 0 : bypasses_ + 1;
  byAge_.erase(byAge_.iterator_to(request));
  chooseDirection();
}

void FrFcfsScheduler::chooseDirection() {
  if (byAge_.empty()) return;
  if (oldestIsOverdue() || directions_[writing_].waitingBanks == 0) {
    writing_ = byAge_.front().isWrite;
  }
}

DramRequest& FrFcfsScheduler::offerOf(const BankQueue& queue, const DramChannel& channel) const {
  DramRequest& oldest = *queue.front();
  if (oldestIsOverdue() && &oldest == &byAge_.front()) return oldest;
  for (DramRequest* request : queue) {
    if (channel.isOpen(request->place)) return *request;
  }
  return oldest;
}

DramScheduler::Choice FrFcfsScheduler::choose(const DramChannel& channel, Cycle now) const {
  const Direction& direction = directions_[writing_];
  Choice best;
  for (std::uint64_t banks = direction.waitingBanks; banks != 0; banks &= banks - 1) {
    DramRequest& offer = offerOf(direction.banks[std::countr_zero(banks)], channel);
    const DramCommand command = channel.nextCommand(offer, now);
    if (best.request == nullptr || command.cycle < best.command.cycle ||
        (command.cycle == best.command.cycle && offer.arrival < best.request->arrival)) {
      best = {&offer, command};
    }
  }
  return best;
}

}  // namespace warploom
