// Tries each thing that Warploom needs of this machine, and says how to get what is missing.
#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <functional>

#include "io/output_file.hpp"
#include "io/temporary_directory.hpp"
#include "io/tool.hpp"
#include "platform/cli/commands.hpp"
#include "platform/compiler/clang.hpp"
#include "platform/compiler/compiler.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;

struct Need {
  const char* what;
  const char* purpose;   // null if nothing works without it
  const char* packages;  // null if no package mends it
  std::function<void()> attempt;
};

Need needOf(const io::Tool& tool, const char* purpose) {
  return {tool.command, purpose, tool.packages, [tool] { io::requireTool({tool.command}); }};
}

// The loader lists a file's libraries, and marks those that it cannot find.
void requireLoadable(const char* part) {
  const std::string libraries = io::outputOf({"ldd"}, {compiler::installed(part)});
  const std::size_t end = libraries.find(" => not found");
  if (end == std::string::npos) return;
  const std::size_t start = libraries.rfind('\t', end) + 1;
  throw io::Error(fmt::format("{} needs {}", part, libraries.substr(start, end - start)));
}

void requireOwnParts() {
  for (const char* part : {"lib/libwarploom_cudart.so", "lib/warploom-boot", "lib/warploom-render",
                           "lib/warploom-shaders"}) {
    requireLoadable(part);
  }
  for (const char* part : {"share/warploom/include/cuda_runtime.h", "share/warploom/maths.bc",
                           "share/warploom/rtl/sources.f", "include/warploom/policy.hpp"}) {
    compiler::installed(part);
  }
}

void runKernel() {
  const io::TemporaryDirectory scratch;
  io::writeWhole(scratch.path() / "trial.cu", R"(
      __device__ int answer;
      __global__ void give() { answer = 42; }
      int main() {
        int got = 0;
        give<<<1, 1>>>();
        return cudaMemcpyFromSymbol(&got, answer, sizeof got) != cudaSuccess || got != 42;
      })");
  io::outputOf({compiler::installed("bin/warploom").c_str()}, {"run", "trial.cu"}, scratch.path());
}

void requireFirmwareCompiler() {
  io::requireTool({io::kRiscvGcc.command});
  if (!fs::path(io::outputOf(io::kRiscvGcc, {"-print-file-name=picolibc.specs"})).is_absolute())
    throw io::Error("picolibc is not installed");
}

void requireAstcCodec() {
  void* library = dlopen(WARPLOOM_ASTCENC, RTLD_LAZY);
  if (library == nullptr) throw io::Error(dlerror());
  dlclose(library);
}

void requireAddressSpace() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  throw io::Error(fmt::format("ulimit -v allows {} MiB, and a chip reserves its memory.megabytes",
                              limit.rlim_cur >> 20));
}

std::vector<Need> needs() {
  return {
      {"Warploom's own files", nullptr, nullptr, requireOwnParts},
      {"a folder for temporary files", nullptr, nullptr,
       [] { const io::TemporaryDirectory tried; }},
      needOf(io::kClang, nullptr),
      {"compiling and running a kernel", nullptr, nullptr, runKernel},
      {"unlimited address space", "chips with more memory than that", nullptr, requireAddressSpace},
      needOf(io::kArchiver, "cc -lib"),
      {"OpenMP", "cc -Xcompiler -fopenmp", compiler::kOpenMpPackage, compiler::openMpLibrary},
      {"the ASTC codec", "ASTC textures", "libastcenc3d", requireAstcCodec},
      {"the RISC-V compiler", "firmware", io::kRiscvGcc.packages, requireFirmwareCompiler},
      {"the board's library", "firmware; build Warploom again once the RISC-V compiler is there",
       nullptr, [] { compiler::installed("share/warploom/firmware/libboard.a"); }},
      needOf({"gdb-multiarch", "gdb-multiarch"}, "boot --gdb"),
      needOf(io::kVerilator, "--sp rtl with RTL of your own, or of another shape"),
      needOf(io::kSystemCompiler, "the same"),
      needOf({"gtkwave", "gtkwave"}, "reading what --vcd writes"),
      needOf({"sbatch", "slurm-client"}, "sweep --launcher slurm"),
  };
}

}  // namespace

Diagnosis diagnoseMachine() {
  Diagnosis diagnosis;
  std::vector<const char*> vitalPackages;
  std::vector<const char*> optionalPackages;
  for (const Need& need : needs()) {
    try {
      need.attempt();
      diagnosis.text += fmt::format("ok       {}\n", need.what);
    } catch (const std::exception& error) {
      const bool isVital = need.purpose == nullptr;
      diagnosis.isFit &= !isVital;
      diagnosis.text += isVital
                            ? fmt::format("MISSING  {}\n", need.what)
                            : fmt::format("missing  {}, only for {}\n", need.what, need.purpose);
      diagnosis.text += fmt::format("         {}\n", error.what());
      if (need.packages != nullptr)
        (isVital ? vitalPackages : optionalPackages).push_back(need.packages);
    }
  }
  diagnosis.text += diagnosis.isFit ? "\nWarploom works here.\n"
                                    : "\nWarploom cannot work here yet: see what is MISSING.\n";
  // An option's package is no remedy for a vital need.
  std::vector<const char*> packages = vitalPackages;
  if (diagnosis.isFit || !packages.empty())
    packages.insert(packages.end(), optionalPackages.begin(), optionalPackages.end());
  if (!packages.empty()) {
    diagnosis.text +=
        fmt::format("To get what is missing, on Debian or Ubuntu:\n  sudo apt install {}\n",
                    fmt::join(packages, " "));
  }
  return diagnosis;
}

}  // namespace warploom::cli
