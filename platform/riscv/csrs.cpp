#include "platform/riscv/csrs.hpp"

#include <array>

#include "platform/riscv/debug_port.hpp"

namespace warploom::riscv {
namespace {

enum Number : std::uint16_t {
  Mstatus = 0x300,
  Misa = 0x301,
  Mie = 0x304,
  Mtvec = 0x305,
  Mstatush = 0x310,
  Mscratch = 0x340,
  Mepc = 0x341,
  Mcause = 0x342,
  Mtval = 0x343,
  Mip = 0x344,
  Mcycle = 0xb00,
  Minstret = 0xb02,
  Mcycleh = 0xb80,
  Minstreth = 0xb82,
  Cycle = 0xc00,
  Time = 0xc01,
  Instret = 0xc02,
  Cycleh = 0xc80,
  Timeh = 0xc81,
  Instreth = 0xc82,
  Mvendorid = 0xf11,
  Marchid = 0xf12,
  Mimpid = 0xf13,
  Mhartid = 0xf14,
  Mconfigptr = 0xf15,
};

constexpr auto kNames = std::to_array<CsrName>({
    {Mstatus, "mstatus"},
    {Misa, "misa"},
    {Mie, "mie"},
    {Mtvec, "mtvec"},
    {Mstatush, "mstatush"},
    {Mscratch, "mscratch"},
    {Mepc, "mepc"},
    {Mcause, "mcause"},
    {Mtval, "mtval"},
    {Mip, "mip"},
    {Mcycle, "mcycle"},
    {Minstret, "minstret"},
    {Mcycleh, "mcycleh"},
    {Minstreth, "minstreth"},
    {Cycle, "cycle"},
    {Time, "time"},
    {Instret, "instret"},
    {Cycleh, "cycleh"},
    {Timeh, "timeh"},
    {Instreth, "instreth"},
    {Mvendorid, "mvendorid"},
    {Marchid, "marchid"},
    {Mimpid, "mimpid"},
    {Mhartid, "mhartid"},
    {Mconfigptr, "mconfigptr"},
});

constexpr std::uint32_t kEnabled = 1U << 3;     // mstatus.MIE
constexpr std::uint32_t kWasEnabled = 1U << 7;  // mstatus.MPIE
constexpr std::uint32_t kFromMachineMode = 3U << 11;
constexpr std::uint32_t kVectored = 1;

constexpr std::array kByPriority{Cause::ExternalInterrupt, Cause::SoftwareInterrupt,
                                 Cause::TimerInterrupt};
constexpr std::uint32_t kInterrupts =
    bitOf(kByPriority[0]) | bitOf(kByPriority[1]) | bitOf(kByPriority[2]);

constexpr std::uint32_t extension(char letter) {
  return 1U << (letter - 'A');
}
constexpr std::uint32_t kRv32imac =
    1U << 30 | extension('I') | extension('M') | extension('A') | extension('C');

// mhpmevent3 to 31 and both halves of mhpmcounter3 to 31 must exist, but need count nothing.
bool isPerformanceMonitor(unsigned number) {
  const unsigned group = number & ~31U;
  return (group == 0x320 || group == Mcycle || group == Mcycleh) && number - group >= 3;
}

unsigned shiftOfHalf(unsigned number) {
  return (number & 0x80) != 0 ? 32 : 0;
}

// What to add to a counter so that the half which `number` names becomes `value`.
std::uint64_t changeOfHalf(std::uint64_t counter, unsigned number, std::uint64_t value) {
  const unsigned shift = shiftOfHalf(number);
  return (value - static_cast<std::uint32_t>(counter >> shift)) << shift;
}

}  // namespace

std::span<const CsrName> csrNames() {
  return kNames;
}

std::optional<std::uint32_t> Csrs::read(unsigned number) const {
  const auto half = [&](std::uint64_t counter) {
    return static_cast<std::uint32_t>(counter >> shiftOfHalf(number));
  };
  switch (number) {
    case Mstatus: return mstatus_ | kFromMachineMode;
    case Misa: return kRv32imac;
    case Mie: return mie_;
    case Mtvec: return mtvec_;
    case Mscratch: return mscratch_;
    case Mepc: return mepc_;
    case Mcause: return mcause_;
    case Mtval: return mtval_;
    case Mip: return mip_;
    case Mcycle:
    case Mcycleh:
    case Cycle:
    case Cycleh: return half(mcycle());
    case Minstret:
    case Minstreth:
    case Instret:
    case Instreth: return half(minstret());
    case Time:
    case Timeh: return half(timer_());
    case Mstatush:
    case Mvendorid:
    case Marchid:
    case Mimpid:
    case Mhartid:
    case Mconfigptr: return 0;
    default: return isPerformanceMonitor(number) ? std::optional(0U) : std::nullopt;
  }
}

bool Csrs::write(unsigned number, std::uint32_t value) {
  switch (number) {
    case Mstatus: mstatus_ = value & (kEnabled | kWasEnabled); break;
    case Mie: mie_ = value & kInterrupts; break;
    case Mtvec:
      if ((value & 3) <= kVectored) mtvec_ = value;  // the other modes are reserved
      break;
    case Mscratch: mscratch_ = value; break;
    case Mepc: mepc_ = value & ~1U; break;
    case Mcause: mcause_ = value; break;
    case Mtval: mtval_ = value; break;
    case Mcycle:
    case Mcycleh: cycleOffset_ += changeOfHalf(mcycle(), number, value); break;
    case Minstret:
    case Minstreth: retiredOffset_ += changeOfHalf(minstret(), number, value); break;
    case Misa:
    case Mstatush:
    case Mip: break;
    default: return isPerformanceMonitor(number);
  }
  return true;
}

bool Csrs::writeByInstruction(unsigned number, std::uint32_t value) {
  if (!write(number, value)) return false;
  if (number == Mcycle || number == Mcycleh) --cycleOffset_;
  if (number == Minstret || number == Minstreth) --retiredOffset_;
  return true;
}

std::optional<Cause> Csrs::interruptToTake() const {
  if ((mstatus_ & kEnabled) == 0) return std::nullopt;
  for (const Cause cause : kByPriority) {
    if ((mip_ & mie_ & bitOf(cause)) != 0) return cause;
  }
  return std::nullopt;
}

std::uint32_t Csrs::handlerOf(Cause cause) const {
  const bool isInterrupt = (static_cast<std::uint32_t>(cause) & kInterruptFlag) != 0;
  const std::uint32_t base = mtvec_ & ~kVectored;
  return isInterrupt && (mtvec_ & kVectored) != 0 ? base + 4 * codeOf(cause) : base;
}

void Csrs::enterTrap(const Trap& trap) {
  mepc_ = trap.pc;
  mcause_ = static_cast<std::uint32_t>(trap.cause);
  mtval_ = trap.value;
  mstatus_ = (mstatus_ & kEnabled) != 0 ? kWasEnabled : 0;
}

std::uint32_t Csrs::leaveTrap() {
  mstatus_ = kWasEnabled | ((mstatus_ & kWasEnabled) != 0 ? kEnabled : 0);
  return mepc_;
}

}  // namespace warploom::riscv
