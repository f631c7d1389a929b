// The SP array's op_i port. docs/rtl.md lists its fields.
#pragma once

#include <cstdint>
#include <optional>

#include "tlm/isa/instruction.hpp"

namespace warploom::rtl {

// For a legal instruction; nothing if the RTL does not cover it.
std::optional<std::uint32_t> controlWordOf(const isa::Instruction& instruction);

}  // namespace warploom::rtl
