#include "toolchain/codegen/frames.hpp"

#include <algorithm>
#include <utility>

#include "tlm/isa/alignment.hpp"

namespace warploom::toolchain::ir {
namespace {

using isa::Opcode;
using Kind = Terminator::Kind;

constexpr unsigned kMostArgumentRegisters = 6;
// Under a tight cap, arguments go through memory rather than leave the routines fewer than this.
constexpr unsigned kWorkingRegisters = 11;
// Return addresses are on the divergence stack, but even an empty frame must use the stack up.
constexpr unsigned kSmallestFrame = 8;

unsigned firstLine(const Function& function) {
  const Block& entry = function.blocks[kEntry];
  return entry.instructions.empty() ? entry.terminator.line : entry.instructions.front().line;
}

}  // namespace

Frames::Frames(Program& program, const CallGraph& calls, unsigned cap)
    : program_(program), calls_(calls), isRecursive_(calls.isRecursive()) {
  unsigned ownArguments = 0;  // A service is slow anyway, and not worth a register.
  for (const RoutineId id : calls.order()) {
    const Routine& routine = program.routines[id];
    for (const Block& block : routine.function.blocks) {
      for (const Instruction& instruction : block.instructions) {
        const unsigned word = linkWordOf(instruction).value_or(kFrameBase);
        if (word == kStackFloor) hasFloor_ = true;
        if (word < kFirstArgument) continue;
        arguments_ = std::max(arguments_, word - kFirstArgument + 1);
        if (id != kKernel && !routine.isService) {
          ownArguments = std::max(ownArguments, word - kFirstArgument + 1);
        }
      }
    }
  }
  const unsigned spare = cap - std::min(cap, kWorkingRegisters + 1);
  argumentRegisters_ = std::min({ownArguments, kMostArgumentRegisters, spare});
}

unsigned Frames::build(const std::vector<unsigned>& registers) {
  const std::vector<unsigned> overwritten = calls_.greatestReached(registers);
  firstReserved_ = overwritten[kKernel];
  for (const RoutineId id : calls_.order()) {
    if (!calls_.callees(id).empty()) saveAroundCalls(program_.routines[id].function, overwritten);
  }
  layOut();
  for (const RoutineId id : calls_.order()) {
    Function& function = program_.routines[id].function;
    for (Block& block : function.blocks) {
      for (Instruction& instruction : block.instructions) resolve(instruction, id);
    }
    if (id == kKernel) {
      startStack(function);
    } else if (isRecursive_ && function.localBytes != 0) {
      pushAndPopFrame(function);
    }
  }
  return end_;
}

// A fixed frame lies above those of all that its routine reaches.
void Frames::layOut() {
  linkStart_ = program_.routines[kKernel].function.localBytes;
  const unsigned linkEnd = linkStart_ + 4 * (arguments_ - argumentRegisters_ + (hasFloor_ ? 1 : 0));
  const unsigned alignment = calls_.order().size() > 1 ? program_.frameAlignment : 4;
  bases_.assign(program_.routines.size(), roundUp(linkEnd, alignment));
  for (auto id = calls_.order().rbegin(); id != calls_.order().rend(); ++id) {
    unsigned& bytes = program_.routines[*id].function.localBytes;
    if (*id != kKernel) {
      const bool mayRecurse = isRecursive_ && !calls_.callees(*id).empty();
      bytes = roundUp(std::max(bytes, mayRecurse ? kSmallestFrame : 0), alignment);
    }
    for (const RoutineId callee : calls_.callees(*id)) {
      if (calls_.closesCycle(*id, callee)) continue;
      const unsigned above = bases_[callee] + program_.routines[callee].function.localBytes;
      bases_[*id] = std::max(bases_[*id], above);
    }
  }
  end_ = std::exchange(bases_[kKernel], 0);
  floor_ = isRecursive_ ? linkEnd : end_;
}

void Frames::resolve(Instruction& instruction, RoutineId id) const {
  if (!fixedLocalAddress(instruction)) return;
  Operand& address = instruction.src[0];
  const std::optional<unsigned> word = linkWordOf(instruction);
  if (!word && isRecursive_ && id != kKernel) {
    address.width = 1;
    address.parts[0] = stackPointer().value();
  } else if (!word) {
    address.bits += bases_[id];
  } else if (const Operand home = homeOf(*word, id); home.isMemory()) {
    address = home;
  } else {
    const bool loads = instruction.opcode == Opcode::Ld;
    instruction = {.opcode = Opcode::Mov,
                   .dst = {loads ? instruction.dst[0] : home},
                   .src = {loads ? home : instruction.src[1]},
                   .line = instruction.line};
  }
}

Operand Frames::homeOf(unsigned word, RoutineId id) const {
  switch (word) {
    case kFrameBase: return isRecursive_ ? stackPointer() : immediate(bases_[id]);
    case kStackCeiling:
      return isRecursive_ ? stackPointer() : ir::special(isa::Special::LocalBytes);
    case kStackFloor: return localAt(linkStart_ + 4 * (arguments_ - argumentRegisters_));
    default: break;
  }
  const unsigned argument = word - kFirstArgument;
  if (argument < argumentRegisters_) return reg(firstReserved_ + argument);
  return localAt(linkStart_ + 4 * (argument - argumentRegisters_));
}

void Frames::startStack(Function& kernel) const {
  std::vector<Instruction> start;
  if (isRecursive_) {
    start.push_back(
        {.opcode = Opcode::And,
         .dst = {stackPointer()},
         .src = {ir::special(isa::Special::LocalBytes), immediate(0 - program_.frameAlignment)}});
  }
  if (hasFloor_) {
    start.push_back({.opcode = Opcode::Mov, .dst = {reg(0)}, .src = {immediate(floor_)}});
    start.push_back({.opcode = Opcode::St, .src = {homeOf(kStackFloor, kKernel), reg(0)}});
  }
  for (Instruction& instruction : start) instruction.line = firstLine(kernel);
  std::vector<Instruction>& entry = kernel.blocks[kEntry].instructions;
  entry.insert(entry.begin(), start.begin(), start.end());
}

// The check comes before anything is stored, while r0 and p0 are free.
void Frames::pushAndPopFrame(Function& subroutine) const {
  const auto move = [&](std::uint32_t bytes, unsigned line) -> Instruction {
    return {.opcode = Opcode::Iadd,
            .dst = {stackPointer()},
            .src = {stackPointer(), immediate(bytes)},
            .line = line};
  };
  for (Block& block : subroutine.blocks) {
    if (block.terminator.kind != Kind::Return) continue;
    block.instructions.push_back(move(subroutine.localBytes, block.terminator.line));
  }

  const unsigned line = firstLine(subroutine);
  const BlockId body = subroutine.addBlock();
  const BlockId overflow = subroutine.addBlock();
  subroutine.blocks[overflow].terminator = {
      .kind = Kind::Trap, .cause = TrapCause::StackOverflow, .line = line};
  Block& entry = subroutine.blocks[kEntry];
  std::swap(entry, subroutine.blocks[body]);
  entry.instructions.push_back(move(0 - subroutine.localBytes, line));
  if (hasFloor_) {
    entry.instructions.push_back({.opcode = Opcode::Ld,
                                  .dst = {reg(0)},
                                  .src = {homeOf(kStackFloor, kKernel)},
                                  .line = line});
  }
  entry.instructions.push_back(
      {.opcode = Opcode::Isetp,
       .dst = {predicate(0)},
       .src = {stackPointer(), hasFloor_ ? reg(0) : immediate(floor_), immediate(1)},
       .modifiers = {.type = isa::Type::S32, .compare = isa::Compare::Lt},
       .line = line});
  entry.terminator = {
      .kind = Kind::Branch, .condition = predicate(0), .targets = {overflow, body}, .line = line};
}

}  // namespace warploom::toolchain::ir
