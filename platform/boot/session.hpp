#pragma once

#include <optional>
#include <string>

#include "platform/board/board.hpp"
#include "platform/boot/access_log.hpp"
#include "platform/boot/boot_options.hpp"
#include "platform/boot/console.hpp"
#include "platform/check/supervisor.hpp"
#include "platform/gdb/server.hpp"
#include "platform/simulation/rtl_sps.hpp"
#include "platform/tracing/observers.hpp"

namespace warploom::boot {

// One run of the board, from loading the firmware to the summary. A process has one in its life.
class Session {
 public:
  // Throws if the run cannot start.
  Session(const BootOptions& boot, const report::RunOptions& options);

  // Returns the exit status.
  int run();

 private:
  void simulateToExit();
  void simulateSlice();
  void superviseGpu();
  void listenForGdb(std::uint16_t port, const std::string& firmware);
  bool awaitGdb();
  [[nodiscard]] bool finish();
  // To start a message: the simulated time and the CPU's PC.
  std::string whenAndWhere();
  void tellOf(const sc_core::sc_report& report);

  RtlSps rtlSps_;
  std::optional<board::Board> board_;
  std::optional<Console> console_;
  std::optional<AccessLog> log_;
  std::optional<check::Supervisor> supervisor_;
  std::optional<Observers> observers_;
  std::optional<gdb::Server> gdb_;
  std::optional<sc_core::sc_event> horizon_;  // with gdb_
};

}  // namespace warploom::boot
