#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "tlm/base/clock_domain.hpp"
#include "traces/dump.hpp"
#include "traces/signal_values.hpp"
#include "traces/wave_writer.hpp"

namespace warploom {

// The time axis of a Dump: it merges values and clock edges, and writes the instants that are
// wanted. It keeps behind the simulation, since the present instant may get more changes.
class Recording {
 public:
  explicit Recording(const DumpOptions& options);

  // Their number is their place in signals().
  std::uint32_t add(SignalDeclaration signal, std::uint64_t rest);
  void driveAsClock(std::uint32_t signal, const ClockDomain& domain);
  [[nodiscard]] const std::vector<SignalDeclaration>& signals() const { return signals_; }
  SignalValues& values() { return values_; }

  void onAdvance(std::function<void()> fill) { fills_.push_back(std::move(fill)); }
  // The first instant from `time` on that can still take values.
  [[nodiscard]] std::uint64_t openTime(std::uint64_t time) const { return std::max(time, cursor_); }

  // Writes all that lies before `time`. False if nothing will be written any more.
  bool catchUp(std::uint64_t time);
  void enable(bool enabled, std::uint64_t now);
  void close(std::uint64_t now);

  [[nodiscard]] bool wants(std::uint64_t time) const { return !isOver_ && wanted().holds(time); }
  [[nodiscard]] bool hasRecorded() const { return hasRecorded_; }
  [[nodiscard]] std::optional<std::uint64_t> limitReachedAt() const { return limitReachedAt_; }

 private:
  static constexpr std::uint64_t kForever = std::numeric_limits<std::uint64_t>::max();

  struct Span {
    std::uint64_t from;
    std::uint64_t until;

    [[nodiscard]] bool holds(std::uint64_t time) const { return from <= time && time < until; }
  };

  struct Clock {
    std::uint32_t signal;
    ClockDomain domain;
    std::uint64_t nextChange = 0;
  };

  void begin();
  [[nodiscard]] Span wanted() const;
  [[nodiscard]] std::uint64_t nextInstant() const;
  void takeInstant(std::uint64_t time);
  void drive(Clock& clock, std::uint64_t time);
  void beginInstant(std::uint64_t time);
  void writeSnapshot(std::uint64_t time);

  Span window_;
  Span enabled_{0, kForever};
  std::uint64_t limitBytes_;
  std::unique_ptr<WaveWriter> writer_;

  std::vector<SignalDeclaration> signals_;
  std::vector<std::uint32_t> handles_;
  std::vector<Clock> clocks_;
  SignalValues values_;
  std::vector<std::function<void()>> fills_;

  std::uint64_t cursor_ = 0;  // every instant before it has been dealt with
  std::optional<std::uint64_t> lastWritten_;
  std::optional<std::uint64_t> limitReachedAt_;
  bool isFilling_ = false;
  bool isRecording_ = false;
  bool hasRecorded_ = false;
  bool isOver_ = false;
};

}  // namespace warploom
