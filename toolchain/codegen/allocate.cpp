// First fit over live ranges with holes. In order of first appearance that needs few more registers
// than are ever live at once. If it is still too many, the bundles choose in order of how much
// they have to lose, those left over are spilled, and it all starts again.
#include <algorithm>
#include <cmath>
#include <limits>

#include "toolchain/analysis/loops.hpp"
#include "toolchain/codegen/codegen.hpp"
#include "toolchain/codegen/occupancy_map.hpp"
#include "toolchain/codegen/spill.hpp"

namespace warploom::toolchain::ir {
namespace {

constexpr double kTripsPerLoop = 8;
constexpr double kRematerialisationDiscount = 1.0 / 16;

struct Assignment {
  std::vector<unsigned> first;  // by bundle
  std::vector<unsigned> leftOver;
  unsigned used = 0;
};

bool isCopy(const Instruction& instruction) {
  const Operand& source = instruction.src[0];
  return instruction.opcode == isa::Opcode::Mov && source.kind == instruction.dst[0].kind &&
         !source.negate;
}

Position startOf(const Bundle& bundle) {
  Position start = std::numeric_limits<Position>::max();
  for (const LiveRange& word : std::span(bundle.words).first(bundle.width)) {
    start = std::min(start, word.segments().front().begin);
  }
  return start;
}

// Allocates either the predicates or the words.
class Allocator {
 public:
  Allocator(Function& function, bool predicates, unsigned cap)
      : function_(function), predicates_(predicates), cap_(cap) {}

  // Returns how many it used, and sets `registers`, which is by value.
  unsigned run(std::vector<unsigned>& registers) {
    for (;;) {
      analyse();
      Assignment assignment = assignTightly();
      if (!assignment.leftOver.empty()) assignment = assign(byWorth());
      if (assignment.leftOver.empty()) {
        record(assignment, registers);
        return assignment.used;
      }
      spillAll(assignment.leftOver);
    }
  }

 private:
  void analyse() {
    for (std::optional<Bundles> bundles; !bundles;) {
      const Liveness liveness(function_);
      positions_ = liveness.positions();
      bundles = formBundles(function_, liveness, predicates_);
      if (bundles) bundles_ = std::move(*bundles);
    }
    isStandIn_.resize(function_.valueCount());
    partners_.assign(function_.valueCount(), kNoValue);
    for (const Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (!isCopy(instruction)) continue;
        partners_[instruction.dst[0].value()] = instruction.src[0].value();
        partners_[instruction.src[0].value()] = instruction.dst[0].value();
      }
    }
  }

  [[nodiscard]] std::vector<unsigned> sortedBy(auto&& keyOf) const {
    std::vector<std::pair<double, unsigned>> keyed;
    keyed.reserve(bundles_.all.size());
    for (unsigned index = 0; index < bundles_.all.size(); ++index) {
      keyed.emplace_back(keyOf(bundles_.all[index]), index);
    }
    std::sort(keyed.begin(), keyed.end());
    std::vector<unsigned> order;
    order.reserve(keyed.size());
    for (const auto& [key, index] : keyed) order.push_back(index);
    return order;
  }

  // Single words can leave no aligned gap for a wide bundle, so those also get to go first.
  [[nodiscard]] Assignment assignTightly() const {
    Assignment inOrder = assign(sortedBy(startOf));
    const auto isWide = [](const Bundle& bundle) { return bundle.width > 1; };
    if (std::ranges::none_of(bundles_.all, isWide)) return inOrder;
    Assignment widestFirst = assign(sortedBy([this](const Bundle& bundle) {
      return startOf(bundle) - static_cast<double>(bundle.width) * positions_;
    }));
    const bool better = widestFirst.leftOver.empty() &&
                        (!inOrder.leftOver.empty() || widestFirst.used < inOrder.used);
    return better ? widestFirst : inOrder;
  }

  // Stand-ins first, for they cannot be spilled again; then by the traffic per position held.
  [[nodiscard]] std::vector<unsigned> byWorth() const {
    const std::vector<double> costs = spillCosts();
    return sortedBy([&](const Bundle& bundle) {
      if (isStandIn_[bundle.members[0]]) return -1e30 * bundle.width;
      double cost = 0;
      double length = 0;
      for (const Value value : bundle.members) cost += costs[value];
      for (const LiveRange& word : bundle.words) length += word.length();
      return -cost / length;
    });
  }

