#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "tlm/isa/instruction.hpp"

namespace warploom::isa {

// For example "@!p0 fmad r2, s[r4+0x40], -r3, r2".
std::string disassemble(const Instruction& instruction);

// One line per instruction, each led by its byte offset.
std::string disassemble(std::span<const std::uint64_t> code);

}  // namespace warploom::isa
