#include "platform/compiler/compiler.hpp"

#include <cstdio>
#include <cstdlib>
#include <functional>

#include "io/input_file.hpp"
#include "io/messages.hpp"
#include "io/output_file.hpp"
#include "io/temporary_directory.hpp"
#include "io/tool.hpp"
#include "platform/compiler/clang.hpp"
#include "platform/compiler/kernel_image.hpp"
#include "platform/compiler/options.hpp"
#include "platform/compiler/ptx_container.hpp"
#include "platform/compiler/relocatable.hpp"
#include "platform/compiler/resource_usage.hpp"
#include "platform/compiler/source_compiler.hpp"
#include "platform/compiler/words.hpp"
#include "tlm/config/load.hpp"

namespace warploom::compiler {
namespace {

using std::filesystem::path;

// Build scripts look for the last line, in nvcc's words.
constexpr const char* kVersion = "warploom cc " WARPLOOM_VERSION
                                 ", in place of nvcc\n"
                                 "Cuda compilation tools, release 13.0, V13.0.0\n";

path renamed(const path& source, const char* extension) {
  return source.filename().replace_extension(extension);
}

// A tool that fails removes its output. This way the previous one stays.
void replaceWith(const path& output, const std::function<void(const path&)>& make) {
  if (output == "-") return make(output);  // standard output
  io::Replacement replacement(output);
  make(replacement.file());
  replacement.keep();
}

class Build {
 public:
  explicit Build(Options options) : options_(std::move(options)) {}

  void run() const {
    for (const std::string& warning : options_.warnings) warn(warning);
    for (const Input& input : options_.inputs) {
      if (input.kind != InputKind::LinkerFlag) checkInput(input.text, options_.output);
    }
    switch (options_.product) {
      case Product::Executable:
      case Product::SharedLibrary: link(); break;
      case Product::Archive: archive(); break;
      case Product::DeviceLink: linkDeviceCode(); break;
      case Product::Version: std::fputs(kVersion, stdout); break;
      case Product::ToolkitPath: std::puts(installed("lib/warploom/cuda").c_str()); break;
      default:
        for (const Input& input : options_.inputs) {
          if (input.isSource()) translate(input);
        }
    }
  }

 private:
  void warn(const std::string& warning) const {
    if (!options_.isQuiet()) io::tellWarning(warning);
  }

  [[nodiscard]] path outputOr(const path& fallback) const {
    return options_.output.empty() ? options_.outputFolder / fallback : options_.output;
  }

  [[nodiscard]] std::string chipName() const { return options_.gpu.value_or("g80"); }
  [[nodiscard]] Config chip() const { return loadConfig(chipName(), options_.settings); }

  void translate(const Input& source) const {
    switch (options_.product) {
      case Product::Ptx:
        io::writeWhole(outputOr(renamed(source.text, ".ptx")), deviceCodeOf(source).text);
        break;
      case Product::Image: compileImage(source); break;
      case Product::Object: {
        const path object = outputOr(renamed(source.text, ".o"));
        replaceWith(object, [&](const path& file) { compileObject(source, file, object); });
        break;
      }
      default: preprocess(source);
    }
  }

  [[nodiscard]] EmbeddedPtx deviceCodeOf(const Input& source) const {
    const bool isPtx = source.kind == InputKind::Ptx;
    EmbeddedPtx ptx =
        isPtx ? EmbeddedPtx{source.text, io::readText(source.text)}
              : EmbeddedPtx{renamed(source.text, ".ptx"),
                            SourceCompiler(options_, source, scratch_.path()).compileDeviceCode()};
    if (options_.keepsPtx && !isPtx) io::writeWhole(options_.keptFolder / ptx.origin, ptx.text);
    if (options_.device.reportResources) {
      std::fputs(resourceUsage(ptx, chip(), chipName()).c_str(), stderr);
    }
    return ptx;
  }

  void compileImage(const Input& source) const {
    const Config config = chip();
    const EmbeddedPtx ptx = deviceCodeOf(source);
    const KernelImage image = makeKernelImage(ptx.text, ptx.origin, config);
    for (const std::string& warning : image.warnings) warn(warning);
    io::writeWhole(outputOr(renamed(source.text, ".wlk")), image.bytes);
  }

  void preprocess(const Input& source) const {
    const SourceCompiler compiler(options_, source, scratch_.path());
    const path output = options_.output.empty() ? "-" : options_.output;
    if (options_.product == Product::Dependencies) {
      const path target = options_.outputFolder / renamed(source.text, ".o");
      withDependencyFlags(target, output,
                          [&](const Arguments& flags) { compiler.runHostPass(flags); });
      return;
    }
    const bool isHostSource = options_.product == Product::HostSource;
    const path hostSource = path(source.text).filename() += ".cpp.ii";
    replaceWith(isHostSource ? outputOr(hostSource) : output, [&](const path& file) {
      const Arguments action{"-E", "-o", asArgument(file)};
      if (source.kind == InputKind::Cuda && !isHostSource) {
        compiler.runDevicePass(action);
      } else {
        compiler.runHostPass(action);
      }
    });
  }

