#pragma once

#include "toolchain/expand/emitter.hpp"

namespace warploom::toolchain::expand {

struct Division {
  Scalar quotient;
  Scalar remainder;
};

// As in C, for two values of one width. Dividing by zero gives some value, and no fault.
Division divideIntegers(Emitter& emit, const Scalar& a, const Scalar& b, Sign sign);

}  // namespace warploom::toolchain::expand
