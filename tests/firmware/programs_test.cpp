// The ladder and users' own firmware, built by the command line and booted on the board.
#include <filesystem>
#include <regex>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

struct Rung {
  const char* name;
  const char* says;
};

class Firmware : public CommandTest {
 protected:
  void expectPass(const Rung& rung, std::vector<std::string> options) const {
    options.insert(options.begin(),
                   {"boot", WARPLOOM_LADDER "/" + std::string(rung.name) + ".elf"});
    const Outcome outcome = warploom(options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr(rung.says), EndsWith("PASS\n")));
    EXPECT_THAT(outcome.err, Not(testing::ContainsRegex("[Ww]arning")));
  }

  void build(const std::vector<std::string>& arguments) const {
    const Outcome outcome = warploom(arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
  }

  [[nodiscard]] Outcome bootMain(const std::string& body) const {
    folder.write("main.c",
                 "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                 "#include \"firmware/board/board.h\"\nint main(void) {" +
                     body + "}");
    build({"firmware", "main.c"});
    return warploom({"boot", "firmware.elf"});
  }
};

class Ladder : public Firmware, public testing::WithParamInterface<Rung> {};

TEST_P(Ladder, PassesTimed) {
  expectPass(GetParam(), {"--mode", "timed"});
}

TEST_P(Ladder, PassesFast) {
  expectPass(GetParam(), {"--mode", "fast"});
}

constexpr Rung kLaunch = {"launch", "all 1000 results are right"};

INSTANTIATE_TEST_SUITE_P(
    Rungs, Ladder,
    testing::Values(Rung{"identify", "16 SMs, each with 24 warps of 32 threads\n768 MiB"},
                    Rung{"reset", "function-level reset"}, Rung{"memory", "up to 0x2ffffffc"},
                    Rung{"dma", "at physical 0x11000"}, Rung{"fence", "100 fences went through"},
                    kLaunch, Rung{"channels", "queued last, done first"},
                    Rung{"fault", "unmapped address\n  a write at 0x20001"},
                    Rung{"timeout", "answered 42"}),
    [](const auto& each) { return each.param.name; });

TEST_F(Firmware, LaunchesOnGt200) {
  expectPass({"launch", "30 SMs"}, {"--gpu", "gt200"});
}

TEST_F(Firmware, LaunchSaysWhyItsImageDoesNotSuit) {
  const Outcome outcome =
      warploom({"boot", WARPLOOM_LADDER "/launch.elf", "--set", "sm.warp_size=16"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("another warp size\nFAILED at launch.c:"));
}

TEST_F(Firmware, HasTheCLibraryATimerAndAnExitStatus) {
  const Outcome outcome = bootMain(R"(
    const uint64_t start = boardMicroseconds();
    boardSleep(3000);
    const bool came = boardWaitForInterrupt(BOARD_UART_SOURCE, 4000);
    const int milliseconds = (boardMicroseconds() - start + 500) / 1000;
    printf("%d %d %.2f %d\n", came, milliseconds, 0.25, malloc(65536) && !malloc(96 << 20));
    return 23;)");
  EXPECT_EQ(outcome.out, "0 7 0.25 1\n");
  EXPECT_EQ(outcome.status, 23);
}

TEST_F(Firmware, ReportsAnException) {
  const Outcome outcome = bootMain("boardWrite(0x70000, 1); return 0;");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("store access fault"), HasSubstr("mtval 0x00070000")));
  EXPECT_EQ(outcome.status, 70);
}

TEST_F(Firmware, ReportsAFailedAssertion) {
  const Outcome outcome = bootMain("assert(1 + 1 == 3); return 0;");
  EXPECT_THAT(outcome.out, HasSubstr("1 + 1 == 3"));
  EXPECT_EQ(outcome.status, 134);
}

constexpr const char* kKernels = R"(
#include "value.h"
__device__ double result;
template <int kFactor> __global__ void scale(double x) { result = x * kFactor + VALUE + EXTRA; }
template __global__ void scale<3>(double);
)";

constexpr const char* kMain = R"(
#include <stdio.h>
#include "firmware/board/gpu.h"
static WlDevice device;
int main(void) {
  BoardGpu gpu;
  if (!boardFindGpu(&gpu)) return 1;
  const WlPlatform platform = boardPlatform(&gpu);
  wlOpen(&device, &platform);
  WlModule module;
  if (wlLoadModule(&device, &module, &my_kernelsImage, 0x10000000) != WL_OK) {
    puts(module.problem);
    return 3;
  }
  double x = 1.5;
  const WlArgument argument = WL_ARGUMENT(x);
  const WlCall call = {"scale<3>", {1}, {1}, 0, &argument, 1};
  WlLaunch launch;
  uint64_t address, bytes;
  if (wlPrepareLaunch(&module, &call, &launch) != WL_OK) return 4;
  if (wlFindVariable(&module, "result", &address, &bytes) != WL_OK) return 5;
  wlLaunch(&device, &launch.packet, launch.parameters);
  wlDownload(&device, &x, address, bytes);
  printf("%.1f\n", x);
  return 0;
})";

