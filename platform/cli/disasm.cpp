#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/input_file.hpp"
#include "io/temporary_directory.hpp"
#include "platform/cli/commands.hpp"
#include "platform/cli/program.hpp"
#include "platform/compiler/embedded_ptx.hpp"
#include "platform/compiler/image_reader.hpp"
#include "platform/compiler/listing.hpp"
#include "platform/compiler/shader_tool.hpp"
#include "platform/report/names.hpp"
#include "tlm/isa/disassembler.hpp"
#include "toolchain/ptx_module.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;

std::vector<compiler::EmbeddedPtx> ptxOf(const fs::path& file, const Config& chip) {
  if (io::extensionOf(file) == ".ptx") return {{file, io::readText(file)}};
  if (!isCudaSource(file)) return compiler::embeddedPtxIn(file);

  // An object, so that a file of kernels without a main() will do.
  const io::TemporaryDirectory scratch;
  return compiler::embeddedPtxIn(buildObject(file, scratch.path(), chip));
}

std::string titleOf(const std::string& symbol) {
  const std::string name = report::readableName(symbol);
  return name == symbol ? name : name + " (" + symbol + ")";
}

bool holdsShaders(const fs::path& file) {
  constexpr std::array kScenes{".toml", ".gltf", ".glb", ".obj"};
  return compiler::isShaderSource(file) || std::ranges::count(kScenes, io::extensionOf(file)) != 0;
}

std::string listingOfImage(const fs::path& file) {
  std::string text;
  for (const auto& [name, entry, code] : compiler::readKernelImage(file)) {
    text += fmt::format("{}{}: {} registers, {} shared bytes, {} local bytes\n{}",
                        text.empty() ? "" : "\n", name, entry.registers, entry.sharedBytes,
                        entry.localBytes, isa::disassemble(code));
  }
  return text;
}

std::string listingOfProgram(const std::string& program, const GpuChoice& chip, bool showsLines) {
  const Config config = loadChip(chip);
  const fs::path file = findProgram(program);
  if (io::extensionOf(file) == ".wlk") return listingOfImage(file);

  std::string text;
  for (const auto& [origin, ptx] : ptxOf(file, config)) {
    const toolchain::PtxModule module(ptx, origin);
    for (const std::string& kernel : module.kernelNames()) {
      if (!text.empty()) text += '\n';
      text += compiler::listingOf(titleOf(kernel), module.compile(kernel, config), showsLines);
    }
  }
  if (text.empty()) {
    throw std::runtime_error(
        fmt::format("no kernel in '{}'; disasm reads .cu and .ptx files, the PTX in what "
                    "'warploom cc' or nvcc makes, shaders, and scenes",
                    program));
  }
  return text;
}

}  // namespace

std::string disassemble(const std::vector<std::string>& files, const GpuChoice& chip,
                        bool showsLines) {
  if (files.size() > 1 && !std::ranges::all_of(files, compiler::isShaderSource))
    throw std::runtime_error("disasm takes one program or scene, or else only shaders");
  return holdsShaders(files.at(0))
             ? compiler::listingOfShaders(files, loadChipForCode(chip), showsLines)
             : listingOfProgram(files[0], chip, showsLines);
}

}  // namespace warploom::cli
