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
// Its area is (55 * 26 - 6 * 20) / 2.
constexpr Rung kTriangle = {"triangle", "2048 pixels are right, and 655 are the triangle's"};

INSTANTIATE_TEST_SUITE_P(
    Rungs, Ladder,
    testing::Values(Rung{"identify", "16 SMs, each with 24 warps of 32 threads\n768 MiB"},
                    Rung{"reset", "function-level reset"}, Rung{"memory", "up to 0x2ffffffc"},
                    Rung{"dma", "at physical 0x11000"}, Rung{"fence", "100 fences went through"},
                    kLaunch, Rung{"channels", "queued last, done first"},
                    Rung{"fault", "unmapped address\n  a write at 0x20001"},
                    Rung{"timeout", "answered 42"}, kTriangle),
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

TEST_F(Firmware, DrawsWithTilesToo) {
  for (const char* mode : {"timed", "fast"})
    expectPass(kTriangle, {"--mode", mode, "--set", "graphics.pipeline=tiled"});
}

TEST_F(Firmware, DrawsAlikeWithTheRtl) {
  const Outcome native = warploom({"boot", WARPLOOM_LADDER "/triangle.elf"});
  const Outcome rtl = warploom({"boot", WARPLOOM_LADDER "/triangle.elf", "--sp", "rtl"});
  EXPECT_EQ(rtl.status, 0) << rtl.err;
  EXPECT_EQ(rtl.out, native.out);
}

TEST_F(Firmware, ShadersAreForOneChip) {
  const Outcome refused = warploom({"boot", WARPLOOM_LADDER "/triangle.elf", "--gpu", "mobile"});
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.out, HasSubstr("another warp size\nFAILED at triangle.c:"));

  const std::string stem = WARPLOOM_LADDER_SOURCES "/triangle";
  build({"firmware", "--gpu", "mobile", stem + ".c", stem + ".vert", stem + ".frag"});
  EXPECT_THAT(warploom({"boot", "firmware.elf", "--gpu", "mobile"}).out, EndsWith("PASS\n"));
  EXPECT_THAT(warploom({"boot", "firmware.elf", "--set", "sm.warp_size=16"}).out,
              HasSubstr("wider addresses\nFAILED"));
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

constexpr const char* kVertex = R"(#version 330 core
in float red;
out float strength;
void main() { strength = red; gl_Position = vec4(0, 0, 0, 1); }
)";

// It makes a point into a triangle that covers the image.
constexpr const char* kGeometry = R"(#version 330 core
layout(points) in;
layout(triangle_strip, max_vertices = 3) out;
uniform float gain;
in float strength[];
flat out float tint;
void main() {
  for (int i = 0; i < 3; ++i) {
    tint = gain * strength[0];
    gl_Position = vec4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
    EmitVertex();
  }
}
)";

constexpr const char* kFragment = R"(#version 330 core
uniform float gain;
uniform float blue = 0.8;
flat in float tint;
out vec4 result;
void main() { result = vec4(tint, gain, blue, 1); }
)";

