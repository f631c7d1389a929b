#include "platform/boot/session.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "platform/report/text.hpp"
#include "platform/riscv/cpu.hpp"
#include "platform/simulation/kernel.hpp"

namespace warploom::boot {
namespace {

using sc_core::sc_time;

constexpr double kQuantumMicroseconds = 10;
constexpr double kSliceMicroseconds = 100;  // between two looks at the console

double nanoseconds() {
  return sc_core::sc_time_stamp().to_seconds() * 1e9;
}

}  // namespace

Session::Session(const BootOptions& boot, const report::RunOptions& options) : rtlSps_(options) {
  prepareKernel(kQuantumMicroseconds,
                [this](const sc_core::sc_report& report) { say("warning", describe(report)); });
  board_.emplace("board", options.config, options.mode, rtlSps_.maker());
  board_->load(boot.firmware);
  console_.emplace(board_->uart());
  if (!boot.log.empty()) log_.emplace(*board_, boot.log);
  recorder_.emplace(board_->gpu(), options);
  if (options.traces.isOn()) {
    traces_.emplace(board_->gpu(), options.traces, [this] { return recorder_->kernelName(); });
  }
}

int Session::run() {
  int status = EXIT_FAILURE;
  try {
    simulateToExit();
    status = *board_->exitStatus();
  } catch (const sc_core::sc_report& report) {
    say("error", describe(report));
  } catch (const std::exception& error) {
    say("error", error.what());
  }
  return finish() || status != EXIT_SUCCESS ? status : EXIT_FAILURE;
}

void Session::simulateToExit() {
  for (;;) {
    simulateSlice();
    console_->exchange();
    if (board_->exitStatus()) return;
    recorder_->showProgress();
    if (sc_core::sc_pending_activity() || console_->awaitInput()) continue;
    throw std::runtime_error(board_->cpu().isAsleep()
                                 ? "the CPU is asleep in wfi, and nothing is left to wake it"
                                 : "the CPU's access was never answered");
  }
}

// A long sleep passes in one step.
void Session::simulateSlice() {
  sc_time slice(kSliceMicroseconds, sc_core::SC_US);
  if (sc_core::sc_pending_activity()) slice += sc_core::sc_time_to_pending_activity();
  if (traces_) {
    traces_->simulate(slice);
  } else {
    sc_core::sc_start(slice);
  }
  if (log_) log_->flush();
}

bool Session::finish() {
  const bool tracesAreWhole = !traces_ || traces_->finish();
  const bool isReported = recorder_->finish(rtlSps_.record());
  fmt::print(stderr, "The CPU ran {} in {}.\n",
             report::counted(board_->cpu().instructionsRetired(), "instruction", "instructions"),
             report::duration(nanoseconds()));
  return tracesAreWhole && isReported;
}

void Session::say(const char* severity, const std::string& text) {
  std::fflush(stdout);  // so that, in one log, it follows what the firmware printed before
  const std::string place =
      board_ ? fmt::format("at {:.3f} us, pc {:#010x}: ", nanoseconds() / 1e3, board_->cpu().pc())
             : "";
  std::fputs(fmt::format("warploom: {}: {}{}\n", severity, place, text).c_str(), stderr);
}

}  // namespace warploom::boot
