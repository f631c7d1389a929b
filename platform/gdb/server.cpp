#include "platform/gdb/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <systemc>
#include <utility>

#include "io/messages.hpp"
#include "platform/gdb/connection.hpp"
#include "platform/gdb/monitor.hpp"
#include "platform/gdb/session.hpp"

namespace warploom::gdb {
namespace {

// As one word for a shell, since the command that we suggest gets pasted into one.
std::string shellWord(std::string_view path) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::string_view("/._+-").find(letter) != std::string::npos;
  };
  if (std::ranges::all_of(path, isPlain)) return std::string(path);
  std::string word = "'";
  for (const char letter : path) word += letter == '\'' ? R"('\'')" : std::string{letter};
  return word + "'";
}

}  // namespace

class Server::Debugger {
 public:
  Debugger(std::uint16_t port, riscv::DebugPort& cpu, Gpu& gpu, std::string_view firmware)
      : session(
            cpu, [this](std::string_view command) { return monitor_.answer(command); },
            [this](std::string_view bytes) { connection_->send(bytes); }),
        cpu_(cpu),
        monitor_(gpu),
        connection_(std::in_place, port) {
    io::tell(
        fmt::format("waiting for gdb on 127.0.0.1:{0}; connect with\n"
                    "  gdb-multiarch {1} -ex 'target remote 127.0.0.1:{0}'",
                    connection_->port(), shellWord(firmware)));
    cpu.attach([this](const riscv::Stop& stop) { return serve(stop); });
  }

  [[nodiscard]] bool isAttached() const { return connection_.has_value(); }

  Session session;
  Probe<bool> waiting;
  bool wasKilled = false;

 private:
  riscv::Resume serve(const riscv::Stop& stop) {
    std::fflush(stdout);  // what the firmware has printed so far
    waiting(true);
    if (!std::exchange(hasAccepted_, true)) {
      connection_->accept([this](std::string_view bytes) { session.receive(bytes); },
                          [this] { session.hangUp(); });
    }
    const Session::Outcome outcome = session.serve(stop);
    waiting(false);
    switch (outcome) {
      case Session::Outcome::Continue: break;
      case Session::Outcome::Step: return riscv::Resume::Step;
      case Session::Outcome::Detached:
        io::tell("gdb has detached, and the run goes on");
        leave();
        break;
      case Session::Outcome::Dropped:
        io::tellWarning("the connection to gdb was lost, and the run goes on");
        leave();
        break;
      case Session::Outcome::Killed: kill();
    }
    return riscv::Resume::Continue;
  }

  void leave() {
    connection_.reset();
    cpu_.detach();
  }

  // This is the CPU's thread, which must not execute another instruction.
  void kill() {
    io::tell("gdb has killed the run");
    leave();
    wasKilled = true;
    sc_core::sc_pause();
    sc_core::wait(never_);
  }

  riscv::DebugPort& cpu_;
  Monitor monitor_;
  sc_core::sc_event never_;
  bool hasAccepted_ = false;
  std::optional<Connection> connection_;  // last, since its thread uses the rest
};

Server::Server(std::uint16_t port, riscv::DebugPort& cpu, Gpu& gpu, std::string_view firmware)
    : debugger_(std::make_unique<Debugger>(port, cpu, gpu, firmware)) {}

Server::~Server() = default;

const Probe<bool>& Server::waiting() const {
  return debugger_->waiting;
}

bool Server::isAttached() const {
  return debugger_->isAttached();
}

bool Server::wasKilled() const {
  return debugger_->wasKilled;
}

void Server::reportExit(int status) {
  debugger_->session.reportExit(status);
}

}  // namespace warploom::gdb
