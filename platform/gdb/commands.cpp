#include "platform/gdb/commands.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "platform/gdb/framing.hpp"
#include "platform/gdb/target_description.hpp"
#include "platform/gdb/transfers.hpp"

namespace warploom::gdb {
namespace {

using riscv::WatchKind;
using Then = Answer::Then;

// The types of the Z packet: a software and a hardware breakpoint, and then these.
constexpr unsigned kFirstWatchType = 2;
constexpr std::array kWatchKinds{WatchKind::Write, WatchKind::Read, WatchKind::Access};

Answer reply(std::string packet, Then then = Then::Stay) {
  return {{std::move(packet)}, then};
}

bool removePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string readDescription(std::string_view text) {
  if (!removePrefix(text, "target.xml:")) return "E00";
  Arguments arguments(text);
  const std::uint32_t offset = arguments.numberBefore(',');
  const std::size_t length = std::min<std::size_t>(arguments.number(), kLargestPayload - 1);
  const std::string xml = targetDescription();
  if (offset > xml.size()) throw MalformedPacket();
  return (offset + length < xml.size() ? 'm' : 'l') + xml.substr(offset, length);
}

std::string_view nameOf(WatchKind kind) {
  return kind == WatchKind::Write ? "watch" : kind == WatchKind::Read ? "rwatch" : "awatch";
}

// The numbers are gdb's for SIGINT, SIGTRAP and SIGABRT.
std::string stopReply(const riscv::Stop& stop) {
  using enum riscv::Stop::Reason;
  switch (stop.reason) {
    case Request: return "T02";
    case Watchpoint: return fmt::format("T05{}:{:x};", nameOf(stop.watchKind), stop.watchAddress);
    case UnhandledTrap: return "T06";
    default: return "T05";
  }
}

// A hart has no signals, so the one that gdb passes on is dropped.
std::string_view afterSignal(std::string_view text) {
  const std::size_t end = text.find(';');
  if (!hexNumber(text.substr(0, end))) throw MalformedPacket();
  return end == std::string_view::npos ? "" : text.substr(end + 1);
}

std::vector<std::string> consoleOutput(std::string_view text) {
  constexpr std::size_t kPiece = 1024;
  std::vector<std::string> packets;
  for (std::size_t at = 0; at < text.size(); at += kPiece) {
    packets.push_back('O' + toHex(text.substr(at, kPiece)));
  }
  return packets;
}

}  // namespace

Commands::Commands(riscv::DebugPort& cpu, MonitorHandler monitor)
    : cpu_(cpu), monitor_(std::move(monitor)) {}

Answer Commands::answer(std::string_view packet) {
  try {
    return packet.empty() ? reply("") : dispatch(packet[0], packet.substr(1));
  } catch (const MalformedPacket&) {
    return reply(kMalformedReply);
  }
}

std::vector<std::string> Commands::report(const riscv::Stop& stop) {
  std::vector<std::string> packets;
  if (!stop.message.empty()) packets = consoleOutput(stop.message + '\n');
  lastStop_ = stopReply(stop);
  packets.push_back(lastStop_);
  return packets;
}

Answer Commands::dispatch(char letter, std::string_view arguments) {
  switch (letter) {
    case '?': return reply(lastStop_);
    case 'g': return reply(readRegisters(cpu_));
    case 'G': return reply(writeRegisters(cpu_, Arguments(arguments)));
    case 'p': return reply(readRegister(cpu_, Arguments(arguments)));
    case 'P': return reply(writeRegister(cpu_, Arguments(arguments)));
    case 'm': return reply(readMemory(cpu_, Arguments(arguments)));
    case 'M': return reply(writeMemory(cpu_, Arguments(arguments), Encoding::Hex));
    case 'X': return reply(writeMemory(cpu_, Arguments(arguments), Encoding::Binary));
    case 'Z': return reply(changePoint(arguments, true));
    case 'z': return reply(changePoint(arguments, false));
    case 'c': return resume(Then::Continue, arguments);
    case 'C': return resume(Then::Continue, afterSignal(arguments));
    case 's': return resume(Then::Step, arguments);
    case 'S': return resume(Then::Step, afterSignal(arguments));
    case 'D': return reply("OK", Then::Detach);
    case 'k': return {{}, Then::Kill};
    case 'H':  // there is one thread to choose, and it is alive
    case 'T': return reply("OK");
    case 'q': return query(arguments);
    case 'Q':
      return arguments == "StartNoAckMode" ? reply("OK", Then::StopAcknowledging) : reply("");
    default: return reply("");
  }
}

Answer Commands::query(std::string_view text) {
  if (text.starts_with("Supported")) {
    return reply(
        fmt::format("PacketSize={:x};qXfer:features:read+;QStartNoAckMode+", kLargestPayload));
  }
  // The run was started for gdb, so that quitting gdb ends it.
  if (text.starts_with("Attached")) return reply("0");
  if (removePrefix(text, "Xfer:features:read:")) return reply(readDescription(text));
  if (removePrefix(text, "Rcmd,")) {
    Answer shown{consoleOutput(monitor_(Arguments(text).hexBytes()))};
    shown.replies.emplace_back("OK");
    return shown;
  }
  return reply("");
}

Answer Commands::resume(Then how, std::string_view address) {
  if (!address.empty()) cpu_.setPc(Arguments(address).number());
  return {{}, how};
}

std::string Commands::changePoint(std::string_view arguments, bool isWanted) {
  Arguments fields(arguments);
  const std::uint32_t type = fields.numberBefore(',');
  const std::uint32_t address = fields.numberBefore(',');
  const std::uint32_t length = fields.number();
  if (type >= kFirstWatchType + kWatchKinds.size()) return "";
  if (type < kFirstWatchType) {
    changeBreakpoint(type, address, isWanted);
  } else {
    if (length == 0 || address + (length - 1) < address) throw MalformedPacket();
    changeWatchpoint({kWatchKinds[type - kFirstWatchType], address, length}, isWanted);
  }
  return "OK";
}

// Both types are one thing to the CPU, which keeps it while gdb wants either.
void Commands::changeBreakpoint(unsigned type, std::uint32_t address, bool isWanted) {
  const bool hasChanged = isWanted ? breakpoints_.insert({type, address}).second
                                   : breakpoints_.erase({type, address}) != 0;
  if (!hasChanged || breakpoints_.contains({1 - type, address})) return;
  if (isWanted) {
    cpu_.addBreakpoint(address);
  } else {
    cpu_.removeBreakpoint(address);
  }
}

void Commands::changeWatchpoint(const riscv::Watchpoint& watchpoint, bool isWanted) {
  const auto found = std::ranges::find(watchpoints_, watchpoint);
  if (isWanted == (found != watchpoints_.end())) return;
  if (isWanted) {
    watchpoints_.push_back(watchpoint);
    cpu_.addWatchpoint(watchpoint);
  } else {
    watchpoints_.erase(found);
    cpu_.removeWatchpoint(watchpoint);
  }
}

}  // namespace warploom::gdb
