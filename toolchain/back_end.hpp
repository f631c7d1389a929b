// From a front end's IR to machine code for one chip.
#pragma once

#include "tlm/config/config.hpp"
#include "toolchain/ir/program.hpp"
#include "toolchain/kernel.hpp"

namespace warploom::toolchain {

// Fills in all but the kernel's parameters, parameterBytes and sharedBytes, which are the front
// end's. Uses at most `registerCap` registers, or the chip's limit if that is lower or the cap is
// 0. Throws CompileError if the kernel cannot be made to fit.
Kernel generateCode(ir::Program program, const Config& config, unsigned registerCap = 0);
Kernel generateCode(ir::Function function, const Config& config, unsigned registerCap = 0);

// For a shader, whose floats need not be computed just as they are written, and which stores no
// word of shared memory twice. What optimiseShader leaves is for looking at: it is the work that
// would be done, with constant offsets still as the front end gave them.
void optimiseShader(ir::Function& function, const Config& config);
Kernel generateShaderCode(ir::Function function, const Config& config);

}  // namespace warploom::toolchain
