// Fast mode's asynchronous copies. Each lands only when something waits for it.
#include <algorithm>
#include <limits>

#include "tlm/isa/async/lane_copies.hpp"
#include "tlm/isa/async/mbarrier.hpp"
#include "tlm/isa/async/untimed_bulk.hpp"
#include "tlm/isa/cluster/peers.hpp"

namespace warploom::isa {
namespace {

using Number = AsyncGroups::Number;

constexpr Number kAll = std::numeric_limits<Number>::max();
// A warp may wait for nothing but the reading of its stores, however many they are.
constexpr std::size_t kMostUnwritten = 64;

// Items in the order of their issue. They stay where they are, and are used again.
template <class Item>
class Backlog {
 public:
  struct Entry {
    Number group;
    std::unique_ptr<Item> item;
  };

  Item& add(Number group) {
    if (spare_.empty()) spare_.push_back(std::make_unique<Item>());
    entries.push_back({group, std::move(spare_.back())});
    spare_.pop_back();
    return *entries.back().item;
  }
  void remove(std::size_t index) {
    spare_.push_back(std::move(entries[index].item));
    entries.erase(entries.begin() + index);
  }

  std::vector<Entry> entries;

 private:
  std::vector<std::unique_ptr<Item>> spare_;
};

class UntimedCopies final : public UntimedUnit {
 public:
  explicit UntimedCopies(GlobalMemory& memory) : memory_(memory) {}

  Outcome execute(const Decoded& decoded, Warp& warp, LaneMask mask) override {
    switch (decoded.instruction.opcode) {
      case Opcode::Cpa: return {startLaneCopies(decoded, warp, mask)};
      case Opcode::Mbar: return useMbarrier(decoded, warp, mask);
      default: return {startBulkCopies(decoded, warp, mask)};
    }
  }

  Fault await(Warp& warp, Group kind, unsigned spared) override {
    Work& work = workOf(warp.slot, *warp.block);
    const Number end = warp.groups(kind).firstSpared(spared);
    if (kind == Group::Bulk) return finishStores(work, *warp.block, end);
    if (kind == Group::Copies) {
      while (!work.copies.entries.empty() && work.copies.entries.front().group < end)
        landOldest(work, *warp.block);
      return {};
    }
    for (const auto& [group, store] : work.stores.entries) {
      if (group < end) store->readSource(*warp.block);
    }
    return {};
  }

  Fault finish(Warp& warp) override {
    Block& block = *warp.block;
    Work& work = workOf(warp.slot, block);
    while (!work.copies.entries.empty()) landOldest(work, block);
    while (!work.arrivals.empty()) {
      if (const Fault fault = arrive(work, block, 0)) return fault;
    }
    while (!work.loads.entries.empty()) {
      if (const Fault fault = finishBulk(work.loads, block, 0)) return fault;
    }
    return finishStores(work, block, kAll);
  }

 private:
  struct Arrival {
    std::uint32_t mbarrier;
    std::uint64_t afterCopies;
  };

  // What one warp has under way.
  struct Work {
    std::uint64_t launch = 0;
    Backlog<LaneCopies> copies;
    std::uint64_t landedCopies = 0;
    std::vector<Arrival> arrivals;
    Backlog<UntimedBulk> loads;
    Backlog<UntimedBulk> stores;
  };

  // A launch that was stopped has left its work behind.
  Work& workOf(unsigned slot, const Block& block) {
    if (slot >= work_.size()) work_.resize(slot + 1);
    Work& work = work_[slot];
    if (work.launch != block.launch->serial) {
      work = {};
      work.launch = block.launch->serial;
    }
    return work;
  }

  Fault startLaneCopies(const Decoded& decoded, Warp& warp, LaneMask mask) {
    LaneCopies& copies =
        workOf(warp.slot, *warp.block).copies.add(warp.groups(Group::Copies).open());
    const Fault fault = copies.start(decoded, warp, mask, access_);
    return fault || access_.mask == 0 ? fault : memory_.perform(access_);
  }

