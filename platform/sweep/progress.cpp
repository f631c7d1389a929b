#include "platform/sweep/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "io/messages.hpp"

namespace warploom::sweep {

Progress::Progress(const std::vector<std::size_t>& counts) {
  for (const std::size_t count : counts) {
    programs_.push_back({count});
    all_.left += count;
  }
}

void Progress::finish(std::size_t program, const std::string& name, const Outcome& outcome) {
  for (Tally* tally : {&programs_[program], &all_}) {
    *tally = {tally->left - 1, tally->done + 1, tally->seconds + outcome.seconds};
  }
  failures_ += outcome.isOk() ? 0 : 1;

  // Programs differ in length far more than chips do. The work left goes at the rate so far.
  double workLeft = 0;
  for (const Tally& tally : programs_) {
    const Tally& sample = tally.done != 0 ? tally : all_;
    workLeft += tally.left * sample.seconds / sample.done;
  }
  if (all_.seconds > 0) expectedEnd_ = watch_.seconds() * (1 + workLeft / all_.seconds);

  if (outcome.isOk() && isatty(STDERR_FILENO) != 0) return;
  say(fmt::format("[{}/{}{}] {}: {}", all_.done, all_.done + all_.left, timeLeft(), name,
                  outcome.isOk() ? fmt::format("ok in {:.1f} s", outcome.seconds)
                                 : outcome.status + ": " + outcome.message));
}

void Progress::tick() {
  if (!line_.isDue()) return;
  line_.show(fmt::format("{} of {} points{}{}", all_.done, all_.done + all_.left,
                         failures_ != 0 ? fmt::format(", {} not ok", failures_) : "", timeLeft()));
}

void Progress::say(const std::string& text) {
  line_.erase();
  io::tell(printable(text));
}

std::string Progress::timeLeft() const {
  const double seconds = std::ceil(expectedEnd_ - watch_.seconds());
  if (all_.left == 0 || seconds < 1) return "";
  if (seconds < 100) return fmt::format(", about {:.0f} s left", seconds);
  if (seconds < 6000) return fmt::format(", about {:.0f} min left", seconds / 60);
  return fmt::format(", about {:.1f} h left", seconds / 3600);
}

std::string printable(std::string text) {
  std::ranges::replace_if(text, [](unsigned char each) { return each < ' ' || each == 0x7f; }, '?');
  return text;
}

}  // namespace warploom::sweep