class OwnFirmware : public Firmware {
 protected:
  void writeSources(const std::string& imageLine) const {
    folder.write("my headers/value.h", "#define VALUE 20\n");
    folder.write("my sources/my kernels.cu", kKernels);
    folder.write("my sources/main.c", "#include <warploom/image.h>\n" + imageLine + kMain);
  }
};

TEST_F(OwnFirmware, IsBuiltByOneCommandForAChosenChip) {
  writeSources("extern const WlImage my_kernelsImage;");
  build({"firmware", "-I", "my headers", "-DEXTRA=100", "--gpu", "gt200", "my sources/main.c",
         "my sources/my kernels.cu", "-o", "my own.elf"});
  EXPECT_EQ(warploom({"boot", "my own.elf", "--gpu", "gt200"}).out, "124.5\n");

  const Outcome onG80 = warploom({"boot", "my own.elf"});
  EXPECT_EQ(onG80.status, 3);
  EXPECT_THAT(onG80.out, HasSubstr("FP64"));
}

TEST_F(OwnFirmware, EmbedsAnImageFromCc) {
  writeSources("WL_EMBED_IMAGE(my_kernelsImage, \"my kernels.wlk\");");
  build({"cc", "-ptx", "-Imy headers", "-DEXTRA=0", "my sources/my kernels.cu"});
  EXPECT_THAT(warploom({"cc", "--image", "my kernels.ptx"}).err,
              HasSubstr("warning: kernel scale<3> uses what this chip lacks (features.fp64"));
  build({"cc", "--image", "--set", "features.fp64=true", "my kernels.ptx"});
  build({"firmware", "my sources/main.c", "--gcc-flag=-O0"});
  EXPECT_EQ(warploom({"boot", "firmware.elf", "--gpu", "gt200"}).out, "24.5\n");

  writeSources("extern const WlImage my_kernelsImage;");
  build({"firmware", "my sources/main.c", "my kernels.wlk", "-o", "second.elf"});
  EXPECT_EQ(warploom({"boot", "second.elf", "--gpu", "gt200"}).out, "24.5\n");
}

TEST_F(OwnFirmware, AnImageDisassemblesAsItsSourceDoes) {
  folder.write("k.cu", R"(
    extern "C" __global__ void first(int* p) { *p = 1; }
    extern "C" __global__ void second(int* p) { atomicAdd(p, p[1] * p[2]); })");
  build({"cc", "--image", "--gpu", "gt200", "k.cu"});
  const std::string source = warploom({"disasm", "--gpu", "gt200", "k.cu"}).out;
  EXPECT_THAT(source, HasSubstr("second: "));
  EXPECT_EQ(warploom({"disasm", "k.wlk"}).out,
            std::regex_replace(source, std::regex(", 0 spill bytes"), ""));
}

TEST_F(OwnFirmware, NamesTheMissingCompilersPackages) {
  folder.write("main.c", "int main(void) { return 0; }");
  const Outcome outcome =
      execute({"/usr/bin/env", "PATH=/nonexistent", WARPLOOM_COMMAND, "firmware", "main.c"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("riscv64-unknown-elf-gcc is not on the PATH"),
                                 HasSubstr("apt install gcc-riscv64-unknown-elf picolibc")));
}

TEST_F(OwnFirmware, BadRequestsAreRefused) {
  for (const char* name : {"main.c", "notes.txt", "b/k.wlk", "k.ptx", "k.cu"}) {
    folder.write(name, "nonsense");
  }
  folder.write("a/k.cu", "__global__ void nothing() {}");
  build({"cc", "--image", "a/k.cu", "-o", "a/k.wlk"});
  expectRefusal({"firmware", "b/k.wlk"}, {"b/k.wlk", "not a kernel image"});
  expectRefusal({"disasm", "b/k.wlk"}, {"b/k.wlk", "not a kernel image"});
  expectRefusal({"firmware", "absent.c"}, {"cannot read absent.c"});
  expectRefusal({"firmware", "notes.txt"}, {"notes.txt", ".cu"});
  expectRefusal({"firmware", "main.c", "-o", "main.c"}, {"overwrite"});
  expectRefusal({"firmware", "main.c", "--gpu", "g81"}, {"g81"});
  expectRefusal({"firmware", "-I", "", "main.c"}, {"-I needs a value"});
  expectRefusal({"firmware", "a/k.wlk", "b/k.wlk"}, {"kImage", "b/k.wlk"});
  expectRefusal({"firmware", "main.c"}, {"could not build firmware.elf"});
  expectRefusal({"cc", "--image", "k.ptx"}, {"k.ptx:1"});
  expectRefusal({"cc", "--image", "main.c"}, {"--image needs .cu or .ptx"});
  expectRefusal({"cc", "k.ptx"}, {"only --image"});
  expectRefusal({"cc", "--gpu", "gt200", "k.cu"}, {"need --image"});
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "firmware.elf"));
}

}  // namespace
}  // namespace warploom::test
