#include "platform/compiler/firmware.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/temporary_directory.hpp"
#include "io/tool.hpp"
#include "platform/compiler/clang.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/compiler/image_reader.hpp"
#include "platform/compiler/shader_tool.hpp"
#include "tlm/config/load.hpp"

namespace warploom::compiler {
namespace {

using std::filesystem::path;

bool hasExtension(const path& file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, file.extension().native()) != 0;
}

// "my-kernels.cu" becomes "my_kernels".
std::string identifierOf(const path& file) {
  std::string name = file.stem();
  std::ranges::replace_if(name, [](unsigned char each) { return std::isalnum(each) == 0; }, '_');
  if (std::isdigit(static_cast<unsigned char>(name[0])) != 0) name.insert(0, "_");
  return name;
}

// An array rather than .incbin, so that no path has to survive the quoting of C and of assembly.
std::string sourceDefining(const std::string& name, const std::string& image) {
  std::string text =
      "#include \"firmware/include/warploom/image.h\"\n"
      "static _Alignas(WL_IMAGE_ALIGNMENT) const uint8_t bytes[] = {\n";
  for (const unsigned char byte : image) text += std::to_string(byte) + ",\n";
  return text + "};\nconst WlImage " + name + " = {bytes, bytes + sizeof bytes};\n";
}

// The kit is made with Warploom, and only if the compiler was there then.
path findKit() {
  io::requireTool(io::kRiscvGcc);
  try {
    return installed("share/warploom/firmware/libboard.a").parent_path();
  } catch (const Error& error) {
    throw Error(error.what() + io::installAdvice(io::kRiscvGcc.packages) + ", and build it again");
  }
}

class FirmwareBuild {
 public:
  FirmwareBuild(const FirmwareRequest& request, const std::string& gpu, const Arguments& settings)
      : request_(request), config_(loadConfig(gpu, settings)), chipFlags_{"--gpu", gpu} {
    for (const std::string& setting : settings) {
      chipFlags_.insert(chipFlags_.end(), {"--set", setting});
    }
    for (const std::string& folder : request.includeFolders) addPreprocessorFlag("-I", folder);
    for (const std::string& macro : request.macros) addPreprocessorFlag("-D", macro);
  }

  void run() {
    for (const std::string& input : request_.inputs) checkInput(input, request_.output);
    const path kit = findKit();
    Arguments sources;
    for (const std::string& input : request_.inputs) {
      if (!isShaderSource(input)) sources.push_back(sourceFor(input));
    }
    for (const ShaderFiles& files : pairShaders(request_.inputs))
      sources.push_back(sourceFor(files));
    io::Replacement replacement(request_.output);
    io::runTool(io::kRiscvGcc,
                {{"@" + (kit / "compile.flags").string(), "-I" + (kit / "include").string()},
                 preprocessorFlags_,
                 sources,
                 request_.gccFlags,
                 {"-L" + kit.string(), "@" + (kit / "link.flags").string()},
                 {"-o", asOperand(replacement.file())}},
                "could not build " + request_.output);
    replacement.keep();
  }

 private:
  // Without a value, the flag would take the next argument for one.
  void addPreprocessorFlag(const std::string& flag, const std::string& value) {
    if (value.empty()) throw Error(flag + " needs a value");
    preprocessorFlags_.push_back(flag + value);
  }

  std::string sourceFor(const std::string& input) {
    if (hasExtension(input, {".c", ".S", ".s", ".o", ".a"})) return asOperand(input);
    if (!hasExtension(input, {".cu", ".ptx", ".wlk"})) {
      throw Error("cannot tell what " + input +
                  " holds: expected .c, .S, .s, .o, .a, .cu, .ptx, .wlk, .vert, .geom or .frag");
    }
    const std::string name = claimName(input, "Image");
    return save(name, sourceDefining(name, imageOf(input)));
  }

  std::string sourceFor(const ShaderFiles& files) {
    const std::string name = claimName(files.fragment, "Shaders");
    return save(name, sourceOfShaderImage(name, files, config_));
  }

  std::string claimName(const std::string& input, const char* suffix) {
    std::string name = identifierOf(input) + suffix;
    if (!imageNames_.insert(name).second) {
      throw Error("two images would both be called " + name + "; rename " + input);
    }
    return name;
  }

  [[nodiscard]] std::string save(const std::string& name, const std::string& text) const {
    const path source = scratch_.path() / (name + ".c");
    io::writeWhole(source, text);
    return source;
  }

  [[nodiscard]] std::string imageOf(const std::string& input) const {
    if (hasExtension(input, {".wlk"})) {
      readKernelImage(input);  // A damaged one is refused now rather than on the board.
      return io::readFile(input);
    }
    const path image = scratch_.path() / "image.wlk";
    Arguments arguments = {"--image", asOperand(input), "-o", image};
    arguments.insert(arguments.end(), chipFlags_.begin(), chipFlags_.end());
    arguments.insert(arguments.end(), preprocessorFlags_.begin(), preprocessorFlags_.end());
    compile(arguments);
    return io::readFile(image);
  }

  const FirmwareRequest& request_;
  const Config config_;
  Arguments chipFlags_;
  Arguments preprocessorFlags_;
  std::set<std::string> imageNames_;
  const io::TemporaryDirectory scratch_;
};

}  // namespace

void buildFirmware(const FirmwareRequest& request, const std::string& gpu,
                   const std::vector<std::string>& settings) {
  FirmwareBuild(request, gpu, settings).run();
}

}  // namespace warploom::compiler
