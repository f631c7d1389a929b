// The hart's inner loop: whatever needs no bus, no CSR and no trap.
#include <cstring>

#include "platform/riscv/hart.hpp"

namespace warploom::riscv {
namespace {

using std::int32_t;
using std::int64_t;
using std::uint32_t;

constexpr int64_t asSigned(uint32_t value) {
  return static_cast<int32_t>(value);
}

constexpr uint32_t upperHalf(std::uint64_t product) {
  return product >> 32;
}

template <typename Value>
bool loadDirect(const Window& window, uint32_t address, uint32_t& result) {
  if (!window.holds(address, sizeof(Value))) return false;
  Value value;
  std::memcpy(&value, window.at(address), sizeof value);
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): lb extends the sign
  result = static_cast<uint32_t>(value);
  return true;
}

template <typename Value>
bool storeDirect(const Window& window, uint32_t address, uint32_t value) {
  if (!window.holds(address, sizeof(Value))) return false;
  std::memcpy(window.at(address), &value, sizeof(Value));
  return true;
}

// Returns false, having changed nothing, if the instruction needs more than it has here.
[[gnu::always_inline]] inline bool executeDirect(const Instruction& instruction, unsigned length,
                                                 uint32_t* x, uint32_t& pc,
                                                 const Memory::Recent& windows) {
  using enum Op;
  const uint32_t a = x[instruction.rs1];
  const uint32_t b = x[instruction.rs2];
  const uint32_t immediate = instruction.immediate;
  uint32_t& result = x[instruction.rd];
  uint32_t next = pc + length;
  bool done = true;
  // clang-format off
  switch (instruction.op) {
    case Auipc: result = pc + immediate; break;
    case Jal:   result = next; next = pc + immediate; break;
    case Jalr:  result = next; next = (a + immediate) & ~1U; break;

    case Beq:  if (a == b) next = pc + immediate; break;
    case Bne:  if (a != b) next = pc + immediate; break;
    case Blt:  if (asSigned(a) < asSigned(b)) next = pc + immediate; break;
    case Bge:  if (asSigned(a) >= asSigned(b)) next = pc + immediate; break;
    case Bltu: if (a < b) next = pc + immediate; break;
    case Bgeu: if (a >= b) next = pc + immediate; break;

    case Lb:  done = loadDirect<std::int8_t>(windows.load, a + immediate, result); break;
    case Lh:  done = loadDirect<std::int16_t>(windows.load, a + immediate, result); break;
    case Lw:  done = loadDirect<uint32_t>(windows.load, a + immediate, result); break;
    case Lbu: done = loadDirect<std::uint8_t>(windows.load, a + immediate, result); break;
    case Lhu: done = loadDirect<std::uint16_t>(windows.load, a + immediate, result); break;
    case Sb:  done = storeDirect<std::uint8_t>(windows.store, a + immediate, b); break;
    case Sh:  done = storeDirect<std::uint16_t>(windows.store, a + immediate, b); break;
    case Sw:  done = storeDirect<uint32_t>(windows.store, a + immediate, b); break;

    case Addi:  result = a + immediate; break;
    case Slti:  result = asSigned(a) < asSigned(immediate); break;
    case Sltiu: result = a < immediate; break;
    case Xori:  result = a ^ immediate; break;
    case Ori:   result = a | immediate; break;
    case Andi:  result = a & immediate; break;
    case Slli:  result = a << (immediate & 31); break;
    case Srli:  result = a >> (immediate & 31); break;
    case Srai:  result = asSigned(a) >> (immediate & 31); break;

    case Add:  result = a + b; break;
    case Sub:  result = a - b; break;
    case Sll:  result = a << (b & 31); break;
    case Slt:  result = asSigned(a) < asSigned(b); break;
    case Sltu: result = a < b; break;
    case Xor:  result = a ^ b; break;
    case Srl:  result = a >> (b & 31); break;
    case Sra:  result = asSigned(a) >> (b & 31); break;
    case Or:   result = a | b; break;
    case And:  result = a & b; break;

    // In 64 bits the one signed division that overflows gives what the specification asks for.
    case Mul:    result = a * b; break;
    case Mulh:   result = upperHalf(asSigned(a) * asSigned(b)); break;
    case Mulhsu: result = upperHalf(asSigned(a) * int64_t{b}); break;
    case Mulhu:  result = upperHalf(std::uint64_t{a} * b); break;
    case Div:    result = b == 0 ? -1 : asSigned(a) / asSigned(b); break;
    case Divu:   result = b == 0 ? ~0U : a / b; break;
    case Rem:    result = b == 0 ? a : asSigned(a) % asSigned(b); break;
    case Remu:   result = b == 0 ? a : a % b; break;

    // Accesses complete in order, and every fetch sees memory as it is.
    case Fence: break;
    default: return false;
  }
  // clang-format on
  if (done) pc = next;
  return done;
}

}  // namespace

std::uint64_t Hart::runDirect(std::uint64_t most) {
  // Copies, which the compiler knows that no store changes.
  const Memory::Recent windows = memory_.recent();
  Decoded* const decoded = decoded_.data();
  uint32_t pc = pc_;

  std::uint64_t count = 0;
  for (uint32_t bits = 0; count < most && loadDirect<uint32_t>(windows.fetch, pc, bits); ++count) {
    Decoded& entry = decoded[pc / 2 % kDecodedEntries];
    if (entry.bits != bits) [[unlikely]]
      entry = {bits, decode(bits)};
    if (!executeDirect(entry.instruction, lengthOf(bits), x_.data(), pc, windows)) break;
  }
  pc_ = pc;
  return count;
}

bool Hart::stepDirect(const Instruction& instruction, unsigned length) {
  return executeDirect(instruction, length, x_.data(), pc_, memory_.recent());
}

}  // namespace warploom::riscv
