#include "platform/report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "platform/report/text.hpp"

namespace warploom::report {
namespace {

constexpr std::size_t kCountersShown = 6;
constexpr std::size_t kNameWidth = 48;
constexpr std::size_t kGap = 3;
// A count that is less than this share of its kernel's warp instructions explains nothing.
constexpr double kNegligible = 0.01;

struct Pair {
  const SavedKernel* a;
  const SavedKernel* b;

  [[nodiscard]] bool isFrame() const { return (a != nullptr ? a : b)->isFrame; }
  [[nodiscard]] std::string name() const {
    if (a == nullptr || b == nullptr) return (a != nullptr ? a : b)->name;
    return a->name == b->name ? a->name : a->name + " / " + b->name;
  }
  [[nodiscard]] bool didTheSameWork() const {
    if (a == nullptr || b == nullptr || !a->isComplete || !b->isComplete) return false;
    return a->timedLaunches == b->timedLaunches &&
           (a->timedLaunches != 0 || a->launches == b->launches);
  }
  // Why their times cannot be compared; empty if they can.
  [[nodiscard]] std::string obstacle() const {
    if (a == nullptr || b == nullptr) return a != nullptr ? "only in A" : "only in B";
    if (!a->isComplete || !b->isComplete) return "cut short";
    if (a->timedLaunches == 0 || b->timedLaunches == 0) return "not timed";
    if (a->timedLaunches == b->timedLaunches) return "";
    return fmt::format("{} {} against {}", a->timedLaunches, isFrame() ? "frames" : "launches",
                       b->timedLaunches);
  }
};

std::vector<Pair> pairsOf(const SavedRun& a, const SavedRun& b) {
  // Two scenes can be compared, whatever they are called.
  const auto isOneFrame = [](const SavedRun& run) {
    return run.kernels.size() == 1 && run.kernels.front().isFrame;
  };
  if (isOneFrame(a) && isOneFrame(b)) return {{&a.kernels.front(), &b.kernels.front()}};
  const auto find = [](const SavedRun& run, const std::string& name) {
    const auto found = std::ranges::find(run.kernels, name, &SavedKernel::name);
    return found != run.kernels.end() ? &*found : nullptr;
  };
  std::vector<Pair> pairs;
  pairs.reserve(a.kernels.size());
  for (const SavedKernel& kernel : a.kernels) pairs.push_back({&kernel, find(b, kernel.name)});
  for (const SavedKernel& kernel : b.kernels) {
    if (find(a, kernel.name) == nullptr) pairs.push_back({nullptr, &kernel});
  }
  return pairs;
}

std::string times(double ratio) {
  return threeDigits(ratio) + 'x';
}

std::string speedUps(const std::vector<Pair>& pairs) {
  if (pairs.empty()) return "Neither run launched a kernel.\n";
  const char* subject = std::ranges::none_of(pairs, &Pair::isFrame)  ? "kernel"
                        : std::ranges::all_of(pairs, &Pair::isFrame) ? "frame"
                                                                     : "kernel or frame";
  Table table{{subject, "time in A", "time in B", "speed-up", "energy B/A (estimate)"}};
  const auto addTimes = [&](const std::string& name, const SavedKernel& a, const SavedKernel& b) {
    table.push_back({name, duration(a.timeNs), duration(b.timeNs), times(a.timeNs / b.timeNs),
                     a.joules > 0 && b.joules > 0 ? times(b.joules / a.joules) : "-"});
  };
  const auto timeOf = [](const SavedKernel* kernel) {
    return kernel != nullptr && kernel->timedLaunches != 0 ? duration(kernel->timeNs) : "-";
  };
  SavedKernel sumA;
  SavedKernel sumB;
  std::size_t compared = 0;
  for (const Pair& pair : pairs) {
    const std::string name = shortened(pair.name(), kNameWidth);
    if (const std::string obstacle = pair.obstacle(); !obstacle.empty()) {
      table.push_back({name, timeOf(pair.a), timeOf(pair.b), obstacle});
      continue;
    }
    addTimes(name, *pair.a, *pair.b);
    ++compared;
    for (const auto& [sum, kernel] : {std::pair{&sumA, pair.a}, {&sumB, pair.b}}) {
      sum->timeNs += kernel->timeNs;
      sum->joules += kernel->joules;
    }
  }
  if (compared > 1) addTimes(fmt::format("(the {} together)", compared), sumA, sumB);
  return inColumns(table, kGap);
}

// What the scene asks of the chip, whatever the chip is.
std::string differingWork(const Pair& pair) {
  if (!pair.isFrame() || !pair.didTheSameWork()) return "";
  const auto differ = [&](const auto member, const char* name) {
    const auto in = [&](const SavedKernel* frame) {
      return (frame->*member).contains(name) ? (frame->*member).at(name) : 0;
    };
    return in(pair.a) != in(pair.b);
  };
  std::vector<const char*> names;
  for (const char* name : {"width", "height", "samples"}) {
    if (differ(&SavedKernel::figures, name)) names.push_back(name);
  }
  for (const char* name : {"draws", "assembled_primitives"}) {
    if (differ(&SavedKernel::counters, name)) names.push_back(name);
  }
  if (names.empty()) return "";
  return fmt::format("{} is not the same work in both: it differs in {}.\n", pair.name(),
                     fmt::join(names, ", "));
}

std::string differingKeys(const SavedRun& a, const SavedRun& b) {
  std::set<std::string> keys;
  for (const SavedRun* run : {&a, &b}) {
    for (const auto& [key, value] : run->config) keys.insert(key);
  }
  Table table{{"key", "A", "B"}};
  for (const std::string& key : keys) {
    const auto in = [&](const SavedRun& run) {
      return run.config.contains(key) ? run.config.at(key) : "-";
    };
    if (in(a) != in(b)) table.push_back({key, in(a), in(b)});
  }
  if (table.size() == 1) return "No key differs.\n";
  if (a.areaMm2 > 0 && b.areaMm2 > 0) {
    table.push_back(
        {"(estimated area)", threeDigits(a.areaMm2) + " mm2", threeDigits(b.areaMm2) + " mm2"});
  }
  return inColumns(table, kGap);
}

struct Move {
  std::string name;
  double a;
  double b;
  double weight;
};

// Issue slots have one unit and add up, so they rank by their difference. The rest rank by their
// ratio, damped where both counts are negligible.
std::vector<Move> largestMoves(const Pair& pair, bool ofIssueSlots) {
  const auto instructions = pair.a->counters.find("warp_instructions");
  const double floor =
      1 + (instructions != pair.a->counters.end() ? kNegligible * instructions->second : 0);
  std::vector<Move> moves;
  for (const auto& [name, a] : pair.a->counters) {
    const auto other = pair.b->counters.find(name);
    if (other == pair.b->counters.end() || other->second == a) continue;
    if (name.starts_with("cycles_") != ofIssueSlots) continue;
    // A frame's figures have these already.
    if (pair.isFrame() && name.starts_with("dram_") && name.ends_with("_bytes")) continue;
    const double b = other->second;
    moves.push_back(
        {name, a, b, std::abs(ofIssueSlots ? b - a : std::log((b + floor) / (a + floor)))});
  }
  std::ranges::sort(moves, {}, [](const Move& move) { return std::pair(-move.weight, move.name); });
  moves.resize(std::min(moves.size(), ofIssueSlots ? kCountersShown / 2 : kCountersShown));
  return moves;
}

// Each prefix names one figure, or a group of them.
void addFrameFigures(Table& table, const Pair& pair) {
  const auto whole = [](double value) { return fmt::format("{:.0f}", value); };
  const std::pair<const char*, std::string (*)(double)> groups[] = {{"width", whole},
                                                                    {"height", whole},
                                                                    {"samples", whole},
                                                                    {"overdraw", threeDigits},
                                                                    {"vertex_reuse", threeDigits},
                                                                    {"quad_efficiency", percent},
                                                                    {"dram_bytes", byteCount},
                                                                    {"busy_share", percent}};
  for (const auto& [prefix, show] : groups) {
    for (const auto& [name, a] : pair.a->figures) {
      const auto other = pair.b->figures.find(name);
      if (!name.starts_with(prefix) || other == pair.b->figures.end()) continue;
      const double b = other->second;
      if (show(a) != show(b))
        table.push_back({"  " + name, show(a), show(b), a > 0 ? times(b / a) : "-"});
    }
  }
}

std::string movedCounters(const Pair& pair) {
  const std::string name = shortened(pair.name(), kNameWidth);
  Table table{{name, "A", "B", "B/A"}};
  addFrameFigures(table, pair);
  for (const bool ofIssueSlots : {true, false}) {
    for (const auto& [counter, a, b, weight] : largestMoves(pair, ofIssueSlots)) {
      table.push_back({"  " + counter, quantity(a), quantity(b), a > 0 ? times(b / a) : "-"});
    }
  }
  return table.size() == 1 ? name + ": no counter moved.\n" : inColumns(table, kGap);
}

}  // namespace

std::string comparisonOf(const SavedRun& a, const SavedRun& b) {
  std::string text;
  if (a.isPartial) text += "A is PARTIAL: it was stopped before its program ended.\n";
  if (b.isPartial) text += "B is PARTIAL: it was stopped before its program ended.\n";
  if (a.mode != b.mode) text += fmt::format("A's mode is {}, and B's is {}.\n", a.mode, b.mode);
  const std::vector<Pair> pairs = pairsOf(a, b);
  text += speedUps(pairs);
  for (const Pair& pair : pairs) text += differingWork(pair);
  text += '\n' + differingKeys(a, b);
  for (const Pair& pair : pairs) {
    if (pair.didTheSameWork()) text += '\n' + movedCounters(pair);
  }
  return text;
}

}  // namespace warploom::report
