// Instructions to and from machine words. An instruction takes one 64-bit word, or two when its
// fields need them; its length never depends on a branch target's value.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

inline constexpr unsigned kMaxInstructionWords = 2;

// Appends the instruction. Throws std::invalid_argument if it is illegal.
void encode(const Instruction& instruction, std::vector<std::uint64_t>& code);

// Words in the instruction that starts with this one.
unsigned lengthOf(std::uint64_t firstWord);

// The instruction at the front of `words`, or nothing if those bits are not a legal one.
// A word of zeros is not, so running into blank memory faults.
std::optional<Instruction> decode(std::span<const std::uint64_t> words);

}  // namespace warploom::isa
