#include "platform/riscv/trap.hpp"

#include <fmt/core.h>

namespace warploom::riscv {

std::string describe(const Trap& trap) {
  const auto plain = [&](const char* name) {
    return fmt::format("{} at PC {:#010x}", name, trap.pc);
  };
  const auto with = [&](const char* name, const char* value) {
    return fmt::format("{} ({} {:#010x})", plain(name), value, trap.value);
  };
  switch (trap.cause) {
    case Cause::FetchFault: return with("instruction access fault", "address");
    case Cause::IllegalInstruction: return with("illegal instruction", "bits");
    case Cause::Breakpoint: return plain("ebreak");
    case Cause::MisalignedLoad: return with("misaligned load", "address");
    case Cause::LoadFault: return with("load access fault", "address");
    case Cause::MisalignedStore: return with("misaligned store", "address");
    case Cause::StoreFault: return with("store access fault", "address");
    case Cause::EnvironmentCall: return plain("ecall");
    case Cause::SoftwareInterrupt: return plain("software interrupt");
    case Cause::TimerInterrupt: return plain("timer interrupt");
    case Cause::ExternalInterrupt: return plain("external interrupt");
  }
  return plain("trap");
}

}  // namespace warploom::riscv
