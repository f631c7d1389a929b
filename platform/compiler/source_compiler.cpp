#include "platform/compiler/source_compiler.hpp"

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "platform/compiler/architecture.hpp"
#include "platform/compiler/bare_spins.hpp"
#include "platform/compiler/chevrons.hpp"
#include "platform/compiler/clang.hpp"
#include "platform/compiler/cluster_directives.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/compiler/flag_edits.hpp"
#include "platform/compiler/grid_constants.hpp"
#include "platform/compiler/ir_edits.hpp"
#include "platform/compiler/relocatable.hpp"
#include "platform/compiler/source_lines.hpp"
#include "platform/compiler/vector_copies.hpp"

namespace warploom::compiler {
namespace {

using std::filesystem::path;

// clang would otherwise use any NVIDIA toolkit that it finds.
constexpr const char* kNoToolkit = "--cuda-path=/nonexistent";

// Old sources do these things, and nvcc and GCC let them.
Arguments toleranceFor(InputKind kind) {
  if (kind == InputKind::C) {
    return {"-Wno-error=implicit-function-declaration",
            "-Wno-error=implicit-int",
            "-Wno-error=int-conversion",
            "-Wno-error=incompatible-function-pointer-types",
            "-Wno-error=return-mismatch",
            "-fcommon"};
  }
  return {"-Wno-c++11-narrowing",        "-Wno-register",
          "-Wno-deprecated-register",    "-Wno-reserved-user-defined-literal",
          "-Wno-dynamic-exception-spec", "-Wno-enum-constexpr-conversion",
          "-Wno-vla-cxx-extension",      "-Wno-pass-failed",
          "-Wno-error=return-mismatch",  "-fno-strict-return"};
}

// Fragments stay in registers only if the loops over them are unrolled. nvcc does that unasked, but
// to clang a statement with so many operands looks too long.
Arguments unrollingFlagsFor(const std::string& ir) {
  const auto has = [&](const char* text) { return ir.find(text) != std::string::npos; };
  if (!has("wmma.mma.") && !has("mma.sync.") && !has("wgmma.mma_async.")) return {};
  return {"-mllvm", "-unroll-threshold=3000"};
}

void append(Arguments& flags, const Arguments& more) {
  flags.insert(flags.end(), more.begin(), more.end());
}

}  // namespace

SourceCompiler::SourceCompiler(const Options& options, const Input& source, const path& scratch)
    : options_(options),
      device_(options.device),
      source_(source),
      architecture_(device_.architecture.value_or(kDefaultArchitecture)),
      headers_(installed("share/warploom/include")),
      scratch_(scratch),
      remappings_(source.kind == InputKind::Cuda
                      ? joinChevrons(source.text, options.common, scratch)
                      : Arguments{}),
      failure_("could not compile " + source.text) {}

std::string SourceCompiler::compileDeviceCode() const {
  const path raw = scratch_ / "unoptimised.ll";
  const path ir = scratch_ / "device.ll";
  const path ptx = scratch_ / "device.ptx";
  runDevicePass({"-Xclang", "-mlink-builtin-bitcode", "-Xclang", deviceMathsLibrary(),
                 "-Wno-linker-warnings", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm",
                 "-o", raw});
  const std::string unoptimised =
      withBareSpinsMarked(withVectorCopies(withGridConstants(io::readFile(raw))));
  io::writeWhole(raw, unoptimised);
  // The vector combiner would take a float4 apart again if one of its fields is not used.
  runClang({targetFlags(),
            unrollingFlagsFor(unoptimised),
            {"-mllvm", "-disable-vector-combine", "-Wno-pass-failed", "-S", "-emit-llvm", raw, "-o",
             ir}},
           failure_);
  std::string text = withCallersLines(editIr(io::readFile(ir)));
  if (!device_.preciseSquareRoot.value_or(!device_.fastMath)) text = withQuickSquareRoots(text);
  io::writeWhole(ir, text);
  runClang({ptxWritingFlags(), {"-Xclang", "-disable-llvm-passes", "-S", ir, "-o", ptx}}, failure_);
  return withClusterDirectives(withRegisterCap(io::readFile(ptx), device_.registerCap), text);
}

void SourceCompiler::runDevicePass(const Arguments& action) const {
  Arguments flags = {"--cuda-device-only",
                     std::string("--cuda-feature=") + ptxFeatureFor(architecture_),
                     "-U__CUDA_ARCH__", "-D__CUDA_ARCH__=" + std::to_string(architecture_ * 10)};
  flags.emplace_back(device_.debug && !device_.optimiseDespiteDebug ? "-O0" : "-O3");
  // Sources test for it. From version 5 on, omp.h needs the compiler's help.
  if (options_.usesOpenMp()) flags.emplace_back("-D_OPENMP=201511");
  flags.emplace_back(device_.debug ? "-g" : kLineDirectives);
  runClang({languageFlags(),
            toleranceFor(source_.kind),
            flags,
            arithmeticFlags(),
            options_.common,
            action,
            {asArgument(source_.text)}},
           failure_);
}

void SourceCompiler::runHostPass(const Arguments& action) const {
  const bool isCuda = source_.kind == InputKind::Cuda;
  const std::string compiler = isCuda ? "" : options_.hostCompiler;
  // nvcc does not optimise host code unless asked, so sources get away with punning types; nor
  // does the usual host contract.
  Arguments flags = {"-fno-strict-aliasing", "-ffp-contract=off"};
  if (compiler.empty()) {
    append(flags, toleranceFor(source_.kind));
    append(flags, {"-Qunused-arguments", "-Wno-unknown-warning-option",
                   "-Wno-ignored-optimization-argument"});
  }
  if (isCuda) flags.emplace_back("--cuda-host-only");
  if (options_.product == Product::SharedLibrary) flags.emplace_back("-fPIC");
  runHostCompiler(
      compiler,
      {languageFlags(), flags, options_.common, options_.host, action, {asArgument(source_.text)}},
      failure_);
}

// Our headers come first, as Makefiles often name NVIDIA's too.
Arguments SourceCompiler::languageFlags() const {
  Arguments flags = {"-I" + headers_.string(), "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13",
                     "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_VER_BUILD__=0"};
  if (options_.perThreadStream) flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
  if (source_.kind != InputKind::C) flags.push_back("-std=" + options_.standard);
  if (source_.kind != InputKind::Cuda) {
    append(flags, {"-x", source_.kind == InputKind::C ? "c" : "c++"});
    return flags;
  }
  append(flags, {"-x", "cuda", "-nocudainc", "-nocudalib", kNoToolkit,
                 "--cuda-gpu-arch=" + clangTargetFor(architecture_, device_.isSpecific),
                 "-D__CUDACC__", "-D__CUDA_ARCH_LIST__=" + std::to_string(architecture_ * 10),
                 "-include", headers_ / "cuda_runtime.h"});
  append(flags, remappings_);
  // The SDK version chooses the launch sequence that ends in cudaLaunchKernel.
  append(flags, {"-Xclang", "-target-sdk-version=11.5"});
  if (options_.perThreadStream) append(flags, {"-Xclang", "-fgpu-default-stream=per-thread"});
  if (device_.debug) flags.emplace_back("-D__CUDACC_DEBUG__");
  if (device_.relocatable) append(flags, relocatableFlags(options_, source_));
  return flags;
}

Arguments SourceCompiler::arithmeticFlags() const {
  // Only the user's arithmetic may be contracted: the maths library's depends on each rounding.
  Arguments flags = {device_.contract ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off"};
  if (device_.flushDenormals.value_or(device_.fastMath)) {
    append(flags, {"-fgpu-flush-denormals-to-zero", "-D__CUDA_FTZ=1"});
  }
  if (device_.fastMath) flags.emplace_back("-D__USE_FAST_MATH__");
  return flags;
}

Arguments SourceCompiler::targetFlags() const {
  Arguments flags = {"--target=nvptx64-nvidia-cuda",
                     "-march=" + clangTargetFor(architecture_, device_.isSpecific), kNoToolkit};
  append(flags, {"-Xclang", "-target-feature", "-Xclang", ptxFeatureFor(architecture_)});
  flags.emplace_back(device_.debug && !device_.optimiseDespiteDebug ? "-O0" : "-O3");
  return flags;
}

Arguments SourceCompiler::ptxWritingFlags() const {
  Arguments flags = targetFlags();
  if (!device_.preciseDivision.value_or(!device_.fastMath)) {
    // 0 is div.approx, and 1 div.full.
    append(flags, {"-mllvm", device_.fastMath ? "-nvptx-prec-divf32=0" : "-nvptx-prec-divf32=1"});
  }
  if (!device_.preciseSquareRoot.value_or(!device_.fastMath)) {
    append(flags, {"-mllvm", "-nvptx-prec-sqrtf32=0"});
  }
  return flags;
}

}  // namespace warploom::compiler