  [[nodiscard]] std::vector<double> spillCosts() const {
    const Loops loops(function_);
    const std::vector<const Instruction*> fetches = findRematerialisable(function_);
    std::vector<double> costs(function_.valueCount());
    for (BlockId id = 0; id < function_.blockCount(); ++id) {
      const double trips = std::pow(kTripsPerLoop, std::min(loops.depth(id), 8U));
      const auto count = [&](Value value) {
        costs[value] += fetches[value] != nullptr ? trips * kRematerialisationDiscount : trips;
      };
      for (const Instruction& instruction : function_.blocks[id].instructions) {
        instruction.forEachUse(count);
        instruction.forEachResult(count);
      }
      std::ranges::for_each(function_.blocks[id].terminator.condition.values(), count);
    }
    return costs;
  }

  [[nodiscard]] Assignment assign(const std::vector<unsigned>& order) const {
    Assignment assignment;
    assignment.first.assign(order.size(), Bundles::kNone);
    OccupancyMap map(positions_);
    for (const unsigned index : order) {
      const Bundle& bundle = bundles_.all[index];
      const unsigned first = choose(bundle, map, assignment);
      if (first + bundle.width > cap_) {
        assignment.leftOver.push_back(index);
      } else {
        map.take(bundle, first);
        assignment.first[index] = first;
      }
    }
    assignment.used = map.used();
    return assignment;
  }

  // If it can, where a copy to or from the bundle would vanish.
  [[nodiscard]] unsigned choose(const Bundle& bundle, const OccupancyMap& map,
                                const Assignment& assignment) const {
    for (const Value value : bundle.members) {
      const Bundles::Seat partner = bundles_.seats[partners_[value]];
      if (partner.bundle == Bundles::kNone || assignment.first[partner.bundle] == Bundles::kNone) {
        continue;
      }
      const unsigned wanted = assignment.first[partner.bundle] + partner.word;
      const unsigned first = wanted / bundle.width * bundle.width;
      if (first + bundles_.seats[value].word == wanted && first + bundle.width <= map.used() &&
          map.fits(bundle, first)) {
        return first;
      }
    }
    return map.lowestFit(bundle);
  }

  void spillAll(const std::vector<unsigned>& victims) {
    for (const unsigned victim : victims) {
      if (isStandIn_[bundles_.all[victim].members[0]]) {
        throw CompileError("kernel " + function_.name + " cannot be compiled for as few as " +
                           std::to_string(cap_) + " registers");
      }
    }
    const std::vector<Value> standIns = spill(function_, bundles_, victims, positions_);
    isStandIn_.resize(function_.valueCount());
    for (const Value value : standIns) isStandIn_[value] = true;
  }

  void record(const Assignment& assignment, std::vector<unsigned>& registers) const {
    registers.resize(function_.valueCount());
    for (Value value = 0; value < function_.valueCount(); ++value) {
      const Bundles::Seat seat = bundles_.seats[value];
      if (seat.bundle != Bundles::kNone)
        registers[value] = assignment.first[seat.bundle] + seat.word;
    }
  }

  Function& function_;
  bool predicates_;
  unsigned cap_;
  Bundles bundles_;
  Position positions_ = 0;
  std::vector<bool> isStandIn_;
  std::vector<Value> partners_;  // the other end of some copy
};

}  // namespace

unsigned allocateRegisters(Function& function, unsigned cap) {
  // Predicates first: those that overflow become words.
  std::vector<unsigned> registers;
  Allocator(function, true, isa::kPredicates).run(registers);
  const unsigned used = Allocator(function, false, cap).run(registers);

  const auto rename = [&](Value& value) { value = registers[value]; };
  for (Block& block : function.blocks) {
    for (Instruction& instruction : block.instructions) {
      instruction.forEachUse(rename);
      instruction.forEachResult(rename);
    }
    std::ranges::for_each(block.terminator.condition.values(), rename);
    std::erase_if(block.instructions, [](const Instruction& instruction) {
      return isCopy(instruction) && instruction.src[0] == instruction.dst[0];
    });
  }
  return used;
}

}  // namespace warploom::toolchain::ir
