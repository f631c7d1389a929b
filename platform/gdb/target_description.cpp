#include "platform/gdb/target_description.hpp"

#include <fmt/core.h>

#include <array>

#include "platform/riscv/debug_port.hpp"

namespace warploom::gdb {
namespace {

constexpr std::array<std::string_view, kPcRegister + 1> kNames{
    "zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "fp", "s1", "a0",
    "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
    "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6", "pc"};

std::string_view typeOf(std::string_view name) {
  if (name == "ra" || name == "pc" || name == "mepc") return "code_ptr";
  if (name == "sp" || name == "gp" || name == "tp" || name == "fp") return "data_ptr";
  return "int";
}

std::string describe(std::string_view name, unsigned number) {
  return fmt::format(R"(<reg name="{}" bitsize="32" regnum="{}" type="{}"/>)", name, number,
                     typeOf(name));
}

}  // namespace

std::string targetDescription() {
  // Unless told that there is no operating system, gdb assumes Linux and steps by planting
  // breakpoints, which loses a step that traps or returns from a trap.
  std::string xml = R"(<?xml version="1.0"?><!DOCTYPE target SYSTEM "gdb-target.dtd">)"
                    R"(<target version="1.0"><architecture>riscv:rv32</architecture>)"
                    R"(<osabi>none</osabi><feature name="org.gnu.gdb.riscv.cpu">)";
  for (unsigned number = 0; number < kNames.size(); ++number) {
    xml += describe(kNames[number], number);
  }
  xml += R"(</feature><feature name="org.gnu.gdb.riscv.csr">)";
  for (const riscv::CsrName& csr : riscv::csrNames()) {
    xml += describe(csr.name, kFirstCsrRegister + csr.number);
  }
  return xml + "</feature></target>";
}

}  // namespace warploom::gdb
