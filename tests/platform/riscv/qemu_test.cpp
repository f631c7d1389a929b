// The same programs on `warploom boot` and on QEMU's virt board.
#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "tests/platform/riscv/random_program.hpp"
#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

class QemuTest : public CommandTest {
 protected:
  void expectAgreement(const std::string& program) const {
    const Outcome theirs = execute(
        {"timeout", "60", "qemu-system-riscv32", "-M", "virt", "-bios", "none", "-nic", "none",
         "-nodefaults", "-display", "none", "-serial", "file:serial.txt", "-cpu",
         "rv32,f=off,d=off,h=off,s=off,u=off,mmu=off,pmp=off,zba=off,zbb=off,zbc=off,zbs=off",
         "-kernel", program});
    const std::string expected = readFile(folder.path() / "serial.txt");
    ASSERT_GT(std::ranges::count(expected, '\n'), 20) << theirs.err;

    const Outcome ours = warploom({"boot", program});
    EXPECT_EQ(ours.status, theirs.status) << ours.err;
    std::istringstream ourLines(ours.out);
    std::istringstream theirLines(expected);
    for (std::string theirLine, ourLine; std::getline(theirLines, theirLine);) {
      std::getline(ourLines, ourLine);
      ASSERT_EQ(ourLine, theirLine);
    }
    EXPECT_EQ(ours.out.size(), expected.size());
  }
};

TEST_F(QemuTest, RandomProgramsAgree) {
  const char* wanted = std::getenv("WARPLOOM_CPU_SEEDS");
  const unsigned long seeds = wanted != nullptr ? std::stoul(wanted) : 6;
  for (unsigned seed = 1; seed <= seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    folder.write("body.s", randomProgram(seed));
    const Outcome built =
        execute({WARPLOOM_RISCV_GCC, "-march=rv32imac_zicsr_zifencei", "-mabi=ilp32", "-nostdlib",
                 "-Wl,-N,-Ttext=0x80000000", "-I.", WARPLOOM_RANDOM_FRAME, "-o", "random.elf"});
    ASSERT_EQ(built.status, 0) << built.err;
    expectAgreement("random.elf");
  }
}

TEST_F(QemuTest, CompiledProgramsAgree) {
  for (const char* name : {"arithmetic", "control", "structures"}) {
    for (const char* level : {"-O0", "-O2", "-Os"}) {
      const std::string program = std::string(WARPLOOM_PROGRAMS "/riscv/") + name + level + ".elf";
      SCOPED_TRACE(program);
      expectAgreement(program);
    }
  }
}

}  // namespace
}  // namespace warploom::test
