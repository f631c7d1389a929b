#include "platform/gdb/monitor.hpp"

#include <fmt/core.h>

#include "platform/simulation/memory_access.hpp"
#include "tlm/gpu.hpp"
#include "tlm/isa/disassembler.hpp"
#include "tlm/spa/sm.hpp"
#include "traces/find_units.hpp"

namespace warploom::gdb {
namespace {

constexpr const char* kHelp =
    "monitor channels   each channel's state, ring and fence\n"
    "monitor warps      each warp on the SMs, and what it waits for\n"
    "monitor fault      the last fault\n"
    "monitor time       simulated time\n"
    "monitor help       this list\n";

std::string describeWait(const WarpView& view) {
  if (!view.waitsFor) return "its turn";
  switch (*view.waitsFor) {
    case Counter::CyclesBarrier: return fmt::format("barrier {}", view.warp->barrier);
    case Counter::CyclesBranch: return "a branch";
    case Counter::CyclesMemory: return "memory";
    case Counter::CyclesConstantMiss: return "a constant";
    case Counter::CyclesFetch: return "a fetch";
    case Counter::CyclesTexture: return "a texture";
    default: return "a result";
  }
}

std::string describeOwner(const isa::Block& block) {
  constexpr std::array kStages{"", "vert", "geom", "frag"};
  const auto [x, y, z] = block.index;
  if (block.launch->stage == isa::Stage::Compute) return fmt::format("({}, {}, {})", x, y, z);
  return fmt::format("draw {} {}", x, kStages.at(static_cast<std::size_t>(block.launch->stage)));
}

std::string listWarps(Gpu& gpu) {
  constexpr std::string_view kRow = "{:>3} {:>4}  {:<12} {:<{}}  {:<11} {:<7} {}\n";
  const unsigned maskDigits = gpu.config().sm.warpSize / 4;
  std::string rows;
  for (Sm* sm : findAll<Sm>(gpu)) {
    for (const WarpView& view : sm->warps()) {
      const isa::Warp& warp = *view.warp;
      rows += fmt::format(
          kRow, warp.block->sm, warp.slot, describeOwner(*warp.block),
          fmt::format("0x{:0{}x}", warp.path.active, maskDigits), 2 + maskDigits,
          describeWait(view), fmt::format("{:#x}", std::uint64_t{warp.path.pc} * isa::kWordBytes),
          view.next != nullptr ? isa::disassemble(view.next->instruction) : "(not fetched yet)");
    }
  }
  if (rows.empty()) return "No warp is running.\n";
  return fmt::format(kRow, "SM", "slot", "block", "active", 2 + maskDigits, "waits for", "pc",
                     "next instruction") +
         rows;
}

}  // namespace

// It reads at the GPU's own socket, so that it works wherever the BARs are, and before they are
// set.
Monitor::Monitor(Gpu& gpu)
    : gpu_(gpu),
      channels_([&gpu](std::uint32_t offset) { return peekWord(gpu.registers, offset); }) {
  gpu.accessed().attach([this](const tlm::tlm_generic_payload&) { channels_.noteFaults(); });
}

std::string Monitor::answer(std::string_view command) {
  if (command == "channels") return channels_.channels();
  if (command == "warps") return listWarps(gpu_);
  if (command == "fault") return channels_.faults();
  if (command == "time") {
    return fmt::format("{:.3f} us\n", sc_core::sc_time_stamp().to_seconds() * 1e6);
  }
  if (command == "help" || command.empty()) return kHelp;
  return fmt::format("There is no monitor command '{}'. These exist:\n{}", command, kHelp);
}

}  // namespace warploom::gdb
