// Just enough of an assembler for the tests, from the specification's tables.
#pragma once

#include <cstdint>

namespace warploom::test::rv {

using Word = std::uint32_t;

constexpr Word r(Word funct7, Word rs2, Word rs1, Word funct3, Word rd, Word opcode) {
  return funct7 << 25 | rs2 << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode;
}
constexpr Word i(Word immediate, Word rs1, Word funct3, Word rd, Word opcode) {
  return immediate << 20 | r(0, 0, rs1, funct3, rd, opcode);
}
constexpr Word s(Word offset, Word rs2, Word rs1, Word funct3) {
  return r(offset >> 5, rs2, rs1, funct3, offset & 31, 0x23);
}

constexpr Word addi(Word rd, Word rs1, Word immediate) {
  return i(immediate, rs1, 0, rd, 0x13);
}
constexpr Word jalr(Word rd, Word rs1, Word offset = 0) {
  return i(offset, rs1, 0, rd, 0x67);
}
constexpr Word lw(Word rd, Word rs1, Word offset = 0) {
  return i(offset, rs1, 2, rd, 0x03);
}
constexpr Word sw(Word rs2, Word rs1, Word offset = 0) {
  return s(offset, rs2, rs1, 2);
}
constexpr Word csrrw(Word rd, Word csr, Word rs1) {
  return i(csr, rs1, 1, rd, 0x73);
}
constexpr Word csrrs(Word rd, Word csr, Word rs1 = 0) {
  return i(csr, rs1, 2, rd, 0x73);
}
constexpr Word atomic(Word funct5, Word rd, Word rs1, Word rs2) {
  return r(funct5 << 2, rs2, rs1, 2, rd, 0x2f);
}
constexpr Word amoadd(Word rd, Word rs1, Word rs2) {
  return atomic(0, rd, rs1, rs2);
}
constexpr Word lr(Word rd, Word rs1) {
  return atomic(2, rd, rs1, 0);
}
constexpr Word sc(Word rd, Word rs1, Word rs2) {
  return atomic(3, rd, rs1, rs2);
}

inline constexpr Word kNop = addi(0, 0, 0);
inline constexpr Word kEcall = 0x0000'0073;
inline constexpr Word kEbreak = 0x0010'0073;
inline constexpr Word kMret = 0x3020'0073;
inline constexpr Word kWfi = 0x1050'0073;
inline constexpr Word kFenceI = 0x0000'100f;
inline constexpr Word kJumpToSelf = 0x0000'006f;
inline constexpr Word kJumpBackOne = 0xffdf'f06f;

inline constexpr Word kMstatus = 0x300;
inline constexpr Word kMisa = 0x301;
inline constexpr Word kMie = 0x304;
inline constexpr Word kMtvec = 0x305;
inline constexpr Word kMepc = 0x341;
inline constexpr Word kMcause = 0x342;
inline constexpr Word kMtval = 0x343;
inline constexpr Word kMip = 0x344;
inline constexpr Word kMcycle = 0xb00;
inline constexpr Word kMinstret = 0xb02;
inline constexpr Word kMinstreth = 0xb82;
inline constexpr Word kCycle = 0xc00;
inline constexpr Word kTime = 0xc01;
inline constexpr Word kInstret = 0xc02;

}  // namespace warploom::test::rv
