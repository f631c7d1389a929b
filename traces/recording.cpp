#include "traces/recording.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "io/input_file.hpp"
#include "traces/hierarchy.hpp"

namespace warploom {
namespace {

std::unique_ptr<WaveWriter> writerFor(const DumpOptions& options) {
  const int exponent = std::lround(std::log10(sc_core::sc_get_time_resolution().to_seconds()));
  return io::extensionOf(options.path) == ".fst"
             ? makeFstWriter(options.path, exponent, options.limitBytes)
             : makeVcdWriter(options.path, exponent);
}

}  // namespace

Recording::Recording(const DumpOptions& options)
    : window_{options.from, options.until},
      limitBytes_(options.limitBytes),
      writer_(writerFor(options)) {}

std::uint32_t Recording::add(SignalDeclaration signal, std::uint64_t rest) {
  if (cursor_ != 0) throw std::logic_error(signal.path + " is declared after the dump has begun");
  values_.add(signal.width, rest);
  signals_.push_back(std::move(signal));
  return signals_.size() - 1;
}

void Recording::driveAsClock(std::uint32_t signal, const ClockDomain& domain) {
  clocks_.push_back({signal, domain});
}

bool Recording::catchUp(std::uint64_t time) {
  if (time <= cursor_ || isFilling_) return !isOver_;
  isFilling_ = true;
  for (const auto& fill : fills_) fill();
  isFilling_ = false;
  if (cursor_ == 0) begin();
  for (std::uint64_t next = 0; !isOver_ && (next = nextInstant()) < time;) takeInstant(next);
  cursor_ = time;
  return !isOver_;
}

// The instant at which it is turned off is still recorded, to show what ended then.
void Recording::enable(bool enabled, std::uint64_t now) {
  catchUp(now);
  if (enabled) {
    enabled_ = {enabled_.holds(now) ? enabled_.from : now, kForever};
  } else if (enabled_.holds(now)) {
    enabled_.until = enabled_.from == now ? now : now + 1;
  }
}

void Recording::close(std::uint64_t now) {
  if (!writer_) return;
  catchUp(now + 1);
  if (!lastWritten_) writeSnapshot(0);  // viewers refuse a file with no values
  if (!hasRecorded_ || (isRecording_ && !isOver_)) beginInstant(now);
  isOver_ = true;
  const std::unique_ptr<WaveWriter> writer = std::move(writer_);
  writer->close();
}

void Recording::begin() {
  if (signals_.empty()) add({"nothing_chosen", 1, {}}, 0);  // viewers refuse a file with no signal
  handles_ = declareAll(signals_, *writer_);
}

Recording::Span Recording::wanted() const {
  return {std::max(window_.from, enabled_.from), std::min(window_.until, enabled_.until)};
}

std::uint64_t Recording::nextInstant() const {
  const Span span = wanted();
  std::uint64_t next = values_.nextChange();
  if (isRecording_) {
    next = std::min(next, span.holds(cursor_) ? span.until : cursor_);
    for (const Clock& clock : clocks_) next = std::min(next, clock.nextChange);
  } else if (const std::uint64_t start = std::max(span.from, cursor_); span.holds(start)) {
    next = std::min(next, start);
  }
  return next;
}

void Recording::takeInstant(std::uint64_t time) {
  const bool wasRecording = std::exchange(isRecording_, wanted().holds(time));
  for (Clock& clock : clocks_) {
    if (isRecording_ && clock.nextChange <= time) drive(clock, time);
  }
  const std::vector<std::uint32_t>& changed = values_.advance(time);
  if (isRecording_ != wasRecording) {
    writeSnapshot(time);
  } else if (isRecording_ && !changed.empty()) {
    beginInstant(time);
    for (const std::uint32_t i : changed) writer_->value(handles_[i], values_.bitsOf(i));
  }
  cursor_ = time + 1;
  hasRecorded_ |= isRecording_;
  if (isRecording_ && writer_->bytes() >= limitBytes_) limitReachedAt_ = time;
  isOver_ = limitReachedAt_ || writer_->hasFailed() || time >= window_.until;
}

void Recording::drive(Clock& clock, std::uint64_t time) {
  const Cycle cycle = clock.domain.cycleAt(sc_core::sc_time::from_value(time));
  const std::uint64_t rise = clock.domain.edge(cycle).value();
  const std::uint64_t nextRise = clock.domain.edge(cycle + 1).value();
  const std::uint64_t fall = rise + (nextRise - rise + 1) / 2;
  values_.set(clock.signal, time < fall, time);
  clock.nextChange = time < fall ? fall : nextRise;
}

void Recording::beginInstant(std::uint64_t time) {
  if (std::exchange(lastWritten_, time) != time) writer_->beginInstant(time);
}

void Recording::writeSnapshot(std::uint64_t time) {
  beginInstant(time);
  writer_->beginSnapshot(isRecording_);
  for (std::uint32_t i = 0; i < signals_.size(); ++i) {
    if (isRecording_) {
      writer_->value(handles_[i], values_.bitsOf(i));
    } else {
      writer_->value(handles_[i], std::string(signals_[i].width, 'x'));
    }
  }
  writer_->endSnapshot();
}

}  // namespace warploom
