#include "platform/boot/access_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "platform/board/board.hpp"
#include "platform/board/pci_function.hpp"
#include "platform/riscv/cpu.hpp"
#include "platform/simulation/memory_access.hpp"
#include "tlm/frontend/names.hpp"
#include "tlm/frontend/register_file.hpp"
#include "tlm/gpu.hpp"

namespace warploom::boot {
namespace {

constexpr const char* kHeading = "# warploom log, version 1\n";

// Every register that the access touches, from the lowest: "pci.VENDOR_ID,DEVICE_ID".
std::string configurationName(unsigned offset, unsigned length) {
  std::string names;
  const auto add = [&](const char* name, unsigned start, unsigned bytes) {
    if (start >= offset + length || offset >= start + bytes) return;
    names += (names.empty() ? "" : ",") + std::string(name);
    if (start < offset) names += fmt::format("+{}", offset - start);
  };
#define WL_ADD(name, start, bytes, reset, writable, meaning) add(#name, start, bytes);
  WL_PCI_REGISTERS(WL_ADD)
#undef WL_ADD
  return "pci." + (names.empty() ? hexText(offset) : names);
}

std::uint32_t valueOf(const tlm::tlm_generic_payload& access) {
  std::uint32_t value = 0;
  std::memcpy(&value, access.get_data_ptr(),
              std::min<std::size_t>(sizeof value, access.get_data_length()));
  return value;
}

}  // namespace

AccessLog::AccessLog(board::Board& board, const std::string& path)
    : board_(board),
      replacement_(path == "-" ? "/dev/stderr" : path),
      file_(path == "-"
                ? stderr
                : std::fopen(replacement_.file().c_str(), replacement_.replaces() ? "w" : "a"),
            path == "-" ? &std::fflush : &std::fclose) {
  if (!file_) replacement_.fail(errno);
  std::fputs(kHeading, file_.get());
  board.pci().configured.attach([this](unsigned offset, const tlm::tlm_generic_payload& access) {
    logAccess(configurationName(offset, access.get_data_length()), access);
  });
  board.pci().forwarding.attach(std::bind_front(&AccessLog::noteDoorbell, this));
  board.gpu().accessed().attach([this](const tlm::tlm_generic_payload& access) {
    logAccess(registerName(access.get_address()), access);
  });
  board.gpu().packetRead().attach(std::bind_front(&AccessLog::logPacket, this));
}

void AccessLog::flush() {
  if (std::fflush(file_.get()) != 0 || std::ferror(file_.get()) != 0) replacement_.fail(errno);
}

void AccessLog::finish() {
  if (std::ferror(file_.get()) != 0) return;  // flush() has said so
  flush();
  replacement_.keep();
}

void AccessLog::noteDoorbell(const tlm::tlm_generic_payload& access) {
  if (!access.is_write() || access.get_data_length() != sizeof(std::uint32_t)) return;
  for (unsigned channel = 0; channel < channelsOf(board_.gpu().config()); ++channel) {
    const std::uint32_t put = wlChannelRegister(channel, WL_REG_RING_PUT);
    if (access.get_address() != put) continue;
    const std::uint32_t before = peekWord(board_.gpu().registers, put);
    doorbells_[channel].ring(before, valueOf(access), board_.cpu().pc());
  }
}

void AccessLog::logAccess(const std::string& name, const tlm::tlm_generic_payload& access) {
  std::string text = (access.is_write() ? "write   " : "read    ") + name;
  if (access.is_write() || access.is_response_ok()) {
    text += fmt::format(" = 0x{:0{}x}", valueOf(access), 2 * access.get_data_length());
  }
  writeLine(board_.cpu().pc(), access.is_response_ok() ? text : text + " (refused)");
}

void AccessLog::logPacket(const RingPacket& packet) {
  const std::uint32_t ring =
      peekWord(board_.gpu().registers, wlChannelRegister(packet.channel, WL_REG_RING_LOW));
  const std::uint32_t word = (static_cast<std::uint32_t>(packet.address) - ring) / 4;
  writeLine(doorbells_[packet.channel].pcOf(word),
            fmt::format("packet  channel {}, word {}: {}", packet.channel, word,
                        describePacket(packet.words)));
}

void AccessLog::writeLine(std::uint32_t pc, const std::string& text) {
  if (file_.get() == stderr) std::fflush(stdout);
  const double microseconds = sc_core::sc_time_stamp().to_seconds() * 1e6;
  std::fputs(fmt::format("{:12.3f} us  pc {:#010x}  {}\n", microseconds, pc, text).c_str(),
             file_.get());
}

}  // namespace warploom::boot
