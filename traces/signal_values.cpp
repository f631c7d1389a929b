#include "traces/signal_values.hpp"

#include <algorithm>
#include <limits>

namespace warploom {
namespace {

std::uint64_t cut(std::uint64_t value, unsigned width) {
  return width < 64 ? value & ((std::uint64_t{1} << width) - 1) : value;
}

}  // namespace

void SignalValues::add(unsigned width, std::uint64_t rest) {
  const Entry entry{width, static_cast<std::uint32_t>(words_.size()), cut(rest, width)};
  entries_.push_back(entry);
  for (std::vector<std::uint64_t>* words : {&words_, &settledWords_}) {
    words->push_back(entry.rest);
    words->resize(entry.firstWord + entry.words());
  }
}

void SignalValues::set(std::uint32_t signal, std::span<const std::uint32_t> words,
                       std::uint64_t time) {
  const auto half = [&](std::size_t i) -> std::uint64_t { return i < words.size() ? words[i] : 0; };
  ++serial_;
  for (std::uint32_t word = 0; word < entries_[signal].words(); ++word) {
    changes_.push({time, serial_, half(2 * word + 1) << 32 | half(2 * word), 0, signal, word});
  }
}

void SignalValues::set(std::uint32_t signal, std::uint64_t value, std::uint64_t time) {
  const std::uint32_t halves[] = {static_cast<std::uint32_t>(value),
                                  static_cast<std::uint32_t>(value >> 32)};
  set(signal, halves, time);
}

void SignalValues::release(std::uint32_t signal, std::uint64_t time) {
  const std::uint64_t start = serial_++;
  changes_.push({time, serial_, entries_[signal].rest, start, signal, 0});
}

std::uint64_t SignalValues::nextChange() const {
  return changes_.empty() ? std::numeric_limits<std::uint64_t>::max() : changes_.top().time;
}

const std::vector<std::uint32_t>& SignalValues::advance(std::uint64_t time) {
  touched_.clear();
  for (; !changes_.empty() && changes_.top().time <= time; changes_.pop()) apply(changes_.top());
  std::erase_if(touched_, [this](std::uint32_t signal) { return !settle(signal); });
  return touched_;
}

void SignalValues::apply(const Change& change) {
  Entry& entry = entries_[change.signal];
  if (change.undoes != 0 && change.undoes != entry.setBy) return;
  entry.setBy = change.serial;
  words_[entry.firstWord + change.word] = cut(change.value, entry.width - 64 * change.word);
  if (!entry.isTouched) touched_.push_back(change.signal);
  entry.isTouched = true;
}

// False if it is as it was.
bool SignalValues::settle(std::uint32_t signal) {
  Entry& entry = entries_[signal];
  entry.isTouched = false;
  const std::span present(&words_[entry.firstWord], entry.words());
  const std::span settled(&settledWords_[entry.firstWord], entry.words());
  if (std::ranges::equal(present, settled)) return false;
  std::ranges::copy(present, settled.begin());
  return true;
}

std::string_view SignalValues::bitsOf(std::uint32_t signal) {
  const Entry& entry = entries_[signal];
  bits_.resize(entry.width);
  for (unsigned bit = 0; bit < entry.width; ++bit) {
    bits_[entry.width - 1 - bit] = '0' + (words_[entry.firstWord + bit / 64] >> bit % 64 & 1);
  }
  return bits_;
}

}  // namespace warploom
