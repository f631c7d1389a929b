#pragma once

#include <cstdint>

namespace warploom::riscv {

// clang-format off
enum class Op : std::uint8_t {
  Illegal,
  Auipc, Jal, Jalr,
  Beq, Bne, Blt, Bge, Bltu, Bgeu,
  Lb, Lh, Lw, Lbu, Lhu,
  Sb, Sh, Sw,
  Addi, Slti, Sltiu, Xori, Ori, Andi, Slli, Srli, Srai,
  Add, Sub, Sll, Slt, Sltu, Xor, Srl, Sra, Or, And,
  Mul, Mulh, Mulhsu, Mulhu, Div, Divu, Rem, Remu,
  Lr, Sc, AmoSwap, AmoAdd, AmoXor, AmoAnd, AmoOr, AmoMin, AmoMax, AmoMinu, AmoMaxu,
  Csrrw, Csrrs, Csrrc, Csrrwi, Csrrsi, Csrrci,
  Fence, Ecall, Ebreak, Mret, Wfi,
};
// clang-format on

// Results for x0 go to this spare register, which saves a test on every write.
inline constexpr std::uint8_t kDiscard = 32;

// `lui` is an Addi to x0, and a compressed instruction is the one that it stands for.
struct Instruction {
  Op op = Op::Illegal;
  std::uint8_t rd = kDiscard;
  std::uint8_t rs1 = 0;
  std::uint8_t rs2 = 0;
  std::uint32_t immediate = 0;  // or the CSR's number
};

constexpr unsigned lengthOf(std::uint32_t bits) {
  return (bits & 3) == 3 ? 4 : 2;
}

// The upper half of `bits` is ignored if the lower is a compressed instruction.
Instruction decode(std::uint32_t bits);

}  // namespace warploom::riscv