constexpr const char* kDrawing = R"(
#include "firmware/board/gpu.h"
#include "firmware/programs/check.h"
#define REFUSED(call) CHECK((call) == WL_INVALID), puts(program.problem)
extern const WlShaderImage my_skyShaders;
static WlDevice device;
int main(void) {
  BoardGpu gpu;
  CHECK(boardFindGpu(&gpu));
  const WlPlatform platform = boardPlatform(&gpu);
  wlOpen(&device, &platform);
  WlProgram program;
  WlShaderImage other[3] = {my_skyShaders, my_skyShaders, my_skyShaders};
  ++other[0].version;
  ++other[1].isaVersion;
  other[2].features |= WL_FEATURE_FP16;
  for (int i = 0; i < 3; ++i) REFUSED(wlLoadProgram(&device, &program, &other[i], 0x10000000));
  WlDraw draw = {.count = 1, .topology = WL_LINES, .depthCompare = WL_ALWAYS, .colourMask = 15};
  REFUSED(wlUseProgram(&program, &draw));
  CHECK_LOADER(&program, wlLoadProgram(&device, &program, &my_skyShaders, 0x10000000));

  enum { DATA = 0x20000000, DRAW = DATA + 256, IMAGE = DATA + 4096, SCRATCH = DATA + 8192 };
  const float red = 0.5f;
  REFUSED(wlUseProgram(&program, &draw));
  REFUSED(wlBindInput(&program, &draw, "red", DATA, 0, 1));
  draw.topology = WL_POINTS;
  CHECK_LOADER(&program, wlUseProgram(&program, &draw));
  REFUSED(wlBindInput(&program, &draw, "re", DATA, 0, 1));
  REFUSED(wlBindInput(&program, &draw, "red", DATA, 0, 5));
  REFUSED(wlSetUniform(&device, &program, "gains", &red, 4));
  REFUSED(wlSetUniform(&device, &program, "gain", &red, 2));
  CHECK_LOADER(&program, wlBindInput(&program, &draw, "red", DATA, 0, 1));
  WlBuffer buffer;
  CHECK(wlAllocate(&device, &buffer, DATA, 65536) == WL_OK);
  wlUpload(&device, DATA, &red, sizeof red);
  wlUpload(&device, DRAW, &draw, sizeof draw);
  const WlRenderPacket frame = {.draws = DRAW, .drawCount = 1, .image = IMAGE, .scratch = SCRATCH,
                                .scratchBytes = 4096, .width = 8, .height = 8, .samples = 1};
  for (float gain = 0.4f; gain < 1; gain *= 2) {
    uint32_t pixel = 0;
    CHECK_LOADER(&program, wlSetUniform(&device, &program, "gain", &gain, sizeof gain));
    wlRender(&device, &frame);
    CHECK(wlDownload(&device, &pixel, IMAGE, sizeof pixel) == WL_OK);
    printf("%08" PRIx32 "\n", pixel);
  }
  return 0;
})";

TEST_F(OwnFirmware, DrawsWithItsShadersAndIsToldOfItsMistakes) {
  folder.write("main.c", kDrawing);
  folder.write("any.vert", kVertex);
  folder.write("my sky.geom", kGeometry);
  folder.write("my sky.frag", kFragment);
  build({"firmware", "main.c", "any.vert", "my sky.frag", "my sky.geom"});
  EXPECT_EQ(warploom({"boot", "firmware.elf"}).out,
            "the image's format is of another version\n"
            "the image is for another version of the instruction set\n"
            "the image needs the feature FP16, which the chip lacks\n"
            "the program is not loaded\n"
            "the geometry shader takes other primitives than the draw's\n"
            "the draw does not use the program\n"
            "the vertex shader uses no input of that name\n"
            "an input has at most 4 words, at a multiple of 4 bytes\n"
            "the shaders use no uniform of that name\n"
            "the uniform has another size\n"
            "ffcc6633\nffcccc66\n");

  const std::string listing =
      warploom({"disasm", "--lines", "my sky.frag", "my sky.geom", "any.vert"}).out;
  EXPECT_THAT(listing, testing::ContainsRegex("^vertex shader .any.vert.: .*; any.vert:4\n.*"
                                              "\ngeometry shader .*; my sky.geom:9\n.*"
                                              "\nfragment shader .*; my sky.frag:6\n"));
}

TEST_F(OwnFirmware, ShadersNeedTheirPartnersAndAMistakeHasItsLine) {
  for (const char* name : {"a.vert", "b.vert"}) folder.write(name, kVertex);
  folder.write("c.frag", "#version 330 core\nvoid main() { nothing(); }\n");
  for (const char* command : {"firmware", "disasm"}) {
    expectRefusal({command, "a.vert"}, {"a.vert goes with no fragment shader"});
    expectRefusal({command, "a.vert", "b.vert", "c.frag"}, {"c.frag has no vertex shader"});
    expectRefusal({command, "a.vert", "c.frag"}, {"c.frag:2", "nothing"});
    expectRefusal({command, "absent.vert", "c.frag"}, {"absent.vert"});
  }
  expectRefusal({"disasm", "a.vert", "k.cu"}, {"one program or scene"});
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
