// What each counter is called and what it means. Scripts rely on the names, so they never change.
#pragma once

#include <span>
#include <string_view>

#include "tlm/base/counters.hpp"
#include "tlm/base/mode.hpp"

namespace warploom::report {

enum class Modes : std::uint8_t { Timed, Both };

struct CounterInfo {
  Counter counter;
  std::string_view name;
  std::string_view unit;
  Modes modes;
  std::string_view definition;
  std::string_view label{};  // of a cause of issue slots, in the summary

  [[nodiscard]] bool isModelledIn(Mode mode) const {
    return mode == Mode::Timed || modes == Modes::Both;
  }
  // No kernel moves it.
  [[nodiscard]] bool isOfFrames() const {
    return counter >= Counter::Draws ||
           (counter >= Counter::DramVertexBytes && counter <= Counter::DramBinBytes);
  }
};

// Every counter, in the order of its enumeration.
std::span<const CounterInfo> counterTable();

// The part of the table that shares out every cycle of every SM.
std::span<const CounterInfo> issueSlotCauses();

}  // namespace warploom::report
