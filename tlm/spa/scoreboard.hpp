#pragma once

#include <algorithm>
#include <bitset>
#include <boost/container/small_vector.hpp>

#include "tlm/base/counters.hpp"
#include "tlm/base/cycle.hpp"
#include "tlm/isa/warp/decoded.hpp"

namespace warploom {

// Until when something keeps a warp from issuing, and why. The later wait is the greater.
class Wait {
 public:
  Wait() = default;
  // kNever: until further notice.
  constexpr Wait(Cycle until, Counter cause)
      : packed_(until << 8 | static_cast<std::uint8_t>(cause)) {}

  [[nodiscard]] bool isOpenEnded() const { return until() == kNever >> 8; }
  [[nodiscard]] Cycle until() const { return packed_ >> 8; }
  [[nodiscard]] Counter cause() const { return static_cast<Counter>(packed_ & 0xff); }
  auto operator<=>(const Wait&) const = default;
  // std::max would take a branch that is hard to predict.
  friend Wait later(Wait a, Wait b) {
    a.packed_ = a.packed_ < b.packed_ ? b.packed_ : a.packed_;
    return a;
  }

 private:
  std::uint64_t packed_ = 0;
};

// When each register and predicate of one warp will have been written. Operands are read at issue,
// so only writes need a record.
class Scoreboard {
 public:
  void clear(unsigned registers) {
    results_.assign(isa::Decoded::kFirstRegister + std::min(registers, isa::kZeroRegister), Wait{});
  }

  void record(const isa::Decoded& writer, Wait result) {
    for (const unsigned location : writer.writes) results_[location] = result;
  }

  // While a result's recorded time is only a forecast, nothing may rely on it.
  void markForecast(const isa::Decoded& writer, bool isForecast) {
    for (const unsigned location : writer.writes) forecasts_[location] = isForecast;
  }

  [[nodiscard]] bool reliesOnForecast(const isa::Decoded& decoded) const {
    return std::ranges::any_of(decoded.readsAndWrites,
                               [&](unsigned location) { return forecasts_[location]; });
  }

  [[nodiscard]] Wait waitFor(const isa::Decoded& decoded, unsigned addressLatency) const {
    Wait latest;
    if (decoded.sharedBase != isa::kZeroRegister) {
      latest = results_[isa::Decoded::kFirstRegister + decoded.sharedBase];
      if (!latest.isOpenEnded()) latest = {latest.until() + addressLatency, latest.cause()};
    }
    for (const unsigned location : decoded.readsAndWrites)
      latest = later(latest, results_[location]);
    return latest;
  }

 private:
  static constexpr unsigned kLocations = isa::Decoded::kFirstRegister + isa::kZeroRegister;

  boost::container::small_vector<Wait, isa::Decoded::kFirstRegister + 24> results_;
  std::bitset<kLocations> forecasts_;
};

}  // namespace warploom
