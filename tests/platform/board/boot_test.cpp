// `warploom boot` as a user meets it, with programs of a few instructions.
#include <elf.h>
#include <fmt/core.h>

#include <cstddef>
#include <cstring>

#include "firmware/include/warploom/packets.h"
#include "firmware/include/warploom/pci.h"
#include "firmware/include/warploom/registers.h"
#include "platform/boot/doorbells.hpp"
#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// A `put` is five instructions, and the last of them is the store.
constexpr const char* kPrologue = R"(
  .option norvc
  .option norelax
  .macro put address, value, store=sw
    lui t0, %hi(\address); addi t0, t0, %lo(\address)
    lui t1, %hi(\value); addi t1, t1, %lo(\value)
    \store t1, 0(t0)
  .endm
  .macro exit status=0
    put 0x100000, (\status << 16 | 0x3333)
  .endm
  .macro await source  # sleeps until the PLIC raises it
    put (0xc000000 + 4 * \source), 1
    put (0xc002000 + \source / 32 * 4), (1 << (\source % 32))
    li t0, 0x800; csrw mie, t0; wfi
  .endm
  .globl _start
_start:
)";

constexpr const char* kEcho = R"(
  put 0x10000001, 1, sb
  li s0, 0x10000000; li s1, 0xc200004
1:await 10
  lw t2, 0(s1); lbu t3, 0(s0); sb t3, 0(s0); sw t2, 0(s1)
  li t4, '.'; bne t3, t4, 1b
  exit)";

