#pragma once

#include "tlm/base/clocked.hpp"
#include "tlm/base/pace.hpp"
#include "tlm/graphics/frame.hpp"

namespace warploom::graphics {

// A fixed-function unit, in the core clock. It does what it can on an edge, and says through due()
// what times it waits for, so it cannot miss a wake-up. Fast mode runs the same code without rates.
class Unit : public Clocked {
 public:
  Probe<bool> active;  // on each edge that it works on: whether anything moved

  // Whether that cycle has come. If not, the unit wakes then.
  bool due(Cycle cycle) {
    if (cycle > now_) nextAt_ = std::min(nextAt_, cycle);
    return cycle <= now_;
  }
  // Something changed that may let other work go on, so the unit looks again on the next edge.
  void noteMove() { hasMoved_ = true; }

  [[nodiscard]] Cycle now() const { return now_; }
  [[nodiscard]] Frame& frame() const { return frame_; }
  [[nodiscard]] const Config& config() const { return frame_.chip.config; }
  [[nodiscard]] bool isFast() const { return frame_.chip.mode == Mode::Fast; }
  void count(Counter counter, std::uint64_t amount = 1) { frame_.counters[counter] += amount; }

 protected:
  Unit(const sc_core::sc_module_name& name, Frame& frame)
      : Clocked(name, frame.chip.core), frame_(frame) {
    frame.enrol(*this);
  }

  virtual void begin() {}
  virtual void work() = 0;
  virtual void end() {}

  [[nodiscard]] const WlRenderPacket& packet() const { return frame_.packet(); }
  [[nodiscard]] bool isStopping() const { return frame_.isStopping(now_); }
  bool isFree(const Pace& pace) { return isFast() || due(pace.freeAt()); }

 private:
  friend Frame;

  void start() {
    begin();
    wakeAt(startsAt_ = clock().now() + 1);
  }

  Cycle tick(Cycle now) final {
    now_ = now;
    nextAt_ = kNever;
    hasMoved_ = false;
    if (frame_.isUnderWay() && due(startsAt_)) work();
    active(hasMoved_);
    return hasMoved_ ? now + 1 : nextAt_;
  }

  Frame& frame_;
  Cycle startsAt_ = kNever;
  Cycle now_ = 0;
  Cycle nextAt_ = kNever;
  bool hasMoved_ = false;
};

}  // namespace warploom::graphics
