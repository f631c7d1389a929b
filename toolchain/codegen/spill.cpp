#include "toolchain/codegen/spill.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "toolchain/codegen/occupancy_map.hpp"
#include "toolchain/ir/effects.hpp"

namespace warploom::toolchain::ir {
namespace {

using isa::Opcode;

// How a spilled value gets into its stand-in and out again; the stand-in is yet to be filled in.
struct Home {
  Instruction restore;
  Instruction save;  // Nop if the definition can be dropped
};

Home inLocalMemory(unsigned offset) {
  const Operand slot = localAt(offset);
  return {{.opcode = Opcode::Ld, .src = {slot}}, {.opcode = Opcode::St, .src = {slot}}};
}

Home inWord(Value word) {
  return {{.opcode = Opcode::Isetp,
           .src = {reg(word), immediate(0), immediate(1)},
           .modifiers = {.compare = isa::Compare::Ne}},
          {.opcode = Opcode::Sel, .dst = {reg(word)}, .src = {immediate(1), immediate(0)}}};
}

std::unordered_map<Value, Home> findHomes(Function& function, const Bundles& bundles,
                                          std::span<const unsigned> victims, Position positions) {
  const std::vector<const Instruction*> fetches = findRematerialisable(function);
  std::unordered_map<Value, Home> homes;
  OccupancyMap slots(positions);
  for (const unsigned victim : victims) {
    const Bundle& bundle = bundles.all[victim];
    const unsigned first = slots.lowestFit(bundle);
    for (const Value value : bundle.members) {
      if (fetches[value] != nullptr) {
        homes[value] = {*fetches[value], {}};
      } else if (function.isPredicate(value)) {
        homes[value] = inWord(function.addValue());
      } else {
        slots.take(bundle, first);
        homes[value] = inLocalMemory(function.localBytes + 4 * (first + bundles.seats[value].word));
      }
    }
  }
  function.localBytes += 4 * slots.used();
  return homes;
}

class Spiller {
 public:
  Spiller(Function& function, std::unordered_map<Value, Home> homes)
      : function_(function), homes_(std::move(homes)) {}

  std::vector<Value> run() {
    for (Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) rewrite(instruction);
      restore(block.terminator.condition, block.terminator.line);
      block.instructions = std::exchange(rewritten_, {});
    }
    return std::move(standIns_);
  }

 private:
  void rewrite(Instruction instruction) {
    const Instruction original = instruction;
    const auto home = homes_.find(instruction.dst[0].value());
    if (home != homes_.end() && home->second.save.opcode == Opcode::Nop) return;
    for (unsigned position = 0; position < instruction.src.size(); ++position) {
      Operand& source = instruction.src[position];
      const auto same = std::ranges::find(original.src, source.parts, &Operand::parts);
      if (const auto earlier = same - original.src.begin(); earlier < position) {
        source.parts = instruction.src[earlier].parts;
      } else {
        restore(source, instruction.line);
      }
    }
    std::vector<Instruction> saves;
    instruction.forEachResult([&](Value& value) {
      if (homes_.contains(value)) saves.push_back(saveOf(value, instruction.line));
    });
    rewritten_.push_back(instruction);
    rewritten_.insert(rewritten_.end(), saves.begin(), saves.end());
  }

  void restore(Operand& source, unsigned line) {
    for (Value& value : source.values()) {
      const auto home = homes_.find(value);
      if (home == homes_.end()) continue;
      Instruction& restore = rewritten_.emplace_back(home->second.restore);
      restore.dst[0] = replaceByStandIn(value);
      restore.line = line;
    }
  }

  Instruction saveOf(Value& value, unsigned line) {
    Instruction save = homes_.at(value).save;
    save.src[save.opcode == Opcode::St ? 1 : 2] = replaceByStandIn(value);
    save.line = line;
    return save;
  }

  Operand replaceByStandIn(Value& value) {
    value = standIns_.emplace_back(function_.addValueLike(value));
    return function_.operand(value);
  }

  Function& function_;
  std::unordered_map<Value, Home> homes_;
  std::vector<Instruction> rewritten_;
  std::vector<Value> standIns_;
};

}  // namespace

std::vector<const Instruction*> findRematerialisable(const Function& function) {
  std::vector<const Instruction*> fetches(function.valueCount());
  std::vector<bool> defined(function.valueCount());
  for (const Block& block : function.blocks) {
    for (const Instruction& instruction : block.instructions) {
      instruction.forEachResult([&](Value value) {
        fetches[value] =
            !defined[value] && isRematerialisable(instruction) ? &instruction : nullptr;
        defined[value] = true;
      });
    }
  }
  return fetches;
}

std::vector<Value> spill(Function& function, const Bundles& bundles,
                         std::span<const unsigned> victims, Position positions) {
  return Spiller(function, findHomes(function, bundles, victims, positions)).run();
}

}  // namespace warploom::toolchain::ir