  // The arguments count where no flag says otherwise.
  void withDependencyFlags(const path& target, const path& file,
                           const std::function<void(const Arguments&)>& compile) const {
    const DependencyOptions& rules = options_.dependencies;
    std::string kind = rules.systemHeaders ? "-M" : "-MM";
    if (options_.product != Product::Dependencies) kind += 'D';
    replaceWith(rules.file.empty() ? file : rules.file, [&](const path& written) {
      Arguments flags = {kind, "-MF", asArgument(written),
                         rules.target.empty() ? "-MQ" + target.string() : "-MT" + rules.target};
      if (rules.phonyHeaders) flags.emplace_back("-MP");
      compile(flags);
    });
  }

  // `target` is the file that make knows of.
  void compileObject(const Input& source, const path& object, const path& target) const {
    if (!options_.dependencies.whileCompiling) return compileWith({}, source, object);
    path named = object == target ? object : options_.outputFolder / renamed(source.text, ".o");
    withDependencyFlags(target, named.replace_extension(".d"),
                        [&](const Arguments& flags) { compileWith(flags, source, object); });
  }

  void compileWith(Arguments action, const Input& source, const path& object) const {
    if (source.kind == InputKind::Cuda) {
      const path container = scratch_.path() / "device.bin";
      const EmbeddedPtx ptx = deviceCodeOf(source);
      io::writeWhole(container, packPtx(ptx));
      action.insert(action.end(), {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", container});
      if (options_.device.relocatable) return compileRelocatable(source, ptx, action, object);
    }
    action.insert(action.end(), {"-c", "-o", asArgument(object)});
    SourceCompiler(options_, source, scratch_.path()).runHostPass(action);
  }

  void compileRelocatable(const Input& source, const EmbeddedPtx& ptx, Arguments action,
                          const path& object) const {
    const path assembly = scratch_.path() / "host.s";
    action.insert(action.end(), {"-S", "-o", assembly});
    SourceCompiler(options_, source, scratch_.path()).runHostPass(action);
    io::writeWhole(assembly, withoutDeviceLink(io::readFile(assembly), ptx));
    runClang({{"-c", assembly, "-o", asArgument(object)}}, "could not compile " + source.text);
  }

  // The inputs in their order, with an object in place of each source.
  [[nodiscard]] Arguments compileSources(const path& target) const {
    Arguments inputs;
    for (const Input& input : options_.inputs) {
      if (!input.isSource()) {
        inputs.push_back(asArgument(input.text));
        continue;
      }
      // Numbered, as sources in different directories may share a name.
      const std::string name = std::to_string(inputs.size()) + "-";
      inputs.push_back(scratch_.path() / (name + renamed(input.text, ".o").string()));
      compileObject(input, inputs.back(), target);
    }
    return inputs;
  }

  void link() const {
    const path output = outputOr("a.out");
    Arguments inputs = compileSources(output);
    // clang's code needs LLVM's OpenMP library, which also answers to the calls of GCC's.
    const bool namesGccs = std::erase(inputs, "-lgomp") != 0;
    if (namesGccs || options_.usesOpenMp()) inputs.push_back(openMpLibrary());
    if (options_.linksRuntime) {
      const path runtime = installed("lib/libwarploom_cudart.so");
      inputs.insert(inputs.end(),
                    {runtime, "-Xlinker", "-rpath", "-Xlinker", runtime.parent_path()});
    }
    if (options_.product == Product::SharedLibrary) inputs.emplace_back("-shared");
    // -ccbin may name a C compiler.
    const Arguments ending = options_.hostCompiler.empty()
                                 ? splitWords("-Qunused-arguments " WARPLOOM_SANITIZER_FLAGS)
                                 : Arguments{"-lstdc++", "-lm"};
    replaceWith(output, [&](const path& file) {
      runHostCompiler(options_.hostCompiler,
                      {options_.host, inputs, ending, {"-o", asArgument(file)}},
                      "could not link " + output.string());
    });
  }

  void archive() const {
    const path output = outputOr("a.a");
    Arguments objects = compileSources(output);
    std::erase_if(objects, [](const std::string& word) { return word.starts_with('-'); });
    const path fresh = scratch_.path() / "library.a";  // ar would add to an old one
    io::runTool(io::kArchiver, {{"qcs", fresh}, objects}, "could not make " + output.string());
    io::writeWhole(output, io::readFile(fresh, kLargestBinary));
  }

  // Each object registers its own device code, so nothing is left for this one to hold.
  void linkDeviceCode() const {
    const path output = outputOr("a_dlink.o");
    replaceWith(output, [&](const path& file) {
      runClang({{"-x", "c", "-c", "/dev/null", "-o", asArgument(file)}},
               "could not make " + output.string());
    });
  }

  const Options options_;
  const io::TemporaryDirectory scratch_;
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

void checkInput(const path& file, const path& output) {
  io::requirePlainFile(file, kLargestBinary);
  if (std::error_code absent; std::filesystem::equivalent(file, output, absent))
    throw Error("the output would overwrite the input " + file.string());
}

void compile(std::span<const std::string> arguments) {
  Build(parseOptions(arguments)).run();
}

void compileAsNvcc(std::span<const std::string> arguments) {
  const auto flagsIn = [](const char* variable) {
    const char* text = std::getenv(variable);
    return splitWords(text != nullptr ? text : "");
  };
  Arguments words = flagsIn("NVCC_PREPEND_FLAGS");
  const Arguments last = flagsIn("NVCC_APPEND_FLAGS");
  words.insert(words.end(), arguments.begin(), arguments.end());
  words.insert(words.end(), last.begin(), last.end());
  compile(words);
}

}  // namespace warploom::compiler
