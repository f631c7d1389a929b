#include "platform/report/progress_line.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>

#include "platform/report/text.hpp"

namespace warploom::report {
namespace {

constexpr std::chrono::seconds kPatience{1};
constexpr std::chrono::milliseconds kRedrawInterval{200};

// One short of the edge, where a terminal would start a new line.
std::size_t usableColumns() {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return (known ? size.ws_col : 80) - 1;
}

}  // namespace

ProgressLine::ProgressLine() : onTerminal_(isatty(STDERR_FILENO) != 0) {}

bool ProgressLine::isDue() const {
  if (!onTerminal_) return false;
  const Clock::time_point now = Clock::now();
  return now - started_ >= kPatience && (width_ == 0 || now - drawn_ >= kRedrawInterval);
}

void ProgressLine::show(const std::string& text) {
  drawn_ = Clock::now();
  const auto elapsed = std::chrono::duration_cast<std::chrono::seconds>(drawn_ - started_);
  const std::string line =
      shortened(fmt::format("warploom: {} [{} s]", text, elapsed.count()), usableColumns());
  std::fputs(fmt::format("\r{:{}}", line, width_).c_str(), stderr);
  width_ = line.size();
}

void ProgressLine::erase() {
  if (width_ == 0) return;
  std::fputs(fmt::format("\r{:{}}\r", "", width_).c_str(), stderr);
  width_ = 0;
}

}  // namespace warploom::report
