// What gdb's packets ask of a stopped CPU.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "platform/riscv/debug_port.hpp"

namespace warploom::gdb {

inline constexpr const char* kMalformedReply = "E16";  // EINVAL
inline constexpr const char* kRefusedReply = "E0e";    // EFAULT: no such register or memory

// Turns what follows "monitor" into the text to show.
using MonitorHandler = std::function<std::string(std::string_view command)>;

struct Answer {
  enum class Then : std::uint8_t { Stay, StopAcknowledging, Continue, Step, Detach, Kill };

  std::vector<std::string> replies{};
  Then then = Then::Stay;
};

class Commands {
 public:
  Commands(riscv::DebugPort& cpu, MonitorHandler monitor);

  // Takes any bytes. A packet that it does not know gets the empty reply, as the protocol asks.
  Answer answer(std::string_view packet);

  // The packets that tell gdb of a stop. The last is also the answer to '?' from now on.
  std::vector<std::string> report(const riscv::Stop& stop);

 private:
  Answer dispatch(char letter, std::string_view arguments);
  Answer query(std::string_view text);
  Answer resume(Answer::Then how, std::string_view address);
  std::string changePoint(std::string_view arguments, bool isWanted);
  void changeBreakpoint(unsigned type, std::uint32_t address, bool isWanted);
  void changeWatchpoint(const riscv::Watchpoint& watchpoint, bool isWanted);

  riscv::DebugPort& cpu_;
  MonitorHandler monitor_;
  std::string lastStop_ = "T05";
  // The protocol wants adding and removing to be idempotent.
  std::set<std::pair<unsigned, std::uint32_t>> breakpoints_;  // type and address
  std::vector<riscv::Watchpoint> watchpoints_;
};

}  // namespace warploom::gdb
