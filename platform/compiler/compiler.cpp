#include "platform/compiler/compiler.hpp"

#include <algorithm>
#include <cstdio>

#include "platform/compiler/clang.hpp"
#include "platform/compiler/files.hpp"
#include "platform/compiler/ir_edits.hpp"
#include "platform/compiler/kernel_image.hpp"
#include "platform/compiler/options.hpp"
#include "platform/compiler/ptx_container.hpp"
#include "platform/compiler/temporary_directory.hpp"
#include "tlm/config/load.hpp"

namespace warploom::compiler {
namespace {

using std::filesystem::path;

// clang would otherwise use any NVIDIA toolkit that it finds.
constexpr const char* kNoToolkit = "--cuda-path=/nonexistent";
// The headers use what this architecture has, whichever one the source is told of.
constexpr unsigned kOldestTarget = 70;

// clang would take a leading @ to name a file of further arguments.
std::string asArgument(const path& file) {
  return file.string().starts_with('@') ? "." / file : file;
}

path renamed(const path& source, const char* extension) {
  return source.filename().replace_extension(extension);
}

class Build {
 public:
  explicit Build(Options options) : options_(std::move(options)) {}

  void run() const {
    for (const Input& input : options_.inputs) {
      if (input.kind != InputKind::LinkerFlag) checkInput(input.text, options_.output);
    }
    if (options_.product == Product::Executable) return link();
    for (const Input& input : options_.inputs) {
      if (!input.isSource()) continue;
      if (options_.product == Product::Ptx) {
        writeFile(outputOr(renamed(input.text, ".ptx")), compileDeviceCode(input.text));
      } else if (options_.product == Product::Image) {
        compileImage(input, outputOr(renamed(input.text, ".wlk")));
      } else {
        compileObject(input, outputOr(renamed(input.text, ".o")));
      }
    }
  }

 private:
  [[nodiscard]] path outputOr(const path& fallback) const {
    return options_.output.empty() ? fallback : options_.output;
  }

  [[nodiscard]] std::string target() const {
    return "sm_" + std::to_string(std::max(options_.architecture, kOldestTarget));
  }

  // Our headers come first, as Makefiles often name NVIDIA's too.
  [[nodiscard]] Arguments languageFlags(InputKind kind) const {
    const std::string headers = "-I" + headers_.string();
    const std::string standard = "-std=" + options_.standard;
    if (kind == InputKind::C) return {"-x", "c", headers};
    if (kind == InputKind::Cpp) return {"-x", "c++", headers, standard};
    // The SDK version chooses the launch sequence that ends in cudaLaunchKernel.
    return {"-x",
            "cuda",
            headers,
            standard,
            "-nocudainc",
            "-nocudalib",
            kNoToolkit,
            "--cuda-gpu-arch=" + target(),
            "-Xclang",
            "-target-sdk-version=11.5",
            "-D__CUDACC__",
            "-include",
            headers_ / "cuda_runtime.h"};
  }

  [[nodiscard]] std::string compileDeviceCode(const path& source) const {
    const std::string failure = "could not compile " + source.string();
    const path ir = scratch_.path() / "device.ll";
    const path ptx = scratch_.path() / "device.ptx";
    // Only the user's arithmetic may be contracted: libclc's depends on each rounding.
    runClang({languageFlags(InputKind::Cuda),
              {"--cuda-device-only", "--cuda-feature=+ptx80", "-O3", "-U__CUDA_ARCH__",
               "-D__CUDA_ARCH__=" + std::to_string(options_.architecture * 10),
               "-ffp-contract=fast-honor-pragmas", "-Wno-linker-warnings"},
              {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", deviceMathsLibrary()},
              options_.common,
              {"-S", "-emit-llvm", asArgument(source), "-o", ir}},
             failure);
    writeFile(ir, editIr(readFile(ir)));
    runClang({{"--target=nvptx64-nvidia-cuda", "-march=" + target(), kNoToolkit},
              {"-Xclang", "-target-feature", "-Xclang", "+ptx80"},
              {"-O3", "-Xclang", "-disable-llvm-passes", "-S", ir, "-o", ptx}},
             failure);
    return readFile(ptx);
  }

  void compileImage(const Input& source, const path& output) const {
    const Config config = loadConfig(options_.gpu.value_or("g80"), options_.settings);
    const KernelImage image =
        source.kind == InputKind::Ptx
            ? makeKernelImage(readFile(source.text), source.text, config)
            : makeKernelImage(compileDeviceCode(source.text), renamed(source.text, ".ptx"), config);
    if (std::ranges::count(options_.common, "-w") == 0) {
      for (const std::string& warning : image.warnings) {
        std::fprintf(stderr, "warploom: warning: %s\n", warning.c_str());
      }
    }
    writeFile(output, image.bytes);
  }

  void compileObject(const Input& source, const path& object) const {
    Arguments deviceCode;
    if (source.kind == InputKind::Cuda) {
      const path container = scratch_.path() / "device.bin";
      writeFile(container, packPtx({renamed(source.text, ".ptx"), compileDeviceCode(source.text)}));
      deviceCode = {"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                    container};
    }
    runClang({languageFlags(source.kind),
              deviceCode,
              options_.common,
              options_.host,
              {"-Qunused-arguments", "-c", asArgument(source.text), "-o", asArgument(object)}},
             "could not compile " + source.text);
  }

  void link() const {
    const path runtime = installed("lib/libwarploom_cudart.so");
    const path output = outputOr("a.out");
    Arguments inputs;
    for (const Input& input : options_.inputs) {
      if (!input.isSource()) {
        inputs.push_back(asArgument(input.text));
        continue;
      }
      // Numbered, as sources in different directories may share a name.
      const std::string name = std::to_string(inputs.size()) + "-";
      inputs.push_back(scratch_.path() / (name + renamed(input.text, ".o").string()));
      compileObject(input, inputs.back());
    }
    runClang({options_.host,
              inputs,
              {runtime, "-Xlinker", "-rpath", "-Xlinker", runtime.parent_path()},
              {"-Qunused-arguments", "-o", asArgument(output)}},
             "could not link " + output.string());
  }

  const Options options_;
  const path headers_ = installed("share/warploom/include");
  const TemporaryDirectory scratch_;
};

}  // namespace

path installed(const path& part) {
  std::error_code error;
  const path executable = std::filesystem::read_symlink("/proc/self/exe", error);
  path found = executable.parent_path().parent_path() / part;
  if (!std::filesystem::exists(found, error)) {
    throw Error(found.string() + " is missing: Warploom is not fully built or installed");
  }
  return found;
}

void compile(std::span<const std::string> arguments) {
  Build(parseOptions(arguments)).run();
}

}  // namespace warploom::compiler
