#pragma once

#include <cstdint>
#include <queue>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace warploom {

// What each signal's value is, and what it is going to be. Signals are numbered as they are added.
class SignalValues {
 public:
  void add(unsigned width, std::uint64_t rest);

  void set(std::uint32_t signal, std::span<const std::uint32_t> words, std::uint64_t time);
  void set(std::uint32_t signal, std::uint64_t value, std::uint64_t time);
  // Undoes the value that was set last, if the signal still has it then.
  void release(std::uint32_t signal, std::uint64_t time);

  // The greatest time, if none is due.
  [[nodiscard]] std::uint64_t nextChange() const;
  // Makes the changes that are due by then, and returns the signals that now differ from before.
  const std::vector<std::uint32_t>& advance(std::uint64_t time);
  // The highest first. Valid until the next call.
  std::string_view bitsOf(std::uint32_t signal);

 private:
  struct Entry {
    unsigned width;
    std::uint32_t firstWord;
    std::uint64_t rest;
    std::uint64_t setBy = 0;  // the serial of the change that gave it its value
    bool isTouched = false;

    [[nodiscard]] unsigned words() const { return (width + 63) / 64; }
  };

  // To one word of a signal.
  struct Change {
    std::uint64_t time;
    std::uint64_t serial;
    std::uint64_t value;
    std::uint64_t undoes;  // 0, or the serial of a pulse's start
    std::uint32_t signal;
    std::uint32_t word;

    bool operator<(const Change& other) const {
      return std::tie(time, serial) > std::tie(other.time, other.serial);
    }
  };

  void apply(const Change& change);
  bool settle(std::uint32_t signal);

  std::vector<Entry> entries_;
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> settledWords_;  // as the last advance() left them
  std::priority_queue<Change> changes_;
  std::uint64_t serial_ = 0;
  std::vector<std::uint32_t> touched_;
  std::string bits_;
};

}  // namespace warploom
