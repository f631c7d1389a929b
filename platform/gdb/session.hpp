#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "platform/gdb/commands.hpp"
#include "platform/gdb/framing.hpp"

namespace warploom::gdb {

// One conversation with gdb, over any stream of bytes. `receive` and `hangUp` belong to the thread
// that reads the stream; all else, and all sending, to the simulation's.
class Session {
 public:
  enum class Outcome : std::uint8_t { Continue, Step, Detached, Dropped, Killed };
  using Sender = std::function<void(std::string_view bytes)>;

  Session(riscv::DebugPort& cpu, MonitorHandler monitor, Sender send);

  void receive(std::string_view bytes);
  void hangUp();

  // Answers gdb until it lets the CPU go on, or is gone.
  Outcome serve(const riscv::Stop& stop);

  // Tells gdb how the run ended, if it is waiting to hear.
  void reportExit(int status);

 private:
  std::optional<Outcome> handle(const Message& message);
  std::optional<Outcome> resume(Outcome how);
  std::optional<Message> nextMessage();
  void send(const std::vector<std::string>& packets);

  riscv::DebugPort& cpu_;
  Commands commands_;
  Sender send_;
  std::string lastSent_;
  bool acknowledges_ = true;
  std::optional<Outcome> resumedBy_;  // while gdb waits for a stop

  std::mutex mutex_;  // guards all below
  std::condition_variable arrived_;
  MessageReader reader_;
  std::deque<Message> messages_;
  bool isInterrupted_ = false;
  bool hasHungUp_ = false;
  bool isRunning_ = false;
};

}  // namespace warploom::gdb
