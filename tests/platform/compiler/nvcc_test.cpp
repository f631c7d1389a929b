// Executables from nvcc. Most cases make their own, so as to need no NVIDIA software.
#include "platform/compiler/compiler.hpp"
#include "platform/compiler/fat_binary.hpp"
#include "tests/support/command.hpp"
#include "tests/support/fat_binaries.hpp"

namespace warploom::compiler {
namespace {

using namespace test;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kStore = R"(.version 9.0
.target sm_75
.address_size 64
.visible .entry store(.param .u64 to)
{
  .reg .b64 %a;
  ld.param.u64 %a, [to];
  st.global.u32 [%a], 42;
  ret;
}
)";

TEST(FatBinary, GivesTheOldestPtxHoweverItIsPacked) {
  for (const Packing packing : {Plain, Lz4, Zstd}) {
    const std::string bytes =
        fatBinary(entry(MachineCode, 50, "\177ELF") + entry(Ptx, 90, ".version 9.0", packing) +
                  entry(Ptx, 75, kStore, packing) + entry(Ptx, 80, ".version 9.0", packing));
    const EmbeddedPtx ptx = ptxInFatBinary(fatBinaryAt(bytes.data())).value();
    EXPECT_EQ(ptx.text, kStore);
    EXPECT_EQ(ptx.origin, "compute_75.ptx");
    const std::string padded = bytes + std::string(8, '\0');
    EXPECT_EQ(fatBinariesIn(padded + bytes).size(), 2);
  }
  EXPECT_FALSE(ptxInFatBinary(fatBinary(entry(MachineCode, 75, "\177ELF"))));
}

TEST(FatBinary, KeepsTheRegisterCapOfTheBuild) {
  const std::string bytes = fatBinary(entry(Ptx, 75, kStore, Zstd, " -maxrregcount=20 -g "));
  EXPECT_THAT(ptxInFatBinary(bytes).value().text, HasSubstr(")\n.maxnreg 20 {\n"));
}

TEST(FatBinary, DamageGivesAnErrorOrTextAndNothingWorse) {
  const auto isRefused = [](const std::string& bytes) {
    try {
      for (const std::string_view each : fatBinariesIn(bytes)) ptxInFatBinary(each);
      return false;
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("damaged"));
      return true;
    }
  };
  for (const Packing packing : {Plain, Lz4, Zstd}) {
    const std::string whole = fatBinary(entry(Ptx, 75, kStore, packing));
    for (std::size_t at = 6; at < whole.size(); ++at) {
      EXPECT_TRUE(isRefused(whole.substr(0, at))) << at;
      std::string damaged = whole;
      damaged[at] = static_cast<char>(~damaged[at]);
      const bool isOfASize = (at >= 6 && at < 16) || (at >= 0x14 && at < 0x20);
      EXPECT_TRUE(isRefused(damaged) || !isOfASize) << at;
    }
  }
}

class Binaries : public test::CommandTest {
 protected:
  void succeed(const std::vector<std::string>& command) {
    const Outcome outcome = execute(command);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
};

// A C program that does what nvcc's code does, and a runtime of "NVIDIA's" that ends it at once.
class ImitatedNvcc : public Binaries {
 protected:
  void SetUp() override {
    std::string calls;
    for (const char* name : {"__cudaRegisterFatBinary", "__cudaRegisterFunction", "__cudaGetKernel",
                             "__cudaLaunchKernel_ptsz", "cudaMalloc", "cudaMemcpy_ptds"}) {
      calls += std::string("long ") + name + "() { _exit(dlopen(\"libcuda.so.1\", 1) ? 8 : 9); }\n";
    }
    folder.write("theirs.c", "#include <dlfcn.h>\n#include <unistd.h>\n" + calls);
    folder.write("main.c", R"(
        asm(".section .nv_fatbin, \"a\"; .balign 8; fat: .incbin \"fat\"; .text");
        extern const char fat[];
        typedef struct { unsigned x, y, z; } dim3;
        long __cudaRegisterFatBinary(), __cudaRegisterFunction(), __cudaGetKernel(),
             __cudaLaunchKernel_ptsz(), cudaMalloc(), cudaMemcpy_ptds();
        int main(void) {
          struct { int magic, version; const void *fat, *more; } wrapper = {0x466243b1, 1, fat, 0};
          void *kernel, *device, *arguments[] = {&device};
          const dim3 one = {1, 1, 1};
          int result = 0;
          __cudaRegisterFunction(__cudaRegisterFatBinary(&wrapper), main, "store", "store");
          __cudaGetKernel(&kernel, main);
          cudaMalloc(&device, 4L);
          __cudaLaunchKernel_ptsz(kernel, one, one, arguments, 0L, 0L);
          cudaMemcpy_ptds(&result, device, 4L, 2);
          return result;
        })");
  }

