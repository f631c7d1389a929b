#include "traces/dump.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "traces/hierarchy.hpp"
#include "traces/recording.hpp"

namespace warploom {
namespace {

std::uint64_t now() {
  return sc_core::sc_time_stamp().value();
}

}  // namespace

Dump::Dump(DumpOptions options)
    : recording_(std::make_unique<Recording>(options)), modules_(std::move(options.modules)) {}

Dump::~Dump() = default;

Signal Dump::declare(SignalDeclaration signal, std::uint64_t rest) {
  const auto chooses = [&](const std::string& each) { return matchesModule(each, signal.path); };
  if (!modules_.empty() && std::ranges::none_of(modules_, chooses)) return {};
  return {recording_->add(std::move(signal), rest)};
}

Signal Dump::bits(std::string path, unsigned width, std::uint64_t rest) {
  return declare({std::move(path), std::max(width, 1U), {}}, rest);
}

Signal Dump::enumeration(std::string path, std::vector<std::string> words) {
  const unsigned width = std::bit_width(std::max<std::size_t>(words.size(), 2) - 1);
  return declare({std::move(path), width, std::move(words)}, 0);
}

Signal Dump::clock(std::string path, const ClockDomain& domain) {
  const Signal signal = bits(std::move(path), 1);
  if (signal) recording_->driveAsClock(signal.index, domain);
  return signal;
}

const std::vector<SignalDeclaration>& Dump::signals() const {
  return recording_->signals();
}

void Dump::set(Signal signal, std::uint64_t value, const Time& at) {
  if (!signal || !recording_->catchUp(now())) return;
  recording_->values().set(signal.index, value, recording_->openTime(at.value()));
}

void Dump::set(Signal signal, std::span<const std::uint32_t> words, const Time& at) {
  if (!signal || !recording_->catchUp(now())) return;
  recording_->values().set(signal.index, words, recording_->openTime(at.value()));
}

void Dump::pulse(Signal signal, std::uint64_t value, const Time& from, const Time& until) {
  if (!signal || !recording_->catchUp(now())) return;
  const std::uint64_t start = recording_->openTime(from.value());
  recording_->values().set(signal.index, value, start);
  recording_->values().release(signal.index, std::max<std::uint64_t>(until.value(), start));
}

void Dump::onAdvance(std::function<void()> fill) {
  recording_->onAdvance(std::move(fill));
}

void Dump::enable(bool enabled) {
  recording_->enable(enabled, now());
}

void Dump::catchUp() {
  recording_->catchUp(now());
}

void Dump::close() {
  recording_->close(now());
}

std::vector<std::string> Dump::unmatchedModules() const {
  std::vector<std::string> unmatched = modules_;
  std::erase_if(unmatched, [&](const std::string& pattern) {
    return std::ranges::any_of(signals(), [&](const SignalDeclaration& signal) {
      return matchesModule(pattern, signal.path);
    });
  });
  return unmatched;
}

bool Dump::isRecording() const {
  return recording_->wants(now());
}

bool Dump::hasRecorded() const {
  return recording_->hasRecorded();
}

std::optional<std::uint64_t> Dump::limitReachedAt() const {
  return recording_->limitReachedAt();
}

}  // namespace warploom
