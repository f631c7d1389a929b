// A list scheduler that starts from the given order, whose register pressure is known. An
// instruction may overtake others only if the pressure stays within the limit all the way, so the
// scheduler can never paint itself into a corner.
#include <algorithm>
#include <tuple>

#include "tlm/isa/table.hpp"
#include "toolchain/analysis/liveness.hpp"
#include "toolchain/codegen/codegen.hpp"
#include "toolchain/codegen/dependences.hpp"

namespace warploom::toolchain::ir {
namespace {

// How many waiting instructions are looked at for each choice.
constexpr std::size_t kWindow = 96;
// Threads assumed in a block where the kernel does not say.
constexpr int kUsualBlock = 256;

struct Pressure {
  int words = 0;
  int predicates = 0;

  void add(bool isPredicate, int count) { (isPredicate ? predicates : words) += count; }
};

struct Limits {
  int words = 0;
  int wordsForLoads = 0;  // for a load from video memory and what it needs
};

bool readsVideoMemory(const Instruction& instruction) {
  return instruction.src[0].kind >= isa::OperandKind::Local && !instruction.dst[0].isNone();
}

// In issue slots. Only the proportions matter: the scoreboard does the waiting.
unsigned latencyOf(const Instruction& instruction) {
  if (readsVideoMemory(instruction)) return 100;
  return isa::info(instruction.opcode).unit == isa::Unit::Sp ? 6 : 9;
}

// Registers are free while the SM can still be filled with warps. Past that point a few more are
// worth having, but not a block less on each SM.
Limits chooseLimits(int needed, const Function& function, const Config& config, unsigned cap) {
  const auto registers = static_cast<int>(config.sm.registers);
  const int threads =
      function.maxThreads != 0 ? static_cast<int>(function.maxThreads) : kUsualBlock;
  const int free = registers / static_cast<int>(config.sm.warps * config.sm.warpSize);
  const int blocks = registers / threads / std::max(needed, 1);
  const int most = std::min<int>(cap, blocks == 0 ? registers : registers / (threads * blocks));
  if (needed <= free) return {std::min<int>(free, cap), std::min<int>(free, cap)};
  return {std::min(needed + 1, most), std::min(needed + 4, most)};
}

class BlockScheduler {
 public:
  BlockScheduler(const Block& block, DependenceGraph graph, std::span<const Pressure> before,
                 Limits limits)
      : instructions_(block.instructions),
        graph_(std::move(graph)),
        limits_(limits),
        states_(instructions_.size()) {
    for (std::size_t node = states_.size(); node-- > 0;) {
      State& state = states_[node];
      state.before = before[node];
      state.servesLoad = readsVideoMemory(instructions_[node]);
      for (const auto [to, carriesResult] : graph_.nodes[node].successors) {
        const unsigned delay = carriesResult ? latencyOf(instructions_[node]) : 0;
        state.height = std::max(state.height, states_[to].height + delay);
        state.servesLoad |= carriesResult && states_[to].servesLoad;
      }
      state.height = std::max(state.height, latencyOf(instructions_[node]));
    }
  }

  std::vector<Instruction> run() {
    std::vector<Instruction> order;
    order.reserve(states_.size());
    for (unsigned next = 0; order.size() < states_.size();) {
      while (window_.size() < kWindow && next < states_.size()) window_.push_back(next++);
      order.push_back(instructions_[issue(choose())]);
    }
    return order;
  }

 private:
  struct State {
    Pressure before;      // if the waiting instructions ran in their given order
    unsigned height = 0;  // the longest delay from here to the end
    unsigned earliest = 0;
    bool servesLoad = false;
  };

  [[nodiscard]] Pressure growth(unsigned node) const {
    Pressure change;
    for (const Operand& result : instructions_[node].dst) {
      change.add(result.isPredicate(), result.width);
    }
    for (const unsigned read : graph_.nodes[node].reads) {
      const DependenceGraph::Content& content = graph_.contents[read];
      if (content.readers == 1 && !content.outlivesBlock) change.add(content.isPredicate, -1);
    }
    return change;
  }

  [[nodiscard]] bool mayOvertake(unsigned node, Pressure peak) const {
    const Pressure change = growth(node);
    const int limit = states_[node].servesLoad ? limits_.wordsForLoads : limits_.words;
    return (change.words <= 0 || peak.words + change.words <= limit) &&
           (change.predicates <= 0 ||
            peak.predicates + change.predicates <= static_cast<int>(isa::kPredicates));
  }

  // The place in the window of what can start soonest; of those, of what is most urgent.
  [[nodiscard]] std::size_t choose() const {
    const auto rank = [this](unsigned node) {
      return std::pair(std::max(now_, states_[node].earliest), ~states_[node].height);
    };
    std::size_t best = 0;
    Pressure peak;
    for (std::size_t place = 1; place < window_.size(); ++place) {
      const Pressure passed = states_[window_[place - 1]].before;
      peak = {std::max(peak.words, passed.words), std::max(peak.predicates, passed.predicates)};
      const unsigned node = window_[place];
      if (graph_.nodes[node].predecessors == 0 && rank(node) < rank(window_[best]) &&
          mayOvertake(node, peak)) {
        best = place;
      }
    }
    return best;
  }

  unsigned issue(std::size_t place) {
    const unsigned node = window_[place];
    const Pressure change = growth(node);
    for (const unsigned passed : std::span(window_).first(place)) {
      states_[passed].before.words += change.words;
      states_[passed].before.predicates += change.predicates;
    }
    window_.erase(window_.begin() + static_cast<std::ptrdiff_t>(place));
    for (const unsigned read : graph_.nodes[node].reads) --graph_.contents[read].readers;

    now_ = std::max(now_, states_[node].earliest);
    for (const auto [to, carriesResult] : graph_.nodes[node].successors) {
      --graph_.nodes[to].predecessors;
      if (!carriesResult) continue;
      states_[to].earliest = std::max(states_[to].earliest, now_ + latencyOf(instructions_[node]));
    }
    ++now_;
    return node;
  }

  const std::vector<Instruction>& instructions_;
  DependenceGraph graph_;
  Limits limits_;
  std::vector<State> states_;
  std::vector<unsigned> window_;  // waiting, in the given order
  unsigned now_ = 0;
};

}  // namespace

void scheduleInstructions(Function& function, const Config& config, unsigned registerCap) {
  const Liveness liveness(function);
  const std::vector<int> words = liveness.pressure(function, false);
  const std::vector<int> predicates = liveness.pressure(function, true);
  const Limits limits = chooseLimits(std::ranges::max(words), function, config, registerCap);
  for (BlockId id = 0; id < function.blockCount(); ++id) {
    Block& block = function.blocks[id];
    if (block.instructions.size() < 2) continue;
    std::vector<Pressure> before;
    for (std::size_t index = 0; index < block.instructions.size(); ++index) {
      const Position position = liveness.readPosition(id, index);
      before.push_back({words[position], predicates[position]});
    }
    DependenceGraph graph = findDependences(function, block, liveness.liveOut(id));
    block.instructions = BlockScheduler(block, std::move(graph), before, limits).run();
  }
}

}  // namespace warploom::toolchain::ir