  void link(const std::string& entries, const std::string& runtime = "libcudart.so.13") {
    folder.write("fat", fatBinary(entries));
    folder.write("versions", runtime + " { global: *; };");
    succeed({"cc", "-shared", "-fPIC", "theirs.c", "-Wl,--version-script=versions",
             "-Wl,-soname," + runtime, "-o", runtime});
    succeed({"cc", "main.c", "./" + runtime, "-Wl,--disable-new-dtags,-rpath,$ORIGIN"});
  }
};

TEST_F(ImitatedNvcc, RunsOnTheModelWhateverItsRpathOrAScriptSays) {
  link(entry(Ptx, 75, kStore, Zstd));
  ASSERT_THAT(execute({"./a.out"}).status, testing::AnyOf(8, 9));
  const Outcome outcome = warploom({"run", "./a.out"});
  EXPECT_EQ(outcome.status, 42);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("1 launch"), Not(HasSubstr("warning"))));
  EXPECT_EQ(warploom({"run", "sh", "-c", "LD_LIBRARY_PATH=. ./a.out"}).status, 42);
  EXPECT_THAT(warploom({"disasm", "a.out"}).out, testing::StartsWith("store: "));
}

TEST_F(ImitatedNvcc, OneWithoutPtxIsRefusedWithTheFlagToAdd) {
  link(entry(MachineCode, 75, "\177ELF"));
  expectRefusal({"run", "./a.out"}, {"no PTX", "code=compute_75"});
  const Outcome wrapped = warploom({"run", "env", "./a.out"});
  EXPECT_EQ(wrapped.status, 1);
  EXPECT_THAT(wrapped.err, HasSubstr("code=compute_75"));
}

TEST_F(ImitatedNvcc, OneForAnotherRuntimeIsRefused) {
  link(entry(Ptx, 75, kStore), "libcudart.so.12");
  expectRefusal({"run", "./a.out"}, {"needs libcudart.so.12"});
  EXPECT_THAT(warploom({"run", "env", "./a.out"}).err,
              AllOf(HasSubstr("a.out' needs libcudart.so.12"), HasSubstr("never reached")));
}

TEST_F(ImitatedNvcc, AStaticOneIsRefusedOrUnderAScriptReported) {
  folder.write("fat", fatBinary(entry(Ptx, 75, kStore)));
  succeed({"cc", "main.c", "theirs.c"});
  expectRefusal({"run", "./a.out"}, {"statically", "-cudart shared"});
  const Outcome wrapped = warploom({"run", "sh", "-c", "./a.out; exit 5"});
  EXPECT_EQ(wrapped.status, 5);
  EXPECT_THAT(wrapped.err,
              AllOf(HasSubstr("a.out' asked for NVIDIA's driver"), HasSubstr("-cudart shared"),
                    HasSubstr("never reached the model")));
}

TEST_F(Binaries, FromTheRealNvccRunAsTheyAre) {
  if (!std::filesystem::exists(WARPLOOM_NVCC) ||
      execute({WARPLOOM_NVCC, "--version"}).out.find("Build cuda_13") == std::string::npos) {
    GTEST_SKIP() << "nvcc 13 is not installed";
  }
  folder.write("library.cu", R"(
      __constant__ int factor;
      __global__ void scale(int* value) { *value = *value * factor; }
      void scaleBy(int* value, int n) {
        cudaMemcpyToSymbol(factor, &n, sizeof n);
        scale<<<1, 1>>>(value);
      })");
  folder.write("main.cu", R"(
      #include <cstdio>
      __managed__ int shared = 3;
      __global__ void addArchitecture() {
      #ifdef __CUDA_ARCH__
        shared += __CUDA_ARCH__;
      #endif
      }
      void scaleBy(int* value, int n);
      int main() {
        shared += 1;
        scaleBy(&shared, 2);
        addArchitecture<<<1, 1>>>();
        cudaDeviceSynchronize();
        cudaDeviceProp chip;
        cudaGetDeviceProperties(&chip, 0);
        std::printf("%d on %d SMs", shared, chip.multiProcessorCount);
      })");
  const std::string theirs = std::filesystem::path(WARPLOOM_NVCC).parent_path() / "../lib64";
  succeed({WARPLOOM_NVCC, "-cudart=shared", "-shared", "-Xcompiler=-fPIC", "-compress-mode=speed",
           "-arch=compute_75", "library.cu", "-o", "library.so"});
  succeed({WARPLOOM_NVCC, "-c", "main.cu", "--default-stream=per-thread",
           "-gencode=arch=compute_90,code=compute_90", "-gencode=arch=compute_80,code=compute_80"});
  succeed({WARPLOOM_NVCC, "-cudart=shared", "main.o", "./library.so",
           "-Xlinker=--disable-new-dtags,-rpath," + theirs});
  const Outcome outcome = warploom({"run", "--gpu", "gt200", "./a.out"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "808 on 30 SMs");
  EXPECT_THAT(warploom({"disasm", "library.so"}).out, testing::StartsWith("scale ("));

  succeed({WARPLOOM_NVCC, "main.o", "./library.so", "-o", "static"});
  expectRefusal({"run", "./static"}, {"-cudart shared"});
}

}  // namespace
}  // namespace warploom::compiler
