#pragma once

#include <string>

namespace warploom::gdb {

// The numbers of registers in packets, as gdb has them for RISC-V. x0 to x31 come first.
inline constexpr unsigned kPcRegister = 32;
inline constexpr unsigned kFirstCsrRegister = 65;

// The XML that tells gdb which registers the hart has.
std::string targetDescription();

}  // namespace warploom::gdb
