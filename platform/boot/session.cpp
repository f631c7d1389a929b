#include "platform/boot/session.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "io/error.hpp"
#include "io/messages.hpp"
#include "platform/report/text.hpp"
#include "platform/riscv/cpu.hpp"
#include "platform/simulation/huge_pages.hpp"
#include "platform/simulation/kernel.hpp"

namespace warploom::boot {
namespace {

using sc_core::sc_time;

constexpr double kQuantumMicroseconds = 10;
constexpr double kSliceMicroseconds = 100;         // between two looks at the console
constexpr std::chrono::milliseconds kIdleLook{5};  // and the host's time between two, when idle

double nanoseconds() {
  return sc_core::sc_time_stamp().to_seconds() * 1e9;
}

std::string now() {
  return fmt::format("{:.3f} us", nanoseconds() / 1e3);
}

}  // namespace

Session::Session(const BootOptions& boot, const report::RunOptions& options) : rtlSps_(options) {
  prepareHeapFor(options.config.smCount());
  prepareKernel(kQuantumMicroseconds, [this](const sc_core::sc_report& report) {
    io::tellWarning(whenAndWhere() + describe(report));
  });
  board_.emplace("board", options.config, options.mode, rtlSps_.maker());
  board_->load(boot.firmware);
  console_.emplace(board_->uart());
  if (!boot.log.empty()) log_.emplace(*board_, boot.log);
  supervisor_.emplace(board_->gpu(), options, io::tellError);
  observers_.emplace(board_->gpu(), options, [this] {
    return report::Verdicts{rtlSps_.record(), std::nullopt, supervisor_->isAtLimit()};
  });
  if (boot.gdbPort) listenForGdb(*boot.gdbPort, boot.firmware);
}

int Session::run() {
  int status = EXIT_FAILURE;
  try {
    simulateToExit();
    status = board_->exitStatus().value_or(EXIT_FAILURE);
  } catch (const sc_core::sc_report& report) {
    tellOf(report);
  } catch (const std::exception& error) {
    io::tellError(whenAndWhere() + io::messageOf(error));
  }
  if (!finish() && status == EXIT_SUCCESS) status = EXIT_FAILURE;
  if (gdb_) gdb_->reportExit(status);
  return status;
}

void Session::simulateToExit() {
  for (;;) {
    simulateSlice();
    console_->exchange();
    if (board_->exitStatus() || (gdb_ && gdb_->wasKilled())) return;
    observers_->recorder().showProgress();
    superviseGpu();
    if (sc_core::sc_pending_activity() || awaitGdb() || console_->awaitInput()) continue;
    const char* cause = board_->cpu().isAsleep()
                            ? "the CPU is asleep in wfi, and nothing is left to wake it"
                            : "the CPU's access was never answered";
    throw std::runtime_error(cause + supervisor_->listWarps());
  }
}

// A long sleep passes in one step.
void Session::simulateSlice() {
  sc_time slice(kSliceMicroseconds, sc_core::SC_US);
  if (sc_core::sc_pending_activity()) slice += sc_core::sc_time_to_pending_activity();
  // With a debugger attached, a kernel that had no event left would block, deaf to the console.
  if (horizon_) horizon_->notify(2 * slice);
  supervisor_->step(slice, [this](const sc_time& duration) { observers_->simulate(duration); });
  if (horizon_) horizon_->cancel();
  if (log_) log_->flush();
}

// A spin is no reason to stop: firmware may have a time limit of its own, and abort the kernel.
void Session::superviseGpu() {
  if (supervisor_->isAtLimit()) throw std::runtime_error(supervisor_->describeLimit());
  if (!supervisor_->hasFoundSpin()) return;
  if (supervisor_->isSpinWorthTelling()) {
    io::tellWarning(whenAndWhere() +
                    supervisor_->describeSpin("the firmware may yet release or abort it"));
  }
  supervisor_->doubt();
}

void Session::listenForGdb(std::uint16_t port, const std::string& firmware) {
  gdb_.emplace(port, board_->cpu().debugPort(), board_->gpu(), firmware);
  horizon_.emplace();
  gdb_->waiting().attach([this](bool isWaiting) {
    if (log_ && isWaiting) log_->flush();
    observers_->setWaiting(isWaiting);
  });
}

// While gdb is there, even a sleep that nothing would end lasts until Ctrl-C or input.
bool Session::awaitGdb() {
  if (!gdb_ || !gdb_->isAttached()) return false;
  while (!sc_core::sc_pending_activity()) {
    std::this_thread::sleep_for(kIdleLook);
    console_->exchange();
  }
  return true;
}

bool Session::finish() {
  bool isReported = observers_->finish();
  try {
    if (log_) log_->finish();
  } catch (const std::system_error& error) {
    io::tellError(error.what());
    isReported = false;
  }
  fmt::print(stderr, "The CPU ran {} in {}.\n",
             report::counted(board_->cpu().instructionsRetired(), "instruction", "instructions"),
             report::duration(nanoseconds()));
  return isReported;
}

std::string Session::whenAndWhere() {
  return board_ ? fmt::format("at {}, pc {:#010x}: ", now(), board_->cpu().pc()) : "";
}

// Our errors are whole sentences. In SystemC's own, the type is half of the message.
void Session::tellOf(const sc_core::sc_report& report) {
  const std::string_view type = report.get_msg_type();
  if (type == riscv::Cpu::kReportType) {
    io::tellError(fmt::format("at {}: {}", now(), report.get_msg()));
  } else {
    io::tellError(whenAndWhere() +
                  (type.starts_with("/warploom/") ? report.get_msg() : describe(report)));
  }
}

}  // namespace warploom::boot