  Fault startBulkCopies(const Decoded& decoded, Warp& warp, LaneMask mask) {
    Work& work = workOf(warp.slot, *warp.block);
    const Transfer transfer = decoded.instruction.modifiers.transfer;
    const bool stores = writesGlobalMemory(transfer);
    for (const unsigned lane : BitsOf(mask)) {
      UntimedBulk prefetch;
      Backlog<UntimedBulk>& backlog = stores ? work.stores : work.loads;
      UntimedBulk& copy =
          transfer == Transfer::Prefetch ? prefetch : backlog.add(warp.groups(Group::Bulk).open());
      if (const Fault fault = copy.start(decoded, warp, lane, memory_)) return fault;
      if (const Fault fault = copy.landInPeers(*warp.block)) return fault;
      if (!copy.copy().landsHere) backlog.remove(backlog.entries.size() - 1);
      if (work.stores.entries.size() <= kMostUnwritten) continue;
      if (const Fault fault = finishBulk(work.stores, *warp.block, 0)) return fault;
    }
    return {};
  }

  // A test that fails brings about what it waits for, which the next one then finds.
  Outcome useMbarrier(const Decoded& decoded, Warp& warp, LaneMask mask) {
    const LaneMask atPeers = lanesChangingPeers(decoded, warp, mask);
    for (const unsigned lane : BitsOf(atPeers)) {
      Fault fault = MbarrierChange::of(decoded, warp, lane).applyIn(*warp.block->cluster).fault;
      fault.thread = lane;
      if (fault) return {fault};
    }
    const MbarrierOutcome outcome = executeMbarrier(decoded, warp, mask & ~atPeers);
    if (outcome.fault) return {outcome.fault};
    if (arrivesAfterCopies(decoded.instruction)) {
      Work& work = workOf(warp.slot, *warp.block);
      for (const unsigned lane : BitsOf(mask)) {
        work.arrivals.push_back(
            {mbarrierOf(decoded, warp, lane), work.landedCopies + work.copies.entries.size()});
      }
    }
    for (LaneMask left = outcome.waiting; left != 0;
         left &= ~lanesAtFirstMbarrier(decoded, warp, left)) {
      if (const Fault fault = advancePhase(*warp.block, mbarrierOf(decoded, warp, lowestBit(left))))
        return {fault};
    }
    return {.endsSlice = outcome.waiting != 0};
  }

  // Lands what the block owes the mbarrier, until its phase ends.
  Fault advancePhase(Block& block, std::uint32_t mbarrier) {
    const auto parity = [&] {
      return mbarrierAt(block, mbarrier).value_or(MbarrierState{}).parity;
    };
    const unsigned before = parity();
    for (const unsigned slot : BitsOf(block.running)) {
      Work& work = workOf(slot, block);
      for (std::size_t i = 0; i < work.arrivals.size() && parity() == before;) {
        if (work.arrivals[i].mbarrier != mbarrier) {
          ++i;
        } else if (const Fault fault = arrive(work, block, i)) {
          return fault;
        }
      }
      for (std::size_t i = 0; i < work.loads.entries.size() && parity() == before;) {
        if (work.loads.entries[i].item->copy().mbarrier != mbarrier) {
          ++i;
        } else if (const Fault fault = finishBulk(work.loads, block, i)) {
          return fault;
        }
      }
    }
    return {};
  }

  void landOldest(Work& work, Block& block) {
    work.copies.entries.front().item->describeStore(access_);
    performShared(access_, block);
    work.copies.remove(0);
    ++work.landedCopies;
  }

  Fault arrive(Work& work, Block& block, std::size_t index) {
    const Arrival arrival = work.arrivals[index];
    work.arrivals.erase(work.arrivals.begin() + static_cast<std::ptrdiff_t>(index));
    while (work.landedCopies < arrival.afterCopies) landOldest(work, block);
    return updateMbarrier(block, arrival.mbarrier, Mbarrier::Arrive, 1).fault;
  }

  Fault finishBulk(Backlog<UntimedBulk>& backlog, Block& block, std::size_t index) {
    const Fault fault = backlog.entries[index].item->finish(block, memory_);
    backlog.remove(index);
    return fault;
  }

  Fault finishStores(Work& work, Block& block, Number end) {
    while (!work.stores.entries.empty() && work.stores.entries.front().group < end) {
      if (const Fault fault = finishBulk(work.stores, block, 0)) return fault;
    }
    return {};
  }

  GlobalMemory& memory_;
  std::vector<Work> work_;  // by slot
  Access access_;
};

}  // namespace

std::unique_ptr<UntimedUnit> makeUntimedCopies(GlobalMemory& memory) {
  return std::make_unique<UntimedCopies>(memory);
}

}  // namespace warploom::isa
