#pragma once

#include <string>

namespace warploom::test {

// Assembly for the body of programs/random_frame.S. It does only what the specifications define, or
// what QEMU and this CPU have both chosen.
std::string randomProgram(unsigned seed);

}  // namespace warploom::test
