#include "tlm/graphics/setup.hpp"

namespace warploom::graphics {

Setup::Setup(const sc_core::sc_module_name& name, Frame& frame, Role role)
    : Unit(name, frame), input("input", *this), output("output", *this), role_(role) {}

void Setup::begin() {
  maker_.emplace(packet(), config().raster.subpixelBits, role_ != Role::BeforeBinning,
                 frame().shapes);
  pace_ = Pace();
}

void Setup::work() {
  while (const Primitives* item = input.front()) {
    if (item->mark != Mark::None) {
      if (!output.isFree() || !isFree(pace_)) return;
      output.put({input.take()});
    } else if (sent_ < shapes_.size()) {
      if (!output.isFree()) return;
      output.put({*item, std::move(shapes_[sent_]), item->batch,
                  item->batch->primitives[taken_ - 1], sent_ == 0});
      ++sent_;
    } else if (taken_ == item->batch->primitives.size() || isStopping()) {
      taken_ = 0;
      input.take();
    } else {
      if (!isFree(pace_)) return;
      setUp(*item->batch, item->batch->primitives[taken_++]);
    }
  }
}

void Setup::setUp(const PrimitiveBatch& batch, const Corners& corners) {
  shapes_.clear();
  sent_ = 0;
  const bool isClipped = maker_->make(batch, corners, shapes_);
  const Config::Raster& rates = config().raster;
  const Cycle cycles =
      std::max<Cycle>(shapes_.size(), 1) * rates.setupCycles + (isClipped ? rates.clipCycles : 0);
  pace_.take(cycles, now());
  count(Counter::SetupCycles, cycles);
  noteMove();
  if (role_ == Role::InTiles) return;
  if (isClipped) count(Counter::ClippedPrimitives);
  if (shapes_.empty()) count(Counter::CulledPrimitives);
}

}  // namespace warploom::graphics
