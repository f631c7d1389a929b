// One SM between a stand-in distributor and a memory of fixed latency, running hand-written code.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/cycle.hpp"
#include "tlm/base/mode.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom {
class SpMaker;
}

namespace warploom::test {

// Branch targets are indices into the list.
using Code = std::vector<isa::Instruction>;

inline isa::Instruction op(isa::Opcode opcode, isa::Operand result = {},
                           std::array<isa::Operand, 3> sources = {},
                           isa::Modifiers modifiers = {}) {
  return {opcode, {result}, sources, modifiers};
}

inline isa::Instruction onlyIf(isa::Operand guard, isa::Instruction instruction) {
  instruction.guard = guard;
  return instruction;
}

inline Code operator+(Code first, const Code& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class SmBench {
 public:
  static constexpr std::uint32_t kData = 0x1001'0000;
  static constexpr std::uint32_t kConstants = 0x1002'0000;
  static constexpr std::uint32_t kUnmapped = 0x2000'0000;
  static constexpr unsigned kMemoryLatency = 200;

  explicit SmBench(const std::vector<std::string>& settings = {}, Mode mode = Mode::Timed,
                   SpMaker* spMaker = nullptr);
  ~SmBench();

  // Appends an exit, and runs one block.
  isa::Fault run(const Code& code, unsigned threads);
  // The same again, without invalidating any cache.
  isa::Fault runAgain();
  // Cycles from the first issue to the exit of the last warp, once the caches are warm.
  Cycle time(const Code& code, unsigned threads);

  std::uint32_t& word(std::uint32_t address);
  // Of the latest run.
  [[nodiscard]] const Counters& counters() const { return counters_; }
  [[nodiscard]] Cycle cycles() const { return cycles_; }
  [[nodiscard]] const std::vector<Cycle>& issueCycles() const { return issueCycles_; }

 private:
  struct Top;

  std::unique_ptr<Top> top_;
  isa::Launch launch_;
  Counters counters_;
  Cycle cycles_ = 0;
  std::vector<Cycle> issueCycles_;
};

}  // namespace warploom::test
