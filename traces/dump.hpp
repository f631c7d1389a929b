#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <systemc>
#include <vector>

#include "tlm/base/clock_domain.hpp"
#include "traces/signal.hpp"

namespace warploom {

class Recording;

struct DumpOptions {
  std::string path;  // FST if it ends in .fst, and else VCD
  // Patterns with * and ?. A signal exists if one of them matches one or more whole, consecutive
  // parts of its path: "sm0", "tpc1.sm*.lsu" and "pc" all do. With no pattern, all exist.
  std::vector<std::string> modules;
  // The window, in units of SystemC's time resolution.
  std::uint64_t from = 0;
  std::uint64_t until = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t limitBytes = std::numeric_limits<std::uint64_t>::max();
};

// A waveform file that is written as the simulation runs. It has no process and schedules no event.
// Declare every signal before time passes. Go on setting values while it is not recording: it
// keeps them, and writes them when recording starts.
class Dump {
 public:
  using Time = sc_core::sc_time;

  // Throws std::runtime_error if the file cannot be made.
  explicit Dump(DumpOptions options);
  ~Dump();

  // In any order; a path's parts are letters, digits and underscores. `rest` is the value at time
  // zero and after a pulse. An enumeration rests at 0, its first word.
  Signal bits(std::string path, unsigned width, std::uint64_t rest = 0);
  Signal enumeration(std::string path, std::vector<std::string> words);
  // Rises on the domain's edges and falls halfway between them, by itself.
  Signal clock(std::string path, const ClockDomain& domain);
  // Those that exist, in the order of their declaration.
  [[nodiscard]] const std::vector<SignalDeclaration>& signals() const;

  // Values are cut to the signal's width. A time that has passed means now. Of several values for
  // one signal and time, the last one given counts. Only changes reach the file.
  void set(Signal signal, std::uint64_t value) { set(signal, value, sc_core::sc_time_stamp()); }
  void set(Signal signal, std::uint64_t value, const Time& at);
  // For any width: 32 bits a word, the lowest first, as Verilator keeps them.
  void set(Signal signal, std::span<const std::uint32_t> words, const Time& at);
  // Returns to rest at `until`, unless it has been given another value by then.
  void pulse(Signal signal, std::uint64_t value, const Time& from, const Time& until);

  // For what happens while no process runs. `fill` is called when time has passed and before any
  // of that time is written, and may set values for it.
  void onAdvance(std::function<void()> fill);

  // It records while it is enabled, as at first, and inside the window.
  void enable(bool enabled);
  // Writes what lies before the present time, as setting a value does too.
  void catchUp();
  // Ends the file at the present time. Throws std::runtime_error if any of it could not be written.
  void close();

  [[nodiscard]] std::vector<std::string> unmatchedModules() const;
  [[nodiscard]] bool isRecording() const;
  [[nodiscard]] bool hasRecorded() const;
  // The time of the file's last instant, if its size ended it.
  [[nodiscard]] std::optional<std::uint64_t> limitReachedAt() const;

 private:
  Signal declare(SignalDeclaration signal, std::uint64_t rest);

  std::unique_ptr<Recording> recording_;
  std::vector<std::string> modules_;
};

}  // namespace warploom
