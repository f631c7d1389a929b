#pragma once

#include <optional>
#include <vector>

#include "tlm/base/sm_rotation.hpp"
#include "tlm/graphics/draw.hpp"

namespace warploom::graphics {

// What the shaders' warps hold of each SM, and where the next one goes.
class SmLoads {
 public:
  struct Demand {
    bool isForPixels = false;
    unsigned registers = 0;  // of the warp
    WarpBytes bytes;
  };

  explicit SmLoads(const Config& config)
      : config_(config), rotation_(config.spa), loads_(config.smCount()) {}

  // The SM with the fewest warps among those that may take it, have room, and are `reachable`.
  // Among equals they take turns.
  template <class Reachable>
  std::optional<unsigned> pick(const Demand& demand, Reachable reachable) {
    std::optional<unsigned> best;
    unsigned bestTurn = 0;
    const unsigned count = loads_.size();
    for (unsigned step = 0; step < count; ++step) {
      const unsigned turn = (turn_ + step) % count;
      const unsigned sm = rotation_.smOf(turn);
      if ((best && warpsOn(sm) >= warpsOn(*best)) || !serves(turn, demand) ||
          !fits(loads_[sm], demand) || !reachable(sm)) {
        continue;
      }
      best = sm;
      bestTurn = turn;
    }
    if (best) turn_ = bestTurn + 1;
    return best;
  }

  void add(unsigned sm, const Demand& demand) { change(loads_[sm], demand, 1); }
  void remove(unsigned sm, const Demand& demand) { change(loads_[sm], demand, -1); }
  void restartTurns() { turn_ = 0; }

  [[nodiscard]] unsigned warpsOn(unsigned sm, bool forPixels) const {
    return loads_[sm].warps[forPixels ? 1 : 0];
  }

 private:
  struct Load {
    std::array<unsigned, 2> warps{};  // of vertices and geometry, and of pixels
    unsigned registers = 0;
    WarpBytes bytes;
  };

  [[nodiscard]] unsigned warpsOn(unsigned sm) const {
    return loads_[sm].warps[0] + loads_[sm].warps[1];
  }

  [[nodiscard]] bool serves(unsigned turn, const Demand& demand) const {
    const unsigned reserved = config_.graphics.vertexSms;
    return reserved == 0 || (turn >= reserved) == demand.isForPixels;
  }

  [[nodiscard]] bool fits(const Load& load, const Demand& demand) const {
    return load.warps[0] + load.warps[1] < config_.sm.warps &&
           load.registers + demand.registers <= config_.sm.registers &&
           load.bytes.input + demand.bytes.input <= config_.shared.bytes &&
           load.bytes.output + demand.bytes.output <= config_.graphics.outputBytes;
  }

  static void change(Load& load, const Demand& demand, int sign) {
    load.warps[demand.isForPixels ? 1 : 0] += sign;
    load.registers += sign * demand.registers;
    load.bytes.input += sign * demand.bytes.input;
    load.bytes.output += sign * demand.bytes.output;
  }

  const Config& config_;
  SmRotation rotation_;
  std::vector<Load> loads_;
  unsigned turn_ = 0;
};

}  // namespace warploom::graphics
