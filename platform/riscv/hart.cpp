#include "platform/riscv/hart.hpp"

#include <algorithm>
#include <utility>

namespace warploom::riscv {
namespace {

using enum Op;

bool isLoad(Op op) {
  return op >= Lb && op <= Lhu;
}
bool isStore(Op op) {
  return op >= Sb && op <= Sw;
}
bool isReadModifyWrite(Op op) {
  return op >= AmoSwap && op <= AmoMaxu;
}
bool isCsrAccess(Op op) {
  return op >= Csrrw && op <= Csrrci;
}

unsigned accessSize(Op op) {
  if (op == Lb || op == Lbu || op == Sb) return 1;
  return op == Lh || op == Lhu || op == Sh ? 2 : 4;
}

std::uint32_t extended(Op op, std::uint32_t value) {
  if (op == Lb) return (value ^ 0x80) - 0x80;
  return op == Lh ? (value ^ 0x8000) - 0x8000 : value;
}

std::uint32_t combine(Op op, std::uint32_t old, std::uint32_t operand) {
  switch (op) {
    case AmoAdd: return old + operand;
    case AmoXor: return old ^ operand;
    case AmoAnd: return old & operand;
    case AmoOr: return old | operand;
    case AmoMin: return std::min<std::int32_t>(old, operand);
    case AmoMax: return std::max<std::int32_t>(old, operand);
    case AmoMinu: return std::min(old, operand);
    case AmoMaxu: return std::max(old, operand);
    default: return operand;
  }
}

}  // namespace

Hart::Hart(Memory& memory, std::uint32_t resetPc, std::function<std::uint64_t()> timer)
    : pc_(resetPc & ~1U),
      memory_(memory),
      csrs_(progress_, std::move(timer)),
      decoded_(kDecodedEntries) {}

Hart::Event Hart::run(std::uint64_t cycles) {
  const std::uint64_t count = runDirect(cycles);
  progress_.cycles += count;
  progress_.retired += count;
  return count < cycles ? step() : Event::None;
}

Hart::Event Hart::step(std::span<const Watchpoint> watchpoints) {
  std::uint32_t bits = 0;
  for (unsigned offset = 0; offset < lengthOf(bits); offset += 2) {
    const auto half = memory_.fetchHalf(pc_ + offset);
    if (!half) return raise({Cause::FetchFault, pc_, pc_ + offset});
    bits |= *half << (8 * offset);
  }
  const Instruction instruction = decode(bits);
  if (isWatched(instruction, watchpoints)) return Event::Watchpoint;

  if (!stepDirect(instruction, lengthOf(bits))) {
    if (const Outcome trap = execute(instruction, bits)) return raise(*trap);
    pc_ = instruction.op == Mret ? csrs_.leaveTrap() : pc_ + lengthOf(bits);
  }
  ++progress_.cycles;
  ++progress_.retired;
  return instruction.op == Wfi ? Event::Wfi : Event::None;
}

void Hart::takeInterrupt() {
  if (const auto cause = csrs_.interruptToTake()) enter({*cause, pc_, 0});
}

bool Hart::isWatched(const Instruction& instruction, std::span<const Watchpoint> watchpoints) {
  const Op op = instruction.op;
  const bool reads = isLoad(op) || op == Lr || isReadModifyWrite(op);
  const bool writes = isStore(op) || op == Sc || isReadModifyWrite(op);
  const std::uint64_t address = addressOf(instruction);
  for (const Watchpoint& watch : watchpoints) {
    const bool applies =
        (reads && watch.kind != WatchKind::Write) || (writes && watch.kind != WatchKind::Read);
    const auto first = std::max<std::uint64_t>(address, watch.address);
    const auto end =
        std::min(address + accessSize(op), std::uint64_t{watch.address} + watch.length);
    if (!applies || first >= end) continue;
    stop_ = {Stop::Reason::Watchpoint, watch.kind, static_cast<std::uint32_t>(first)};
    return true;
  }
  return false;
}

Hart::Outcome Hart::execute(const Instruction& instruction, std::uint32_t bits) {
  const Op op = instruction.op;
  if (isLoad(op)) return load(instruction);
  if (isStore(op)) return store(instruction);
  if (isReadModifyWrite(op)) return readModifyWrite(instruction);
  if (isCsrAccess(op) && accessCsr(instruction)) return std::nullopt;
  switch (op) {
    case Lr: return loadReserved(instruction);
    case Sc: return storeConditional(instruction);
    case Ecall: return Trap{Cause::EnvironmentCall, pc_};
    case Ebreak: return Trap{Cause::Breakpoint, pc_};
    case Mret: reservation_.reset(); return std::nullopt;
    case Wfi: return std::nullopt;
    default: return Trap{Cause::IllegalInstruction, pc_, bits};
  }
}

Hart::Outcome Hart::load(const Instruction& instruction) {
  const std::uint32_t address = addressOf(instruction);
  const auto value = memory_.load(address, accessSize(instruction.op));
  if (!value) return Trap{Cause::LoadFault, pc_, address};
  x_[instruction.rd] = extended(instruction.op, *value);
  return std::nullopt;
}

Hart::Outcome Hart::store(const Instruction& instruction) {
  const std::uint32_t address = addressOf(instruction);
  if (memory_.store(address, accessSize(instruction.op), x_[instruction.rs2])) return std::nullopt;
  return Trap{Cause::StoreFault, pc_, address};
}

Hart::Outcome Hart::loadReserved(const Instruction& instruction) {
  const std::uint32_t address = addressOf(instruction);
  if (address % 4 != 0) return Trap{Cause::MisalignedLoad, pc_, address};
  const Outcome trap = load(instruction);
  if (!trap) reservation_ = {address, x_[instruction.rd]};
  return trap;
}

Hart::Outcome Hart::storeConditional(const Instruction& instruction) {
  const std::uint32_t address = addressOf(instruction);
  if (address % 4 != 0) return Trap{Cause::MisalignedStore, pc_, address};
  // DMA does not tell the hart what it writes, so a changed value is what breaks a reservation.
  const auto reserved = std::exchange(reservation_, std::nullopt);
  const bool holds =
      reserved && reserved->address == address && memory_.load(address, 4) == reserved->value;
  const Outcome trap = holds ? store(instruction) : std::nullopt;
  if (!trap) x_[instruction.rd] = holds ? 0 : 1;
  return trap;
}

Hart::Outcome Hart::readModifyWrite(const Instruction& instruction) {
  const std::uint32_t address = addressOf(instruction);
  if (address % 4 != 0) return Trap{Cause::MisalignedStore, pc_, address};
  const auto old = memory_.load(address, 4);
  if (!old || !memory_.store(address, 4, combine(instruction.op, *old, x_[instruction.rs2]))) {
    return Trap{Cause::StoreFault, pc_, address};
  }
  x_[instruction.rd] = *old;
  return std::nullopt;
}

bool Hart::accessCsr(const Instruction& instruction) {
  const Op op = instruction.op;
  const auto old = csrs_.read(instruction.immediate);
  if (!old) return false;

  std::uint32_t value = op >= Csrrwi ? instruction.rs1 : x_[instruction.rs1];
  if (op == Csrrs || op == Csrrsi) value |= *old;
  if (op == Csrrc || op == Csrrci) value = *old & ~value;
  const bool writes = op == Csrrw || op == Csrrwi || instruction.rs1 != 0;
  if (writes && !csrs_.writeByInstruction(instruction.immediate, value)) return false;
  x_[instruction.rd] = *old;
  return true;
}

Hart::Event Hart::raise(const Trap& trap) {
  ++progress_.cycles;
  if (csrs_.handlerOf(trap.cause) != trap.pc) {
    enter(trap);
    return Event::None;
  }
  // The handler's first instruction traps, and would go on doing so.
  const Trap first = hasJustTrapped() ? firstTrap_ : trap;
  stop_ = {.reason = Stop::Reason::UnhandledTrap,
           .message = describe(first) + ", and mtvec names no usable handler: " + describe(trap)};
  pc_ = first.pc;
  retiredAtTrap_.reset();
  return Event::UnhandledTrap;
}

void Hart::enter(const Trap& trap) {
  if (!hasJustTrapped()) firstTrap_ = trap;
  retiredAtTrap_ = progress_.retired;
  reservation_.reset();
  csrs_.enterTrap(trap);
  pc_ = csrs_.handlerOf(trap.cause);
}

}  // namespace warploom::riscv
