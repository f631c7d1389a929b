// Correctly rounded division and square root, in single and double precision. The single ones use
// neither doubles nor a fused multiply-add. `flush` treats fp32 denormals as zero.
#pragma once

#include "toolchain/expand/emitter.hpp"

namespace warploom::toolchain::expand {

Scalar exactDivide(Emitter& emit, const Scalar& a, const Scalar& b, isa::Rounding rounding,
                   bool flush);
Scalar exactSquareRoot(Emitter& emit, const Scalar& a, isa::Rounding rounding, bool flush);

// Of a double, rounded to nearest from about twice its precision.
Scalar inverseSquareRoot(Emitter& emit, const Scalar& a);

}  // namespace warploom::toolchain::expand
