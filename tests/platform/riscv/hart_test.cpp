// The edge cases that the specifications name. qemu_test.cpp covers the ordinary ones.
#include "platform/riscv/hart.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <vector>

#include "tests/platform/riscv/encoding.hpp"

namespace warploom::riscv {
namespace {

using namespace test::rv;

constexpr Word kRam = 0x8000'0000;
constexpr Word kHandler = kRam + 0x400;
constexpr Word kData = kRam + 0x800;
constexpr Word kRamEnd = kRam + 0x1000;

class Ram : public Memory {
 public:
  Ram() {
    for (const Direction direction : {Direction::Read, Direction::Write}) grant(window_, direction);
  }
  void put(Word address, const std::vector<Word>& words) {
    std::memcpy(window_.at(address), words.data(), 4 * words.size());
  }

 private:
  bool transport(Direction, std::uint32_t, std::span<std::uint8_t>) override { return false; }

  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(kRamEnd - kRam);
  Window window_{bytes_.data(), kRam, bytes_.size()};
};

class HartTest : public testing::Test {
 protected:
  HartTest() { hart.csrs().write(kMtvec, kHandler); }

  // Runs a cycle for each word, with the operands in x1 and x2.
  void run(const std::vector<Word>& program, Word x1 = 0, Word x2 = 0) {
    ram.put(kRam, program);
    hart.setPc(kRam);
    hart.setX(1, x1);
    hart.setX(2, x2);
    for (std::size_t n = 0; n < program.size(); ++n) event = hart.run(1);
  }
  Word compute(Word funct7, Word funct3, Word a, Word b) {
    run({r(funct7, 2, 1, funct3, 3, 0x33)}, a, b);
    return hart.x(3);
  }
  Word csr(Word number) { return hart.csrs().read(number).value(); }
  void expectTrap(Word cause, Word value, Word pc = kRam) {
    EXPECT_EQ(hart.pc(), kHandler);
    EXPECT_EQ(csr(kMcause), cause);
    EXPECT_EQ(csr(kMtval), value);
    EXPECT_EQ(csr(kMepc), pc);
  }

