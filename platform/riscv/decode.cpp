#include <array>

#include "platform/riscv/instruction.hpp"

namespace warploom::riscv {
namespace {

using enum Op;
using ByFunct3 = std::array<Op, 8>;

constexpr unsigned kRa = 1;
constexpr unsigned kSp = 2;

struct Bits {
  std::uint32_t value;

  // Bits `high` to `low`, moved to start at bit `to`.
  constexpr std::uint32_t operator()(unsigned high, unsigned low, unsigned to = 0) const {
    return ((value >> low) & ((2U << (high - low)) - 1)) << to;
  }
  // Copies of bit `at`, from bit `to` upwards.
  [[nodiscard]] constexpr std::uint32_t sign(unsigned at, unsigned to) const {
    return (0U - (*this)(at, at)) << to;
  }
};

Instruction make(Op op, unsigned rd, unsigned rs1, unsigned rs2, std::uint32_t immediate = 0) {
  return {op, rd == 0 ? kDiscard : static_cast<std::uint8_t>(rd), static_cast<std::uint8_t>(rs1),
          static_cast<std::uint8_t>(rs2), immediate};
}

Op registerOp(unsigned funct7, unsigned funct3) {
  switch (funct7) {
    case 0x00: return ByFunct3{Add, Sll, Slt, Sltu, Xor, Srl, Or, And}[funct3];
    case 0x01: return ByFunct3{Mul, Mulh, Mulhsu, Mulhu, Div, Divu, Rem, Remu}[funct3];
    case 0x20: return ByFunct3{Sub, Illegal, Illegal, Illegal, Illegal, Sra}[funct3];
    default: return Illegal;
  }
}

Op immediateOp(unsigned funct7, unsigned funct3) {
  const Op op = ByFunct3{Addi, Slli, Slti, Sltiu, Xori, Srli, Ori, Andi}[funct3];
  if (op == Srli && funct7 == 0x20) return Srai;
  return (op == Slli || op == Srli) && funct7 != 0 ? Illegal : op;
}

Op atomicOp(Bits b) {
  if (b(14, 12) != 2) return Illegal;
  switch (b(31, 27)) {
    case 1: return AmoSwap;
    case 2: return b(24, 20) == 0 ? Lr : Illegal;
    case 3: return Sc;
    default:
      if (b(28, 27) != 0) return Illegal;
      return ByFunct3{AmoAdd, AmoXor, AmoOr, AmoAnd, AmoMin, AmoMax, AmoMinu, AmoMaxu}[b(31, 29)];
  }
}

Op systemOp(Bits b) {
  switch (b.value) {
    case 0x0000'0073: return Ecall;
    case 0x0010'0073: return Ebreak;
    case 0x3020'0073: return Mret;
    case 0x1050'0073: return Wfi;
    default:
      return ByFunct3{Illegal, Csrrw, Csrrs, Csrrc, Illegal, Csrrwi, Csrrsi, Csrrci}[b(14, 12)];
  }
}

Instruction decodeWord(Bits b) {
  const unsigned rd = b(11, 7);
  const unsigned rs1 = b(19, 15);
  const unsigned rs2 = b(24, 20);
  const unsigned funct3 = b(14, 12);
  const std::uint32_t immediate = b.sign(31, 11) | b(30, 20);
  switch (b(6, 0)) {
    case 0x37: return make(Addi, rd, 0, 0, b(31, 12, 12));
    case 0x17: return make(Auipc, rd, 0, 0, b(31, 12, 12));
    case 0x6f:
      return make(Jal, rd, 0, 0, b.sign(31, 20) | b(19, 12, 12) | b(20, 20, 11) | b(30, 21, 1));
    case 0x67: return make(funct3 == 0 ? Jalr : Illegal, rd, rs1, 0, immediate);
    case 0x63:
      return make(ByFunct3{Beq, Bne, Illegal, Illegal, Blt, Bge, Bltu, Bgeu}[funct3], 0, rs1, rs2,
                  b.sign(31, 12) | b(7, 7, 11) | b(30, 25, 5) | b(11, 8, 1));
    case 0x03: return make(ByFunct3{Lb, Lh, Lw, Illegal, Lbu, Lhu}[funct3], rd, rs1, 0, immediate);
    case 0x23:
      return make(ByFunct3{Sb, Sh, Sw}[funct3], 0, rs1, rs2,
                  b.sign(31, 11) | b(30, 25, 5) | b(11, 7));
    case 0x13: return make(immediateOp(b(31, 25), funct3), rd, rs1, 0, immediate);
    case 0x33: return make(registerOp(b(31, 25), funct3), rd, rs1, rs2);
    case 0x2f: return make(atomicOp(b), rd, rs1, rs2);
    case 0x0f: return make(funct3 <= 1 ? Fence : Illegal, 0, 0, 0);
    case 0x73: return make(systemOp(b), rd, rs1, 0, b(31, 20));
    default: return {};
  }
}

Instruction decodeQuadrant0(Bits b) {
  const unsigned data = 8 + b(4, 2);
  const unsigned base = 8 + b(9, 7);
  const std::uint32_t offset = b(5, 5, 6) | b(12, 10, 3) | b(6, 6, 2);
  const std::uint32_t frame = b(10, 7, 6) | b(12, 11, 4) | b(5, 5, 3) | b(6, 6, 2);
  switch (b(15, 13)) {
    case 0: return make(frame != 0 ? Addi : Illegal, data, kSp, 0, frame);
    case 2: return make(Lw, data, base, 0, offset);
    case 6: return make(Sw, 0, base, data, offset);
    default: return {};
  }
}

Instruction decodeCompressedArithmetic(Bits b) {
  const unsigned rd = 8 + b(9, 7);
  if (b(11, 10) == 2) return make(Andi, rd, rd, 0, b.sign(12, 5) | b(6, 2));
  if (b(12, 12) != 0) return {};
  if (b(11, 10) == 3) return make(std::array{Sub, Xor, Or, And}[b(6, 5)], rd, rd, 8 + b(4, 2));
  return make(b(10, 10) != 0 ? Srai : Srli, rd, rd, 0, b(6, 2));
}

Instruction decodeQuadrant1(Bits b) {
  const unsigned rd = b(11, 7);
  const std::uint32_t immediate = b.sign(12, 5) | b(6, 2);
  const std::uint32_t jump = b.sign(12, 11) | b(8, 8, 10) | b(10, 9, 8) | b(6, 6, 7) | b(7, 7, 6) |
                             b(2, 2, 5) | b(11, 11, 4) | b(5, 3, 1);
  const std::uint32_t branch = b.sign(12, 8) | b(6, 5, 6) | b(2, 2, 5) | b(11, 10, 3) | b(4, 3, 1);
  const std::uint32_t frame = b.sign(12, 9) | b(4, 3, 7) | b(5, 5, 6) | b(2, 2, 5) | b(6, 6, 4);
  switch (b(15, 13)) {
    case 0: return make(Addi, rd, rd, 0, immediate);
    case 1: return make(Jal, kRa, 0, 0, jump);
    case 2: return make(Addi, rd, 0, 0, immediate);
    case 3:
      if (immediate == 0) return {};
      return rd == kSp ? make(Addi, kSp, kSp, 0, frame) : make(Addi, rd, 0, 0, immediate << 12);
    case 4: return decodeCompressedArithmetic(b);
    case 5: return make(Jal, 0, 0, 0, jump);
    case 6: return make(Beq, 0, 8 + b(9, 7), 0, branch);
    default: return make(Bne, 0, 8 + b(9, 7), 0, branch);
  }
}

Instruction decodeQuadrant2(Bits b) {
  const unsigned rd = b(11, 7);
  const unsigned rs2 = b(6, 2);
  const bool bit12 = b(12, 12) != 0;
  switch (b(15, 13)) {
    case 0: return make(bit12 ? Illegal : Slli, rd, rd, 0, b(6, 2));
    case 2: return make(rd != 0 ? Lw : Illegal, rd, kSp, 0, b(3, 2, 6) | b(12, 12, 5) | b(6, 4, 2));
    case 4:
      if (rs2 != 0) return make(Add, rd, bit12 ? rd : 0, rs2);
      if (rd != 0) return make(Jalr, bit12 ? kRa : 0, rd, 0);
      return make(bit12 ? Ebreak : Illegal, 0, 0, 0);
    case 6: return make(Sw, 0, kSp, rs2, b(8, 7, 6) | b(12, 9, 2));
    default: return {};
  }
}

}  // namespace

Instruction decode(std::uint32_t bits) {
  switch (bits & 3) {
    case 0: return decodeQuadrant0({bits});
    case 1: return decodeQuadrant1({bits});
    case 2: return decodeQuadrant2({bits});
    default: return decodeWord({bits});
  }
}

}  // namespace warploom::riscv
