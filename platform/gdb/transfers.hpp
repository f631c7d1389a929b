// The packets that move registers and memory. Each returns its reply, or throws MalformedPacket.
#pragma once

#include <string>

#include "platform/gdb/arguments.hpp"
#include "platform/riscv/debug_port.hpp"

namespace warploom::gdb {

enum class Encoding : std::uint8_t { Hex, Binary };

std::string readRegisters(const riscv::DebugPort& cpu);
std::string writeRegisters(riscv::DebugPort& cpu, Arguments arguments);
std::string readRegister(const riscv::DebugPort& cpu, Arguments arguments);
std::string writeRegister(riscv::DebugPort& cpu, Arguments arguments);
std::string readMemory(riscv::DebugPort& cpu, Arguments arguments);
std::string writeMemory(riscv::DebugPort& cpu, Arguments arguments, Encoding encoding);

}  // namespace warploom::gdb