  Ram ram;
  Hart hart{ram, kRam, [] { return 0x5'0000'0007; }};
  Hart::Event event{};
};

TEST_F(HartTest, DividesByZeroAndOverflowsWithoutATrap) {
  EXPECT_EQ(compute(1, 4, 7, 0), ~0U);
  EXPECT_EQ(compute(1, 5, 7, 0), ~0U);
  EXPECT_EQ(compute(1, 6, -7, 0), -7U);
  EXPECT_EQ(compute(1, 7, 7, 0), 7U);
  EXPECT_EQ(compute(1, 4, 0x8000'0000, -1), 0x8000'0000);
  EXPECT_EQ(compute(1, 6, 0x8000'0000, -1), 0U);
  EXPECT_EQ(compute(1, 4, -7, 2), -3U);
  EXPECT_EQ(compute(1, 6, -7, 2), -1U);
}

TEST_F(HartTest, HighProductsHonourEachOperandsSign) {
  EXPECT_EQ(compute(1, 1, -1, -1), 0U);
  EXPECT_EQ(compute(1, 2, -1, -1), 0xffff'ffff);
  EXPECT_EQ(compute(1, 3, -1, -1), 0xffff'fffe);
  EXPECT_EQ(compute(1, 1, 0x8000'0000, 0x8000'0000), 0x4000'0000U);
}

TEST_F(HartTest, ShiftsUseFiveBits) {
  EXPECT_EQ(compute(0, 1, 1, 33), 2U);
  EXPECT_EQ(compute(0x20, 5, 0x8000'0000, 63), ~0U);
}

TEST_F(HartTest, RegisterZeroStaysZero) {
  run({addi(0, 0, 5), csrrs(0, kMisa), addi(3, 0, 1)});
  EXPECT_EQ(hart.x(3), 1U);
}

TEST_F(HartTest, JalrClearsBitZeroAndReadsBeforeItLinks) {
  run({jalr(1, 1, 3)}, kData);
  EXPECT_EQ(hart.pc(), kData + 2);
  EXPECT_EQ(hart.x(1), kRam + 4);
}

TEST_F(HartTest, ReservedEncodingsAreIllegal) {
  // Zeros; c.addi4spn, c.addi16sp and c.lui with 0; c.lwsp to x0; c.jr x0; c.slli by 32; c.flw;
  // ones; slli by 32; ld; sret; lr with rs2; an unknown CSR; a write to a read-only one.
  for (const Word bits :
       {0x0U, 0x4U, 0x6101U, 0x6081U, 0x4002U, 0x8002U, 0x1082U, 0x6000U, ~0U, i(32, 1, 1, 1, 0x13),
        i(0, 1, 3, 1, 0x03), 0x1020'0073U, atomic(2, 1, 1, 1), csrrs(1, 0x180), csrrw(0, kCycle, 0),
        csrrs(1, kCycle, 2)}) {
    SCOPED_TRACE(bits);
    run({bits});
    expectTrap(2, bits);
    EXPECT_EQ(hart.x(1), 0U);
  }
  EXPECT_EQ(hart.progress().retired, 0U);
}

TEST_F(HartTest, BusErrorsAreAccessFaultsThatWriteNoRegister) {
  run({lw(1, 1)}, kRamEnd - 3);
  expectTrap(5, kRamEnd - 3);
  EXPECT_EQ(hart.x(1), kRamEnd - 3);
  run({sw(2, 1, 4)}, 8);
  expectTrap(7, 12);
  run({amoadd(3, 1, 2)}, 8);
  expectTrap(7, 8);
  run({jalr(0, 1), kNop}, 0x100);
  expectTrap(1, 0x100, 0x100);
}

TEST_F(HartTest, FetchesTheLastHalfWordOfMemoryAndNoFurther) {
  ram.put(kRamEnd - 4, {0x4195'0000});  // c.li x3, 5
  run({jalr(0, 1), kNop}, kRamEnd - 2);
  EXPECT_EQ(hart.x(3), 5U);
  ram.put(kRamEnd - 4, {kNop << 16});
  run({jalr(0, 1), kNop}, kRamEnd - 2);
  expectTrap(1, kRamEnd, kRamEnd - 2);
}

TEST_F(HartTest, OnlyAtomicsMustBeAligned) {
  run({sw(2, 1), lw(3, 1, -1)}, kData + 1, 0x1122'3344);
  EXPECT_EQ(hart.x(3), 0x2233'4400U);
  run({lr(3, 1)}, kData + 2);
  expectTrap(4, kData + 2);
  run({sc(3, 1, 2)}, kData + 1);
  expectTrap(6, kData + 1);
  run({amoadd(3, 1, 2)}, kData + 3);
  expectTrap(6, kData + 3);
}

TEST_F(HartTest, AReservationServesOneStoreToItsAddress) {
  run({lr(0, 1), sc(3, 1, 2), sc(4, 1, 0)}, kData, 9);
  EXPECT_EQ(hart.x(3), 0U);
  EXPECT_EQ(hart.x(4), 1U);
  run({lr(0, 1), sc(3, 2, 1)}, kData + 4, kData + 8);
  EXPECT_EQ(hart.x(3), 1U);
  EXPECT_EQ(ram.load(kData, 4), 9U);
  EXPECT_EQ(ram.load(kData + 8, 4), 0U);
}

TEST_F(HartTest, AnotherWriterOrATrapBreaksAReservation) {
  run({lr(0, 1)}, kData);
  ram.put(kData, {5});
  run({sc(3, 1, 2)}, kData);
  EXPECT_EQ(hart.x(3), 1U);
  run({lr(0, 1), kEcall}, kData);
  run({sc(4, 1, 2)}, kData);
  EXPECT_EQ(hart.x(4), 1U);
}

TEST_F(HartTest, TrapsAndMretStackTheInterruptEnable) {
  run({csrrw(0, kMstatus, 1), kEbreak}, 0x8);
  expectTrap(3, 0, kRam + 4);
  EXPECT_EQ(csr(kMstatus), 0x1880U);
  run({kMret});
  EXPECT_EQ(hart.pc(), kRam + 4);
  EXPECT_EQ(csr(kMstatus), 0x1888U);
}

TEST_F(HartTest, CsrsKeepOnlyLegalValues) {
  run({csrrw(0, kMstatus, 1), csrrw(0, kMie, 1), csrrw(0, kMip, 1), csrrw(0, kMepc, 1),
       csrrw(0, kMisa, 1), csrrw(0, kMtvec, 1), csrrw(0, 0xb03, 1)},
      ~0U);
  EXPECT_EQ(hart.progress().retired, 7U);
  EXPECT_EQ(csr(kMstatus), 0x1888U);
  EXPECT_EQ(csr(kMie), 0x888U);
  EXPECT_EQ(csr(kMip), 0U);
  EXPECT_EQ(csr(kMepc), 0xffff'fffe);
  EXPECT_EQ(csr(kMisa), 0x4000'1105U);
  EXPECT_EQ(csr(kMtvec), kHandler);
  EXPECT_EQ(csr(0xb03), 0U);
  for (const CsrName& name : csrNames()) EXPECT_TRUE(hart.csrs().read(name.number)) << name.name;
}

TEST_F(HartTest, InterruptsAreTakenByPriorityAndOnlyTheyAreVectored) {
  hart.csrs().write(kMtvec, kHandler | 1);
  hart.csrs().setPending(0x888);
  for (const auto& [enabled, code] : {std::pair{0x888U, 11U}, {0x88U, 3U}, {0x80U, 7U}}) {
    run({csrrw(0, kMie, 1)}, enabled);
    hart.takeInterrupt();
    EXPECT_EQ(hart.pc(), kRam + 4) << "mstatus.MIE is clear";
    run({csrrw(0, kMstatus, 1)}, 0x8);
    hart.takeInterrupt();
    EXPECT_EQ(hart.pc(), kHandler + 4 * code);
    EXPECT_EQ(csr(kMcause), 0x8000'0000 | code);
    EXPECT_EQ(csr(kMepc), kRam + 4);
  }
  run({kEcall});
  expectTrap(11, 0);
}

TEST_F(HartTest, CountersCountAndAWriteReplacesTheIncrement) {
  run({kEcall});
  run({kNop, csrrs(3, kCycle), csrrs(4, kInstret), csrrs(5, kTime), csrrs(6, kTime + 0x80)});
  EXPECT_EQ(hart.x(3), 2U);
  EXPECT_EQ(hart.x(4), 2U) << "ecall does not retire";
  EXPECT_EQ(hart.x(5), 7U);
  EXPECT_EQ(hart.x(6), 5U);
  run({csrrw(0, kMcycle, 2), csrrs(3, kMcycle), csrrw(0, kMinstret, 1), csrrw(0, kMinstreth, 2),
       csrrs(4, kMinstret), csrrs(5, kMinstreth)},
      ~0U, 40);
  EXPECT_EQ(hart.x(3), 40U);
  EXPECT_EQ(hart.x(4), ~0U);
  EXPECT_EQ(hart.x(5), 41U);
}

TEST_F(HartTest, RunsCodeThatAnotherHasRewritten) {
  for (Word value = 1; value <= 3; ++value) {
    run({kFenceI, addi(3, 0, value)});
    EXPECT_EQ(hart.x(3), value);
  }
}

TEST_F(HartTest, ATrapWithNoHandlerNamesTheFirstCause) {
  for (const Word handler : {0U, kHandler}) {  // no memory; zeros
    hart.csrs().write(kMtvec, handler);
    run({kNop, lw(3, 1, 4), kNop}, 0x10);
    EXPECT_EQ(event, Hart::Event::UnhandledTrap);
    EXPECT_EQ(hart.pc(), kRam + 4);
    EXPECT_THAT(hart.stop().message,
                testing::StartsWith("load access fault at PC 0x80000004 (address 0x00000014)"));
  }
}

TEST_F(HartTest, WatchpointsFireBeforeAnOverlappingAccessOfTheirKind) {
  const auto fires = [&](Word instruction, WatchKind kind) {
    ram.put(kRam, {instruction});
    hart.setPc(kRam);
    hart.setX(1, kData);
    const bool fired = hart.step({{Watchpoint{kind, kData + 7, 2}}}) == Hart::Event::Watchpoint;
    EXPECT_EQ(hart.pc(), fired ? kRam : kRam + 4);
    return fired;
  };
  EXPECT_TRUE(fires(sw(1, 1, 4), WatchKind::Write));
  EXPECT_EQ(hart.stop().watchAddress, kData + 7);
  EXPECT_EQ(ram.load(kData + 4, 4), 0U);
  EXPECT_TRUE(fires(lw(3, 1, 8), WatchKind::Read));
  EXPECT_TRUE(fires(lw(3, 1, 8), WatchKind::Access));
  EXPECT_FALSE(fires(lw(3, 1, 8), WatchKind::Write));
  EXPECT_FALSE(fires(sw(1, 1, 4), WatchKind::Read));
  EXPECT_FALSE(fires(sw(1, 1, 3), WatchKind::Access));
  EXPECT_FALSE(fires(sw(1, 1, 9), WatchKind::Access));
  EXPECT_FALSE(fires(addi(3, 1, 7), WatchKind::Access));
}

}  // namespace
}  // namespace warploom::riscv
