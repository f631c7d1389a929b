#include "platform/gdb/session.hpp"

#include <fmt/core.h>

#include <utility>

namespace warploom::gdb {
namespace {

// gdb awaits each reply, so only a faulty peer gets this far ahead. It loses the rest.
constexpr std::size_t kMostWaitingMessages = 1024;

}  // namespace

Session::Session(riscv::DebugPort& cpu, MonitorHandler monitor, Sender send)
    : cpu_(cpu), commands_(cpu, std::move(monitor)), send_(std::move(send)) {}

void Session::receive(std::string_view bytes) {
  const std::lock_guard lock(mutex_);
  for (const char byte : bytes) {
    std::optional<Message> message = reader_.take(byte);
    if (!message) continue;
    if (message->kind == Message::Kind::Interrupt) {
      isInterrupted_ = true;
      if (isRunning_) cpu_.requestStop();
    } else if (messages_.size() < kMostWaitingMessages) {
      messages_.push_back(*std::move(message));
    }
  }
  arrived_.notify_one();
}

void Session::hangUp() {
  const std::lock_guard lock(mutex_);
  hasHungUp_ = true;
  if (isRunning_) cpu_.requestStop();
  arrived_.notify_one();
}

Session::Outcome Session::serve(const riscv::Stop& stop) {
  {
    const std::lock_guard lock(mutex_);
    // A request that crossed an earlier stop has been answered already.
    if (resumedBy_ && stop.reason == riscv::Stop::Reason::Request &&
        !std::exchange(isInterrupted_, false) && !hasHungUp_) {
      return *resumedBy_;
    }
    isRunning_ = false;
  }
  if (std::exchange(resumedBy_, std::nullopt)) send(commands_.report(stop));
  while (const std::optional<Message> message = nextMessage()) {
    if (const std::optional<Outcome> outcome = handle(*message)) return *outcome;
  }
  return Outcome::Dropped;
}

void Session::reportExit(int status) {
  if (std::exchange(resumedBy_, std::nullopt)) send({fmt::format("W{:02x}", status & 0xff)});
}

std::optional<Session::Outcome> Session::handle(const Message& message) {
  using Kind = Message::Kind;
  if (message.kind == Kind::Resend) {
    if (acknowledges_) send_(lastSent_);
    return std::nullopt;
  }
  if (acknowledges_) {
    send_(message.kind == Kind::Corrupt ? "-" : "+");
    if (message.kind == Kind::Corrupt) return std::nullopt;
  }
  const Answer answer =
      message.kind == Kind::Packet ? commands_.answer(message.payload) : Answer{{kMalformedReply}};
  send(answer.replies);
  switch (answer.then) {
    case Answer::Then::Stay: break;
    case Answer::Then::StopAcknowledging: acknowledges_ = false; break;
    case Answer::Then::Continue: return resume(Outcome::Continue);
    case Answer::Then::Step: return resume(Outcome::Step);
    case Answer::Then::Detach: return Outcome::Detached;
    case Answer::Then::Kill: return Outcome::Killed;
  }
  return std::nullopt;
}

// A Ctrl-C that came while the CPU stood, as it mostly does during a long `next`, takes effect now.
std::optional<Session::Outcome> Session::resume(Outcome how) {
  {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(isInterrupted_, false)) {
      if (hasHungUp_) return Outcome::Dropped;
      isRunning_ = true;
      resumedBy_ = how;
      return how;
    }
  }
  send(commands_.report({.reason = riscv::Stop::Reason::Request}));
  return std::nullopt;
}

std::optional<Message> Session::nextMessage() {
  std::unique_lock lock(mutex_);
  arrived_.wait(lock, [this] { return hasHungUp_ || !messages_.empty(); });
  if (messages_.empty()) return std::nullopt;
  Message message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

void Session::send(const std::vector<std::string>& packets) {
  for (const std::string& packet : packets) {
    lastSent_ = frame(packet);
    send_(lastSent_);
  }
}

}  // namespace warploom::gdb