std::string put(WlRegister name, std::uint32_t value) {
  return "put " + std::to_string(0x4000'0000 + name) + ", " + std::to_string(value) + "\n";
}

std::string mapGpu(unsigned command) {
  return fmt::format("put 0x30008010, 0x40000000\nput 0x30008004, {}, sh\n", command);
}

// Rings a doorbell for each packet, at 0x80000110, 0x80000124 and so on, and sleeps until the
// interrupt.
std::string submit(unsigned command, const std::vector<std::vector<std::uint32_t>>& packets) {
  std::string code = mapGpu(command) + put(WL_REG_RING_LOW, 0x8000'0400) +
                     put(WL_REG_RING_WORDS, 64) + put(WL_REG_INTERRUPT_ENABLE, 3) +
                     put(WL_REG_CONTROL, 1) + "j 1f\n.org 0x100\n1:\n";
  std::vector<std::uint32_t> ring;
  for (const auto& packet : packets) {
    ring.insert(ring.end(), packet.begin(), packet.end());
    code += put(WL_REG_RING_PUT, ring.size());
  }
  code += "await 33\nli t0, 1000\n2: addi t0, t0, -1\nbnez t0, 2b\nexit\n.org 0x400\n";
  for (const std::uint32_t word : ring) code += fmt::format(".word {}\n", word);
  return code;
}

std::string fences(unsigned command) {
  const std::uint32_t header = wlHeader(WL_PACKET_FENCE, 1);
  return submit(command, {{header, 41}, {header, 42}});
}

class Boot : public CommandTest {
 protected:
  void build(const std::string& code, const std::vector<std::string>& flags = {}) const {
    folder.write("a.s", kPrologue + code + "\n");
    std::vector<std::string> command{
        WARPLOOM_RISCV_GCC, "-march=rv32imac", "-misa-spec=2.2",          "-mabi=ilp32", "a.s",
        "-nostdlib",        "-oa.elf",         "-Wl,-N,-Ttext=0x80000000"};
    command.insert(command.end(), flags.begin(), flags.end());
    const Outcome outcome = execute(command);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  // Standard input is what the shell command `input` prints.
  [[nodiscard]] Outcome boot(const std::string& code, const std::vector<std::string>& options = {},
                             const std::string& input = "true") const {
    build(code);
    std::vector<std::string> command{"sh",   "-c",   input + " | \"$@\"", "sh", WARPLOOM_COMMAND,
                                     "boot", "a.elf"};
    command.insert(command.end(), options.begin(), options.end());
    return execute(command);
  }

  [[nodiscard]] std::string contents(const char* name) const {
    return readFile(folder.path() / name);
  }
};

TEST_F(Boot, OutputAndStatusAreTheFirmwares) {
  const Outcome outcome = boot("put 0x10000000, 37, sb\nexit 7\nput 0x10000000, 33, sb");
  EXPECT_EQ(outcome.out, "%");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_THAT(outcome.err, HasSubstr("0 launches"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
  EXPECT_EQ(boot("put 0x100000, 0x5555").status, 0);
}

TEST_F(Boot, StartsAtTheEntry) {
  build("exit 4\n.globl other\nother: exit 5", {"-Wl,-eother"});
  EXPECT_EQ(warploom({"boot", "a.elf"}).status, 5);
}

TEST_F(Boot, InputWakesTheCpu) {
  const Outcome outcome =
      boot(kEcho, {}, "{ printf 'more than a FIFO'; sleep 0.2; echo ' holds.'; }");
  EXPECT_EQ(outcome.out, "more than a FIFO holds.");
  EXPECT_EQ(outcome.status, 0);
}

TEST_F(Boot, SleepThatNothingCanEndIsAnError) {
  const Outcome outcome = boot("nop\nwfi");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("pc 0x80000004: the CPU is asleep"));
  EXPECT_THAT(boot(kEcho, {}, "echo no full stop").err, HasSubstr("the CPU is asleep"));
}

TEST_F(Boot, TheTimerEndsAMinutesSleep) {
  const Outcome outcome = boot("put 0x2004000, 600000000\nli t0, 0x80\ncsrw mie, t0\nwfi\nexit");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("instructions in 60.0 s"));
}

TEST_F(Boot, AnErrorInTheSimulationNamesItsCause) {
  const Outcome trap = boot("nop\nsw zero, 4(zero)");
  EXPECT_EQ(trap.status, 1);
  EXPECT_THAT(trap.err,
              ContainsRegex("error: at [0-9.]+ us: store access fault at PC 0x80000004 .address"));
  EXPECT_THAT(boot("put 0x100000, 0x7777").err,
              HasSubstr("pc 0x80000010: the firmware asked for a reset"));
}

TEST_F(Boot, TheGpuReadsItsRingAndInterrupts) {
  for (const char* mode : {"timed", "fast"}) {
    const Outcome outcome = boot(fences(6), {"--mode", mode, "--gpu", "gt200", "--stats", "s.json",
                                             "--vcd", "w.vcd", "--timeline", "t.json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("GT200"));
    EXPECT_THAT(contents("s.json"), HasSubstr("\"packets\": 2"));
    EXPECT_THAT(contents("w.vcd"), HasSubstr("$enddefinitions"));
    EXPECT_THAT(contents("t.json"), HasSubstr("traceEvents"));
  }
}

TEST_F(Boot, NamesAKernelAfterItsCode) {
  WlLaunchPacket launch{};
  launch.code = 0x4200;  // unmapped, so it faults
  launch.gridX = launch.gridY = launch.gridZ = launch.blockX = launch.blockY = launch.blockZ = 1;
  launch.codeWords = launch.registers = 1;
  launch.sharedBytes = 64;
  std::vector<std::uint32_t> packet(1 + sizeof launch / 4);
  packet[0] = wlHeader(WL_PACKET_LAUNCH, sizeof launch / 4);
  std::memcpy(&packet[1], &launch, sizeof launch);
  EXPECT_THAT(boot(submit(6, {packet})).err, HasSubstr("kernel@0x4200"));
}

TEST_F(Boot, FunctionLevelResetReachesTheGpu) {
  const std::string readBack =
      fmt::format("li t0, {}\nlw t1, 0(t0)\n", 0x4000'0000 + WL_REG_WINDOW);
  const Outcome outcome = boot(mapGpu(2) + put(WL_REG_WINDOW, 5) + readBack +
                                   "put 0x30008044, 1, sb\n" + mapGpu(2) + readBack + "exit",
                               {"--log", "-"});
  EXPECT_THAT(outcome.err,
              ContainsRegex("read +WINDOW = 0x00000005.*AF_CONTROL.*read +WINDOW = 0x00000000"));
}

TEST_F(Boot, FindsTheRtl) {
  const Outcome outcome = boot("exit", {"--sp", "rtl:0"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("RTL"));
}

TEST_F(Boot, WarnsOfDmaWithoutBusMastering) {
  EXPECT_THAT(boot(fences(2)).err,
              ContainsRegex("warning: at [0-9.]+ us, pc 0x8000[0-9a-f]{4}: /warploom/driver/"
                            "dma-without-bus-mastering: .*0x80000400"));
}

TEST_F(Boot, WarnsOfAHandlerThatNeverAcknowledges) {
  const auto serving = [&](const std::string& handler) {
    std::string code = fences(6);
    const std::string loop = "li s0, 0xc200004\nli s1, 300\n3: lw s2, 0(s0)\n" + handler +
                             "li s2, 33\nsw s2, 0(s0)\naddi s1, s1, -1\nbnez s1, 3b\n";
    return boot(code.insert(code.find("exit"), loop)).err;
  };
  EXPECT_THAT(serving(""), HasSubstr("/warploom/driver/unacknowledged-interrupt"));
  EXPECT_THAT(serving(put(WL_REG_INTERRUPT_STATUS, 0)), HasSubstr("unacknowledged-interrupt"));
  EXPECT_THAT(serving(put(WL_REG_INTERRUPT_STATUS, 1)), Not(HasSubstr("warning")));
}

TEST_F(Boot, LogsAccessesAndPacketsWithTheirInstructions) {
  EXPECT_EQ(boot(fences(6), {"--log", "a.log"}).status, 0);
  const std::string log = contents("a.log");
  EXPECT_THAT(log, HasSubstr("us  pc 0x80000010  write   pci.BAR0 = 0x40000000\n"));
  EXPECT_THAT(log, HasSubstr("us  pc 0x80000024  write   pci.COMMAND = 0x0006\n"));
  EXPECT_THAT(log, HasSubstr("us  pc 0x80000110  write   RING_PUT[0] = 0x00000002\n"));
  EXPECT_THAT(log, HasSubstr("us  pc 0x80000110  packet  channel 0, word 0: FENCE value=41\n"));
  EXPECT_THAT(log, HasSubstr("us  pc 0x80000124  packet  channel 0, word 2: FENCE value=42\n"));
  EXPECT_THAT(boot(fences(6), {"--log", "-"}).err, HasSubstr(log));
}

TEST_F(Boot, ALogThatCannotBeWrittenIsAnError) {
  EXPECT_EQ(boot(fences(6), {"--log", "/dev/full"}).status, 1);
  expectRefusal({"boot", "a.elf", "--log", "missing/a.log"}, {"missing/a.log"});
  expectRefusal({"boot", "a.elf", "--log", "a.elf"}, {"the same file"});
}

TEST_F(Boot, RefusesWhatIsNoFirmware) {
  expectRefusal({"boot", "missing.elf"}, {"missing.elf", "No such file"});
  expectRefusal({"boot", "."}, {"it is a folder"});
  build("nop", {"-march=rv64imac", "-mabi=lp64"});
  expectRefusal({"boot", "a.s"}, {"not an ELF file"});
  expectRefusal({"boot", "a.elf"}, {"not a 32-bit"});
  build("nop", {"-march=rv32imafc", "-mabi=ilp32f"});
  expectRefusal({"boot", "a.elf"}, {"floating-point"});
  build("nop", {"-c"});
  expectRefusal({"boot", "a.elf"}, {"not a linked executable"});
  build("nop", {"-Wl,-Ttext=0x1000"});
  expectRefusal({"boot", "a.elf"}, {"0x00001000", "outside RAM"});
  build("nop\n.bss\n.space 0x8000000");
  expectRefusal({"boot", "a.elf"}, {"segment", "outside RAM"});
  build("nop", {"-Wl,-e0x10"});
  expectRefusal({"boot", "a.elf"}, {"entry", "outside RAM"});
}

TEST_F(Boot, RefusesADamagedFile) {
  build("exit");
  std::string image = contents("a.elf");
  for (const std::size_t bytes : {std::size_t{20}, std::size_t{60}, image.size() - 1}) {
    folder.write("cut.elf", image.substr(0, bytes));
    expectRefusal({"boot", "cut.elf"}, {"truncated"});
  }
  image[offsetof(Elf32_Ehdr, e_machine)] = EM_ARM;
  folder.write("arm.elf", image);
  expectRefusal({"boot", "arm.elf"}, {"not for RISC-V"});
}

TEST(Doorbells, KeepTheirWordsWhenTheRingWraps) {
  boot::Doorbells doorbells;
  doorbells.ring(0, 40, 0xa);
  doorbells.ring(40, 60, 0xb);
  doorbells.ring(60, 10, 0xc);
  doorbells.ring(10, 10, 0xd);
  EXPECT_EQ(doorbells.pcOf(9), 0xc);
  EXPECT_EQ(doorbells.pcOf(10), 0xa);
  EXPECT_EQ(doorbells.pcOf(59), 0xb);
  EXPECT_EQ(doorbells.pcOf(60), 0xc);
}

TEST(BoardManual, ListsConfigurationSpaceAsItIsDefined) {
  std::string table;
#define WL_ROW(name, offset, bytes, reset, writable, meaning)                              \
  table += fmt::format("| {:#04x} | `{}` | {} | 0x{:0{}x} | {} |\n", offset, #name, bytes, \
                       int{reset}, 2 * (bytes), meaning);
  WL_PCI_REGISTERS(WL_ROW)
#undef WL_ROW
  EXPECT_THAT(readFile(WARPLOOM_SOURCE_DIR "/docs/board.md"), HasSubstr("|---|\n" + table + "\n"));
}

}  // namespace
}  // namespace warploom::test
