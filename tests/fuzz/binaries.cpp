// The binary formats: nvcc's fat binaries and our own container, kernel images, and firmware.
#include <elf.h>

#include "io/error.hpp"
#include "platform/board/elf_loader.hpp"
#include "platform/compiler/fat_binary.hpp"
#include "platform/compiler/image_reader.hpp"
#include "platform/compiler/kernel_image.hpp"
#include "platform/compiler/ptx_container.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/fat_binaries.hpp"
#include "tlm/isa/disassembler.hpp"

namespace warploom::test {
namespace {

bool takeFatBinary(std::string_view input) try {
  bool hasPtx = !compiler::unpackAllPtx(input).empty();
  for (const std::string_view binary : compiler::fatBinariesIn(input))
    hasPtx |= compiler::ptxInFatBinary(binary).has_value();
  return hasPtx;
} catch (const io::Error&) {
  return false;
}

Inputs fatBinarySeeds() {
  const std::string ptx =
      ".version 9.0\n.target sm_75\n.visible .entry k()\n.maxnreg 9\n{\nret;\n}\n";
  Inputs inputs{compiler::packPtx({"k.ptx", ptx})};
  for (const Packing packing : {Plain, Lz4, Zstd}) {
    inputs.push_back(fatBinary(entry(MachineCode, 80, "code") +
                               entry(Ptx, 75, ptx, packing, "-maxrregcount=16")));
  }
  return inputs;
}

bool takeImage(std::string_view input) try {
  for (const compiler::ImageKernel& kernel : compiler::kernelsInImage(std::string(input), "fuzz"))
    isa::disassemble(kernel.code);
  return true;
} catch (const io::Error&) {
  return false;
}

Inputs imageSeeds() {
  Inputs inputs;
  for (const char* program : {"vector_add", "convolution", "histogram"})
    inputs.push_back(compiler::makeKernelImage(ptxOfProgram(program), "", smallChips()[0]).bytes);
  return inputs;
}

constexpr std::uint32_t kRamBase = 0x8000'0000;

bool takeElf(std::string_view input) try {
  std::vector<unsigned char> ram(4096);
  board::loadElfImage(std::string(input), kRamBase, ram);
  return true;
} catch (const std::runtime_error&) {
  return false;
}

Inputs elfSeeds() {
  struct {
    Elf32_Ehdr header{.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                      .e_type = ET_EXEC,
                      .e_machine = EM_RISCV,
                      .e_version = EV_CURRENT,
                      .e_entry = kRamBase,
                      .e_phoff = sizeof(Elf32_Ehdr),
                      .e_shoff = 0,
                      .e_flags = 0,
                      .e_ehsize = sizeof(Elf32_Ehdr),
                      .e_phentsize = sizeof(Elf32_Phdr),
                      .e_phnum = 2,
                      .e_shentsize = sizeof(Elf32_Shdr),
                      .e_shnum = 0,
                      .e_shstrndx = 0};
    Elf32_Phdr code{PT_LOAD, 0, kRamBase, kRamBase, 64, 64, PF_R | PF_X, 4};
    Elf32_Phdr data{PT_LOAD, 64, kRamBase + 1024, kRamBase + 1024, 16, 256, PF_R | PF_W, 4};
  } const file;
  return {{reinterpret_cast<const char*>(&file), sizeof file}};
}

}  // namespace

constinit const Target kFatBinary{"fat_binary", takeFatBinary, fatBinarySeeds};
constinit const Target kKernelImage{"kernel_image", takeImage, imageSeeds};
constinit const Target kElf{"elf", takeElf, elfSeeds};

}  // namespace warploom::test
