#include "platform/compiler/embedded_ptx.hpp"

#include <algorithm>

#include "io/input_file.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/compiler/elf_file.hpp"
#include "platform/compiler/fat_binary.hpp"
#include "platform/compiler/ptx_container.hpp"
#include "platform/compiler/relocatable.hpp"

namespace warploom::compiler {

std::vector<EmbeddedPtx> embeddedPtxIn(const std::filesystem::path& binary) {
  io::requirePlainFile(binary, kLargestBinary);
  std::vector<EmbeddedPtx> found = unpackAllPtx(io::readFile(binary, kLargestBinary));
  const ElfFile file(binary);
  const auto addNvccs = [&](std::vector<EmbeddedPtx>& list, const char* section) {
    for (const std::string_view fatBinary : fatBinariesIn(file.section(section))) {
      if (auto ptx = ptxInFatBinary(fatBinary)) list.push_back(std::move(*ptx));
    }
  };
  addNvccs(found, ".nv_fatbin");

  constexpr const char* kRelocatable = "__nv_relfatbin";
  std::vector<EmbeddedPtx> parts = unpackAllPtx(file.section(kRelocatable));
  std::erase_if(found, [&](const EmbeddedPtx& ptx) {
    return std::ranges::count(parts, ptx.text, &EmbeddedPtx::text) != 0;
  });
  addNvccs(parts, kRelocatable);
  if (!parts.empty()) found.push_back(linkParts(parts));
  return found;
}

}  // namespace warploom::compiler
