#include "toolchain/ptx/special_registers.hpp"

#include <utility>

namespace warploom::toolchain::ptx {
namespace {

using expand::Emitter;
using expand::Scalar;
using isa::Special;

constexpr std::pair<std::string_view, Special> kMachineRegisters[] = {
    {"%tid.x", Special::ThreadX},
    {"%tid.y", Special::ThreadY},
    {"%tid.z", Special::ThreadZ},
    {"%ntid.x", Special::BlockSizeX},
    {"%ntid.y", Special::BlockSizeY},
    {"%ntid.z", Special::BlockSizeZ},
    {"%ctaid.x", Special::BlockX},
    {"%ctaid.y", Special::BlockY},
    {"%ctaid.z", Special::BlockZ},
    {"%nctaid.x", Special::GridSizeX},
    {"%nctaid.y", Special::GridSizeY},
    {"%nctaid.z", Special::GridSizeZ},
    {"%laneid", Special::Lane},
    {"%warpid", Special::Warp},
    {"%smid", Special::Sm},
    {"%clock", Special::ClockLow},
    {"%clock_hi", Special::ClockHigh},
    {"%dynamic_smem_size", Special::DynamicSharedBytes},
};

ir::Operand read(Emitter& emit, Special which) {
  return emit.compute(isa::Opcode::Mov, {ir::special(which)});
}

// The low word may wrap between two reads; its top bit tells which high word belongs to it.
Scalar readWideClock(Emitter& emit) {
  const ir::Operand before = read(emit, Special::ClockHigh);
  const ir::Operand low = read(emit, Special::ClockLow);
  const ir::Operand after = read(emit, Special::ClockHigh);
  const ir::Operand late = emit.compare(isa::Compare::Lt, low, 0, expand::Sign::Signed);
  return {low, emit.select(late, before, after).low};
}

std::optional<Scalar> readLaneMask(Emitter& emit, std::string_view relation) {
  const auto fromOwnLane = [&](std::uint32_t bits) {
    return emit.shiftLeft(bits, read(emit, Special::Lane));
  };
  if (relation == "eq") return fromOwnLane(1);
  if (relation == "ge") return fromOwnLane(~0U);
  if (relation == "gt") return fromOwnLane(~1U);
  if (relation == "lt") return emit.bitNot(fromOwnLane(~0U));
  if (relation == "le") return emit.bitNot(fromOwnLane(~1U));
  return std::nullopt;
}

}  // namespace

std::optional<Scalar> readSpecialRegister(Translator& translator, std::string_view name) {
  constexpr std::string_view kLaneMask = "%lanemask_";
  Emitter& emit = translator.emit;
  for (const auto& [known, which] : kMachineRegisters) {
    if (name == known) return read(emit, which);
  }
  if (name == "WARP_SZ") return translator.config.sm.warpSize;
  if (name == "%nwarpid") return translator.config.sm.warps;
  if (name == "%nsmid") return translator.config.smCount();
  if (name == "%clock64") return readWideClock(emit);
  if (name.starts_with(kLaneMask)) return readLaneMask(emit, name.substr(kLaneMask.size()));
  return std::nullopt;
}

}  // namespace warploom::toolchain::ptx
