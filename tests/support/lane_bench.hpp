// Runs an instruction over many inputs on every host path.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

// One lane's sources, as bits. A predicate is bit 0.
using LaneInput = std::array<std::uint64_t, 3>;
using LaneInputs = std::vector<LaneInput>;

struct LaneOutput {
  std::uint64_t value = 0;
  bool predicate = false;

  bool operator==(const LaneOutput&) const = default;
};

// A legal instruction with register operands. Two bits of `signs` for each source, from a, say
// negate and absolute, where the slot takes them.
Instruction makeInstruction(Opcode opcode, const Modifiers& modifiers = {}, unsigned signs = 0);

// Zeros, denormals, infinities, NaNs and their neighbours, or the limits of each integer width.
std::vector<std::uint64_t> edgesOf(Type type);

// Pairs of the type's edge values, then `randomCount` seeded random inputs.
LaneInputs inputsOf(Type type, unsigned randomCount);

// Varies the warp size, the mask and which source the result overwrites. Fails the test if a lane
// outside the mask changes, or if the host paths disagree.
std::vector<LaneOutput> runLanes(const Instruction& instruction, const LaneInputs& inputs);

void expectLanes(const Instruction& instruction, const LaneInputs& inputs,
                 const std::function<LaneOutput(const LaneInput&)>& reference);

}  // namespace warploom::isa
