// From SPIR-V to the IR. Every call is inlined, and every value taken apart into words.
#pragma once

#include "toolchain/spirv/constant_memory.hpp"
#include "toolchain/spirv/environment.hpp"

namespace warploom::toolchain::spirv {

// Appends the entry point's code, and leaves `emit` where all lanes come when that has returned.
// Gives a word that is 1 in discarded lanes, or None if the shader never discards.
Operand translate(const Module& module, Maths& emit, Environment& environment,
                  ConstantMemory& constants);

}  // namespace warploom::toolchain::spirv
