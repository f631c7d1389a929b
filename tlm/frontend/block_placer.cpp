#include "tlm/frontend/block_placer.hpp"

#include <stdexcept>
#include <string>

namespace warploom {

using policy::BlockScheduler;

class BlockPlacer::View final : public policy::Sms {
 public:
  View(const BlockPlacer& placer, const Reachable& reachable)
      : placer_(placer), reachable_(reachable) {}

  [[nodiscard]] unsigned count() const override { return placer_.blocks_.size(); }
  [[nodiscard]] bool canTake(unsigned sm) const override {
    return blocksOn(sm) < placer_.blocksPerSm_ && reachable_(sm);
  }
  [[nodiscard]] unsigned blocksOn(unsigned sm) const override {
    if (sm >= count()) throw std::out_of_range("there is no SM " + std::to_string(sm));
    return placer_.blocks_[sm];
  }
  [[nodiscard]] unsigned inTurn(unsigned steps) const override {
    return placer_.rotation_.smOf((placer_.turn_ + steps) % count());
  }

 private:
  const BlockPlacer& placer_;
  const Reachable& reachable_;
};

BlockPlacer::BlockPlacer(const Config& config)
    : rotation_(config.spa),
      scheduler_(config.policies.get(), "frontend.placement", config.frontend.placement,
                 {config.spa.tpcs, config.spa.smsPerTpc}),
      blocks_(config.smCount()) {}

void BlockPlacer::start(const isa::Dim3& grid, unsigned blocksPerSm) {
  blocksPerSm_ = blocksPerSm;
  turn_ = 0;
  gridBlocks_ = grid.volume();
  next_.reset();
  namedBelow_ = 0;
  namedEarly_.clear();
  scheduler_([&](BlockScheduler& scheduler) {
    scheduler.started({grid.x, grid.y, grid.z, blocksPerSm_});
  });
}

void BlockPlacer::turnToLeast(const std::function<unsigned(unsigned sm)>& loadOf) {
  turn_ = 0;
  for (unsigned turn = 1; turn < blocks_.size() && loadOf(rotation_.smOf(turn_)) != 0; ++turn) {
    if (loadOf(rotation_.smOf(turn)) < loadOf(rotation_.smOf(turn_))) turn_ = turn;
  }
}

std::optional<BlockPlacer::Placement> BlockPlacer::place(bool isOverdue,
                                                         const Reachable& reachable) {
  const std::uint64_t block = next_ ? *next_ : next_.emplace(nameNextBlock());
  const View sms(*this, reachable);
  std::optional<unsigned> picked =
      scheduler_([&](const BlockScheduler& scheduler) { return scheduler.pick(block, sms); });
  if (!picked && isOverdue) picked = sms.firstFree();
  if (!picked) return std::nullopt;

  const unsigned sm = *picked;
  if (sm >= sms.count() || !sms.canTake(sm)) {
    scheduler_.blame("picked SM " + std::to_string(sm) +
                     (sm >= sms.count() ? ", but there are only " + std::to_string(sms.count())
                                        : ", which cannot take block " + std::to_string(block)));
  }
  ++blocks_[sm];
  turn_ = rotation_.turnOf(sm) + 1;
  next_.reset();
  scheduler_([&](BlockScheduler& scheduler) { scheduler.placed(block, sm); });
  return Placement{block, sm};
}

// With none out of range and none twice, each block runs exactly once.
std::uint64_t BlockPlacer::nameNextBlock() {
  const std::uint64_t sent = namedBelow_ + namedEarly_.size();
  const std::uint64_t block =
      scheduler_([&](BlockScheduler& scheduler) { return scheduler.nextBlock(sent); });
  if (block >= gridBlocks_) {
    scheduler_.blame("named block " + std::to_string(block) + ", but there are only " +
                     std::to_string(gridBlocks_));
  }
  if (block == namedBelow_) {
    do ++namedBelow_;
    while (namedEarly_.erase(namedBelow_) != 0);
  } else if (block < namedBelow_ || !namedEarly_.insert(block).second) {
    scheduler_.blame("named block " + std::to_string(block) + " twice");
  }
  return block;
}

}  // namespace warploom
