#include "platform/gdb/channel_view.hpp"

#include <fmt/core.h>

#include <utility>

#include "firmware/include/warploom/driver.h"
#include "tlm/isa/instruction.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom::gdb {
namespace {

std::string describePacket(std::uint32_t opcode) {
  switch (opcode) {
#define WL_CASE(name, structure, value, meaning) \
  case value: return ", in a " #name " packet";
    WL_PACKETS(WL_CASE)
#undef WL_CASE
    default: return "";
  }
}

// The address of these is that of a packet.
bool isOfRing(WlFaultKind kind) {
  return kind >= WL_FAULT_BAD_RING;
}

bool isOfAccess(WlFaultKind kind) {
  return !isOfRing(kind) && kind != WL_FAULT_ILLEGAL_INSTRUCTION && kind != WL_FAULT_TRAP;
}

}  // namespace

void ChannelView::noteFaults() {
  for (unsigned channel = 0, count = read_(WL_REG_CHANNEL_COUNT); channel < count; ++channel) {
    const bool has = hasFault(channel);
    if (!std::exchange(hadFault_[channel], has) && has) lastFault_ = describeFault(channel);
  }
}

std::string ChannelView::channels() const {
  constexpr std::string_view kRow = "{:<9}{:<10}{:<12}{:>7}{:>7}{:>7}{:>7}  {}\n";
  std::string text =
      fmt::format(kRow, "channel", "state", "ring", "words", "get", "put", "fence", "interrupts");
  for (unsigned channel = 0; channel < read_(WL_REG_CHANNEL_COUNT); ++channel) {
    if (channel >= WL_CHANNELS && read(channel, WL_REG_RING_WORDS) == 0) continue;
    const auto isPending = [&](std::uint32_t bit) {
      return (read_(WL_REG_INTERRUPT_STATUS) & wlChannelInterrupts(channel, bit)) != 0;
    };
    const char* interrupts = isPending(WL_INTERRUPT_FENCE)
                                 ? (isPending(WL_INTERRUPT_FAULT) ? "FENCE FAULT" : "FENCE")
                                 : (isPending(WL_INTERRUPT_FAULT) ? "FAULT" : "-");
    text += fmt::format(kRow, channel, stateOf(channel),
                        fmt::format("{:#x}", readPair(channel, WL_REG_RING_LOW, WL_REG_RING_HIGH)),
                        read(channel, WL_REG_RING_WORDS), read(channel, WL_REG_RING_GET),
                        read(channel, WL_REG_RING_PUT), read(channel, WL_REG_FENCE), interrupts);
  }
  return text;
}

std::string ChannelView::faults() const {
  std::string text;
  for (unsigned channel = 0; channel < read_(WL_REG_CHANNEL_COUNT); ++channel) {
    if (hasFault(channel)) text += describeFault(channel);
  }
  if (!text.empty()) return text;
  return lastFault_.empty() ? "No fault.\n" : lastFault_ + "  It has been cleared since.\n";
}

std::uint32_t ChannelView::read(unsigned channel, WlRegister name) const {
  return read_(wlChannelRegister(channel, name));
}

std::uint64_t ChannelView::readPair(unsigned channel, WlRegister low, WlRegister high) const {
  return std::uint64_t{read(channel, high)} << 32 | read(channel, low);
}

bool ChannelView::hasFault(unsigned channel) const {
  return read(channel, WL_REG_FAULT_KIND) != WL_FAULT_NONE;
}

const char* ChannelView::stateOf(unsigned channel) const {
  const bool shouldRun = (read(channel, WL_REG_CONTROL) & WL_CONTROL_RUN) != 0;
  const bool runs = (read(channel, WL_REG_STATUS) & WL_STATUS_RUNNING) != 0;
  if (!shouldRun) return runs ? "stopping" : "stopped";
  if (!runs) return "starting";
  if (hasFault(channel)) return "faulted";
  return read(channel, WL_REG_RING_GET) == read(channel, WL_REG_RING_PUT) ? "idle" : "busy";
}

// Empty for a fault of a fixed function.
std::string ChannelView::describeShader(unsigned channel) const {
  const std::uint32_t stage = read(channel, WL_REG_FAULT_BLOCK_Y);
  if (stage == 0 || stage > static_cast<unsigned>(isa::Stage::Fragment)) return "";
  return fmt::format("\n  SM {}, the {} shader of draw {}, lane {}, pc {:#x}",
                     read(channel, WL_REG_FAULT_SM), isa::stageName(static_cast<isa::Stage>(stage)),
                     read(channel, WL_REG_FAULT_BLOCK_X), read(channel, WL_REG_FAULT_THREAD),
                     std::uint64_t{read(channel, WL_REG_FAULT_PC)} * isa::kWordBytes);
}

std::string ChannelView::describeFault(unsigned channel) const {
  const auto kind = static_cast<WlFaultKind>(read(channel, WL_REG_FAULT_KIND));
  const std::uint32_t packet = read(channel, WL_REG_FAULT_PACKET);
  const std::uint64_t address =
      readPair(channel, WL_REG_FAULT_ADDRESS_LOW, WL_REG_FAULT_ADDRESS_HIGH);
  std::string text = fmt::format("Channel {}: {}", channel, wlFaultText(kind));
  if (isOfAccess(kind)) {
    const bool isWrite = read(channel, WL_REG_FAULT_WRITE) != 0;
    text += fmt::format(", {} {:#x}", isWrite ? "writing" : "reading", address);
  }
  text += describePacket(packet);
  if (kind == WL_FAULT_BAD_DRAW || kind == WL_FAULT_BINS_FULL)
    return text + fmt::format(", at virtual address {:#x}\n", address);
  if (isOfRing(kind)) return text + fmt::format(", at bus address {:#x}\n", address);
  if (packet == WL_PACKET_RENDER) return text + describeShader(channel) + '\n';
  if (packet != WL_PACKET_LAUNCH) return text + '\n';
  return text + fmt::format("\n  SM {}, block ({}, {}, {}), thread {}, pc {:#x}\n",
                            read(channel, WL_REG_FAULT_SM), read(channel, WL_REG_FAULT_BLOCK_X),
                            read(channel, WL_REG_FAULT_BLOCK_Y),
                            read(channel, WL_REG_FAULT_BLOCK_Z), read(channel, WL_REG_FAULT_THREAD),
                            std::uint64_t{read(channel, WL_REG_FAULT_PC)} * isa::kWordBytes);
}

}  // namespace warploom::gdb
