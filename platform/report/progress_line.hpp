#pragma once

#include <chrono>
#include <string>

namespace warploom::report {

// One line on standard error that is rewritten in place, once the run has proved long.
class ProgressLine {
 public:
  ProgressLine();

  // Whether to call show() now: only on a terminal, which can take a line back, not in a short run,
  // and not more often than can be read.
  [[nodiscard]] bool isDue() const;
  void show(const std::string& text);
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  bool onTerminal_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_;
  std::size_t width_ = 0;  // of what is on the screen
};

}  // namespace warploom::report
