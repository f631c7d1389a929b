// The passes that only shaders go through. Each takes a function in SSA form, and leaves what it
// has made unnecessary to removeDeadCode.
#pragma once

#include "tlm/config/config.hpp"
#include "toolchain/ir/function.hpp"

namespace warploom::toolchain::ir {

// Drops factors of 1, terms of 0 and products with 0, and makes a clamp to [0, 1] a saturation.
// These two say whether they changed anything.
bool relaxFloats(Function& function);

// Keeps two halves in one word from one operation on pairs to the next, round loops too.
bool joinHalfPairs(Function& function);

// Makes a multiply-add of a sum and the product in it.
void contractProducts(Function& function, const Config& config);

// GLSL does not define derivatives where only some of a quad's lanes run, yet shaders fetch
// textures there. Where it can, this computes their operands before the lanes part, and has a Nop
// read them where the lanes meet again. removeNops comes after registers are allocated.
void computeForWholeQuads(Function& function);
void removeNops(Function& function);

// Moves each store to shared memory up to where its operands are made, which frees their registers.
void storeEarly(Function& function);

// Orders each block so that words are computed when they are wanted, if that takes fewer registers.
void orderByDemand(Function& function);

}  // namespace warploom::toolchain::ir
