// Every routine counts its registers from r0, so a caller keeps what it needs later in its frame.
#include <algorithm>
#include <bitset>
#include <ranges>
#include <utility>

#include "toolchain/codegen/frames.hpp"

namespace warploom::toolchain::ir {
namespace {

using isa::Opcode;

constexpr unsigned kFirstPredicate = isa::kZeroRegister;
using Live = std::bitset<kFirstPredicate + isa::kPredicates>;

void mark(Live& live, const Operand& operand, bool isLive) {
  for (const Value value : operand.values()) {
    live.set(operand.isPredicate() ? kFirstPredicate + value : value, isLive);
  }
}

void stepBack(Live& live, const Instruction& instruction) {
  for (const Operand& result : instruction.dst) mark(live, result, false);
  for (const Operand& source : instruction.src) mark(live, source, true);
}

Live liveAtEnd(const Block& block, const std::vector<Live>& atStart) {
  Live live;
  for (const BlockId next : block.successors()) live |= atStart[next];
  mark(live, block.terminator.condition, true);
  return live;
}

std::vector<Live> liveAtStarts(const Function& function) {
  std::vector<Live> atStart(function.blockCount());
  for (bool changed = true; std::exchange(changed, false);) {
    for (BlockId id = function.blockCount(); id-- > 0;) {
      const std::vector<Instruction>& instructions = function.blocks[id].instructions;
      Live live = liveAtEnd(function.blocks[id], atStart);
      for (const Instruction& each : std::views::reverse(instructions)) stepBack(live, each);
      if (std::exchange(atStart[id], live) != live) changed = true;
    }
  }
  return atStart;
}

// The call with its saves and restores. `end` is where the saved words start, and then end.
std::vector<Instruction> surround(const Instruction& call, const Live& live, unsigned overwritten,
                                  unsigned& end) {
  std::vector<Instruction> sequence;
  std::vector<Instruction> restores;  // last first
  const auto keep = [&](const Operand& word) {
    const Operand slot = localAt(std::exchange(end, end + 4));
    sequence.push_back({.opcode = Opcode::St, .src = {slot, word}});
    restores.push_back({.opcode = Opcode::Ld, .dst = {word}, .src = {slot}});
  };
  for (Value index = 0; index < overwritten; ++index) {
    if (live[index]) keep(reg(index));
  }
  const Operand spare = reg(0);  // saved by now, or dead
  for (Value index = 0; index < isa::kPredicates; ++index) {
    if (!live[kFirstPredicate + index]) continue;
    sequence.push_back({.opcode = Opcode::Sel,
                        .dst = {spare},
                        .src = {immediate(1), immediate(0), predicate(index)}});
    restores.push_back({.opcode = Opcode::Isetp,
                        .dst = {predicate(index)},
                        .src = {spare, immediate(0), immediate(1)},
                        .modifiers = {.compare = isa::Compare::Ne}});
    keep(spare);
  }
  sequence.push_back(call);
  sequence.insert(sequence.end(), restores.rbegin(), restores.rend());
  for (Instruction& instruction : sequence) instruction.line = call.line;
  return sequence;
}

}  // namespace

void saveAroundCalls(Function& function, std::span<const unsigned> overwritten) {
  const std::vector<Live> atStart = liveAtStarts(function);
  const unsigned firstSave = function.localBytes;
  for (Block& block : function.blocks) {
    Live live = liveAtEnd(block, atStart);
    std::vector<Instruction> backwards;
    for (Instruction& each : std::views::reverse(block.instructions)) {
      stepBack(live, each);
      if (each.opcode != Opcode::Call) {
        backwards.push_back(each);
        continue;
      }
      unsigned end = firstSave;
      const auto sequence = surround(each, live, std::max(1U, overwritten[each.src[0].bits]), end);
      backwards.insert(backwards.end(), sequence.rbegin(), sequence.rend());
      function.localBytes = std::max(function.localBytes, end);
    }
    block.instructions.assign(backwards.rbegin(), backwards.rend());
  }
}

}  // namespace warploom::toolchain::ir
