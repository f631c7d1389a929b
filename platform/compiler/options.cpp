#include "platform/compiler/options.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <string_view>

#include "platform/compiler/compiler.hpp"

namespace warploom::compiler {
namespace {

using Value = const std::string&;

// nvcc's lists are separated by commas; the shell that it hands them to splits at spaces too.
Arguments splitList(std::string list) {
  std::ranges::replace(list, ',', ' ');
  std::istringstream words(list);
  Arguments items;
  for (std::string word; words >> word;) items.push_back(word);
  return items;
}

// "sm_70", "compute_70" and the like.
void setArchitecture(Options& options, Value name) {
  const bool named = name.starts_with("sm_") || name.starts_with("compute_");
  const std::string_view digits = std::string_view(name).substr(name.find('_') + 1);
  unsigned number = 0;
  const auto parsed = std::from_chars(digits.begin(), digits.end(), number);
  if (!named || parsed.ptr != digits.end() || number < 10 || number > 90) {
    throw Error("unknown architecture '" + name + "': expected sm_10 to sm_90");
  }
  options.architecture = number;
}

void setGeneratedCode(Options& options, Value list) {
  constexpr std::string_view kKey = "arch=";
  if (!list.starts_with(kKey)) throw Error("-gencode needs arch=compute_NN, not '" + list + "'");
  setArchitecture(options, list.substr(kKey.size(), list.find(',') - kKey.size()));
}

void setOptimisation(Options& options, Value level) {
  if (level.size() != 1 || level[0] < '0' || level[0] > '3') {
    throw Error("-O needs a level from 0 to 3, not '" + level + "'");
  }
  options.host.push_back("-O" + level);
}

void addHostFlags(Options& options, Value list) {
  for (const std::string& flag : splitList(list)) {
    const bool preprocesses =
        flag.starts_with("-D") || flag.starts_with("-U") || flag.starts_with("-I");
    (preprocesses ? options.common : options.host).push_back(flag);
  }
}

void addLinkerFlag(Options& options, Value flag) {
  options.inputs.push_back({InputKind::LinkerFlag, flag});
}

void addLinkerFlags(Options& options, Value list) {
  for (const std::string& flag : splitList(list)) addLinkerFlag(options, "-Wl," + flag);
}

// The runtime is always linked, and must not be NVIDIA's.
void addLibrary(Options& options, Value name) {
  if (name == "cudart" || name == "cudart_static" || name == "cuda") return;
  addLinkerFlag(options, "-l" + name);
}

void ignore(Options& /*options*/, Value /*value*/) {}

struct Flag {
  std::string_view name;
  std::string_view longName;
  std::string_view value;  // empty if it takes none
  std::string_view meaning;
  void (*apply)(Options&, Value);
};

// clang-format off
constexpr Flag kFlags[] = {
  {"-o", "--output-file", "FILE", "Name the output", [](Options& o, Value v) { o.output = v; }},
  {"-c", "--compile", "", "Write an object for each source", [](Options& o, Value) { o.product = Product::Object; }},
  {"-ptx", "--ptx", "", "Write the PTX of each .cu file", [](Options& o, Value) { o.product = Product::Ptx; }},
  {"--image", "--image", "", "Write a kernel image for firmware, of each .cu or .ptx file", [](Options& o, Value) { o.product = Product::Image; }},
  {"--gpu", "--gpu", "NAME|FILE", "The chip that the image is for (g80)", [](Options& o, Value v) { o.gpu = v; }},
  {"--set", "--set", "KEY=VALUE", "Change one key of that chip", [](Options& o, Value v) { o.settings.push_back(v); }},
  {"-I", "--include-path", "DIR", "Look for headers here", [](Options& o, Value v) { o.common.push_back("-I" + v); }},
  {"-D", "--define-macro", "NAME[=VALUE]", "Define a macro", [](Options& o, Value v) { o.common.push_back("-D" + v); }},
  {"-U", "--undefine-macro", "NAME", "Undefine a macro", [](Options& o, Value v) { o.common.push_back("-U" + v); }},
  {"-O", "--optimize", "LEVEL", "Optimise host code (2); device code always is", setOptimisation},
  {"-g", "--debug", "", "Debug information for host code", [](Options& o, Value) { o.host.emplace_back("-g"); }},
  {"-G", "--device-debug", "", "No effect: device code stays optimised", ignore},
  {"-lineinfo", "--generate-line-info", "", "No effect: messages name lines of the PTX", ignore},
  {"-w", "--disable-warnings", "", "No warnings", [](Options& o, Value) { o.common.emplace_back("-w"); }},
  {"-std", "--std", "c++NN", "The C++ standard (c++17)", [](Options& o, Value v) { o.standard = v; }},
  {"-arch", "--gpu-architecture", "sm_NN", "The architecture that the source sees (sm_70)", setArchitecture},
  {"-gencode", "--generate-code", "arch=compute_NN,...", "As -arch; the last one counts", setGeneratedCode},
  {"-m64", "--m64", "", "64-bit pointers, as always", ignore},
  {"-extended-lambda", "--extended-lambda", "", "Device lambdas, as always", ignore},
  {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", "", "constexpr functions in device code, as always", ignore},
  {"-Xcompiler", "--compiler-options", "A,B", "Flags for the host compiler", addHostFlags},
  {"-Xlinker", "--linker-options", "A,B", "Flags for the linker", addLinkerFlags},
  {"-l", "--library", "NAME", "Link a library; the CUDA runtime always is", addLibrary},
  {"-L", "--library-path", "DIR", "Look for libraries here", [](Options& o, Value v) { addLinkerFlag(o, "-L" + v); }},
};
// clang-format on

// These would otherwise pass for -l or -o with a value.
constexpr std::string_view kLookalikes[] = {"-lib", "-link", "-ltoir", "-odir"};

InputKind kindOf(const std::filesystem::path& file) {
  const std::string extension = file.extension();
  if (extension == ".cu") return InputKind::Cuda;
  if (extension == ".ptx") return InputKind::Ptx;
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx") return InputKind::Cpp;
  if (extension == ".c") return InputKind::C;
  if (extension == ".o" || extension == ".a" || extension == ".so") return InputKind::Binary;
  throw Error("cannot tell what " + file.string() +
              " holds: expected .cu, .cpp, .cc, .cxx, .c, .o, .a or .so");
}

struct Match {
  const Flag& flag;
  std::string value;  // if it came in the same word
};

Match matchFlag(Value word) {
  for (const Flag& flag : kFlags) {
    for (const std::string_view name : {flag.name, flag.longName}) {
      if (word == name) return {flag, ""};
      if (flag.value.empty() || !word.starts_with(name)) continue;
      const std::string rest = word.substr(name.size());
      if (rest[0] == '=' && rest.size() > 1) return {flag, rest.substr(1)};
      if (name.size() == 2 && std::ranges::count(kLookalikes, word) == 0) return {flag, rest};
    }
  }
  throw Error("unknown flag " + word + "; `warploom cc --help` lists the flags");
}

// An executable carries PTX, which is compiled for the chip that it runs on.
void checkImageOptions(const Options& options) {
  const bool image = options.product == Product::Image;
  if (!image && (options.gpu || !options.settings.empty())) {
    throw Error("--gpu and --set need --image; `warploom run` chooses the chip for a program");
  }
  for (const auto& [kind, text] : options.inputs) {
    if (!image && kind == InputKind::Ptx) throw Error("only --image takes PTX, such as " + text);
    if (image && kind != InputKind::Cuda && kind != InputKind::Ptx) {
      throw Error("--image needs .cu or .ptx files, not " + text);
    }
  }
}

void checkInputs(const Options& options) {
  const auto& inputs = options.inputs;
  const auto isFile = [](const Input& input) { return input.kind != InputKind::LinkerFlag; };
  const auto files = std::ranges::count_if(inputs, isFile);
  if (files == 0) throw Error("no input files");
  if (options.product == Product::Executable) return;
  if (files > 1 && !options.output.empty()) {
    throw Error("-o names one file, but -c, -ptx and --image write one for each source");
  }
  for (const Input& input : inputs) {
    if (options.product == Product::Ptx && isFile(input) && input.kind != InputKind::Cuda) {
      throw Error("-ptx needs .cu files, not " + input.text);
    }
    if (input.kind == InputKind::Binary) throw Error("-c needs sources, not " + input.text);
  }
}

}  // namespace

Options parseOptions(std::span<const std::string> arguments) {
  Options options;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (!word->starts_with('-')) {
      options.inputs.push_back({kindOf(*word), *word});
      continue;
    }
    auto [flag, value] = matchFlag(*word);
    if (!flag.value.empty() && value.empty()) {
      if (word + 1 == arguments.end() || word[1].empty()) {
        throw Error(*word + " needs a value: " + std::string(flag.value));
      }
      value = *++word;
    }
    flag.apply(options, value);
  }
  checkImageOptions(options);
  checkInputs(options);
  return options;
}

std::string flagSummary() {
  constexpr std::size_t kColumn = 33;
  std::string summary;
  for (const Flag& flag : kFlags) {
    std::string usage = "  " + std::string(flag.name) + " " + std::string(flag.value);
    usage.resize(kColumn, ' ');
    summary += usage + std::string(flag.meaning) + "\n";
  }
  return summary;
}

}  // namespace warploom::compiler
