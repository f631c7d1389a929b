// Reads a whole VCD file, strictly.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warploom::test {

struct VcdChange {
  std::uint64_t time = 0;
  std::string bits;  // the highest first, extended to the signal's width; x while not recorded

  [[nodiscard]] bool isKnown() const { return bits.find_first_not_of("01") == std::string::npos; }
  // Of the lowest 64 bits. Throws unless they are known.
  [[nodiscard]] std::uint64_t value() const;
  bool operator==(const VcdChange&) const = default;
};

struct VcdSignal {
  unsigned width = 0;
  std::vector<VcdChange> changes;  // the first is the initial value

  // The change that is in force at that time. Throws if there is none yet.
  [[nodiscard]] const VcdChange& at(std::uint64_t time) const;
  // When it changed to this value from another known one.
  [[nodiscard]] std::vector<std::uint64_t> timesOf(std::uint64_t value) const;
  // For how long it had this value before `end`.
  [[nodiscard]] std::uint64_t durationOf(std::uint64_t value, std::uint64_t end) const;
};

struct Vcd {
  std::string timescale;                     // as in "1ps"
  std::map<std::string, VcdSignal> signals;  // by path, joined with dots
  std::uint64_t endTime = 0;

  // Throws, naming the path, if there is no such signal.
  const VcdSignal& operator[](const std::string& path) const;
};

// Throws std::runtime_error at unbalanced scopes or sections, a path declared twice, an unknown
// identifier, a value too wide, a time that does not rise, or a last line that is cut off.
Vcd parseVcd(const std::string& text);

}  // namespace warploom::test
