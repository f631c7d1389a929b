#include "platform/compiler/options.hpp"

#include <algorithm>
#include <string_view>

#include "io/input_file.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/compiler/flags.hpp"
#include "platform/compiler/words.hpp"

namespace warploom::compiler {
namespace {

// Other flags of nvcc's, which would otherwise pass for -l, -o, -t or -m with a value.
constexpr std::string_view kLookalikes[] = {"-ldir",     "-lto",      "-ltoir", "-objtemp",
                                            "-opt-info", "-optix-ir", "-time",  "-target-dir"};

struct Match {
  const Flag* flag = nullptr;
  std::optional<std::string> value;  // if it came in the same word
};

Match matchFlag(const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  for (const Flag& flag : flags()) {
    if (name != flag.name && name != flag.longName) continue;
    if (name == word) return {&flag, std::nullopt};
    if (!flag.value.empty()) return {&flag, word.substr(name.size() + 1)};
  }
  if (std::ranges::count(kLookalikes, name) != 0) return {};
  for (const Flag& flag : flags()) {
    if (flag.name.size() != 2 || flag.value.empty() || !word.starts_with(flag.name)) continue;
    // -mavx2 is a host compiler's flag, and -m32 is nvcc's.
    const bool wantsNumber = flag.name == "-m" || flag.name == "-t";
    if (wantsNumber && word.find_first_not_of("0123456789", 2) != std::string::npos) continue;
    return {&flag, word.substr(2)};
  }
  return {};
}

bool isForwardingFlag(const std::string& word) {
  return word.starts_with("-forward-unknown-") || word.starts_with("--forward-unknown-");
}

// Files of options may name others, but not for ever.
Arguments withOptionFiles(std::span<const std::string> arguments, unsigned depth = 0) {
  constexpr unsigned kDeepest = 16;
  Arguments words;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const std::string name = word->substr(0, word->find('='));
    if (name != "-optf" && name != "--options-file") {
      words.push_back(*word);
      continue;
    }
    if (name == *word && word + 1 == arguments.end()) throw Error(name + " needs a value: FILE");
    const std::string file = name == *word ? *++word : word->substr(name.size() + 1);
    if (depth == kDeepest) {
      throw Error("the options in " + file + " include themselves, or nest over " +
                  std::to_string(kDeepest) + " deep");
    }
    const Arguments inner =
        withOptionFiles(splitWords(io::readText(file, 16 * io::kMiB)), depth + 1);
    words.insert(words.end(), inner.begin(), inner.end());
  }
  return words;
}

InputKind kindOf(const std::filesystem::path& file, std::optional<InputKind> language) {
  const std::string extension = file.extension();
  if (extension == ".o" || extension == ".a" || extension == ".so" ||
      file.filename().string().find(".so.") != std::string::npos) {
    return InputKind::Binary;
  }
  if (language) return *language;
  if (io::extensionOf(file) == ".cu") return InputKind::Cuda;
  if (io::extensionOf(file) == ".ptx") return InputKind::Ptx;
  if (extension == ".cpp" || extension == ".cc" || extension == ".cxx" || extension == ".C") {
    return InputKind::Cpp;
  }
  if (extension == ".c") return InputKind::C;
  // Makefiles give objects such names as kernel.cu_o.
  if (extension.ends_with("_o") || extension == ".obj") return InputKind::Binary;
  throw Error("cannot tell what " + file.string() +
              " holds: expected .cu, .cpp, .cc, .cxx, .c, .o, .a or .so, or the flag -x");
}

// An executable carries PTX, which is compiled for the chip that it runs on.
void checkImageOptions(const Options& options) {
  const bool image = options.product == Product::Image;
  if (!image && !options.device.reportResources && (options.gpu || !options.settings.empty())) {
    throw Error(
        "--gpu and --set need --image or -res-usage; `warploom run` chooses the chip for a "
        "program");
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
  if (options.product < Product::Object) return;
  if (files > 1 && !options.output.empty()) {
    throw Error("-o names one file, but there is an output for each source");
  }
  if (files > 1 && !options.dependencies.file.empty()) {
    throw Error("-MF names one file, but there are rules for each source");
  }
  for (const Input& input : inputs) {
    if (options.product == Product::Ptx && isFile(input) && input.kind != InputKind::Cuda) {
      throw Error("-ptx needs .cu files, not " + input.text);
    }
    if (input.kind == InputKind::Binary) throw Error("-c needs sources, not " + input.text);
  }
}

void apply(const Flag& flag, const std::string& value, Options& options) {
  try {
    flag.apply(options, value);
  } catch (const Error& error) {
    throw Error(std::string(flag.name) + ": " + error.what());
  }
}

}  // namespace

bool Options::isQuiet() const {
  return std::ranges::count(common, "-w") != 0;
}

bool Options::usesOpenMp() const {
  return std::ranges::any_of(host,
                             [](const std::string& flag) { return flag.starts_with("-fopenmp"); });
}

Options parseOptions(std::span<const std::string> arguments) {
  Arguments words = withOptionFiles(arguments);
  const bool forwardsUnknown = std::erase_if(words, isForwardingFlag) != 0;
  Options options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!word->starts_with('-')) {
      options.inputs.push_back({InputKind::Binary, *word});  // until -x is known
      continue;
    }
    auto [flag, value] = matchFlag(*word);
    if (flag == nullptr) {
      if (!forwardsUnknown) {
        throw Error("unknown flag " + *word + "; `warploom cc --help` lists the flags");
      }
      options.host.push_back(*word);
      continue;
    }
    if (!flag->value.empty()) {
      if (!value && word + 1 != words.end()) value = *++word;
      // A Makefile's list of further flags is often empty.
      if (!value || (value->empty() && !flag->name.starts_with("-X"))) {
        throw Error(std::string(flag->name) + " needs a value: " + std::string(flag->value));
      }
    }
    apply(*flag, value.value_or(""), options);
  }
  if (options.product >= Product::Version) return options;

  for (auto& [kind, text] : options.inputs) {
    if (kind != InputKind::LinkerFlag) kind = kindOf(text, options.language);
  }
  checkImageOptions(options);
  checkInputs(options);
  return options;
}

}  // namespace warploom::compiler
