#include "platform/board/elf_loader.hpp"

#include <fmt/core.h>
#include <libelf.h>

#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>

#include "io/input_file.hpp"
#include "platform/board/memory_map.hpp"

namespace warploom::board {
namespace {

constexpr const char* kTruncated = "it is truncated";

void require(bool condition, const std::string& otherwise) {
  if (!condition) throw std::runtime_error(otherwise);
}

// These come first, since libelf takes a file that fails them for some other kind.
void checkIdentity(const std::string& image) {
  require(image.starts_with(ELFMAG), "it is not an ELF file");
  require(image.size() >= sizeof(Elf32_Ehdr), kTruncated);
  require(image[EI_CLASS] == ELFCLASS32,
          "it is not a 32-bit ELF file; build it with -march=rv32imac -mabi=ilp32");
  require(image[EI_DATA] == ELFDATA2LSB, "it is not little-endian");
}

void checkHeader(const Elf32_Ehdr& header, std::size_t fileBytes) {
  require(header.e_machine == EM_RISCV,
          fmt::format("it is for machine {}, not for RISC-V", header.e_machine));
  require(header.e_type == ET_EXEC, "it is not a linked executable");
  require((header.e_flags & EF_RISCV_FLOAT_ABI) == EF_RISCV_FLOAT_ABI_SOFT,
          "it needs floating-point registers; build it with -march=rv32imac -mabi=ilp32");
  const AddressRange file{0, fileBytes};
  require(file.holds(header.e_phoff, header.e_phnum * sizeof(Elf32_Phdr)) &&
              file.holds(header.e_shoff, header.e_shnum * sizeof(Elf32_Shdr)),
          kTruncated);
  require(header.e_phoff % alignof(Elf32_Phdr) == 0, "its table of segments is misaligned");
}

std::span<const Elf32_Phdr> segmentsOf(Elf* elf) {
  std::size_t count = 0;
  const Elf32_Phdr* segments = elf32_getphdr(elf);
  require(segments != nullptr && elf_getphdrnum(elf, &count) == 0, "it has no segments");
  return {segments, count};
}

}  // namespace

std::uint32_t loadElfImage(std::string image, std::uint64_t base, std::span<unsigned char> ram) {
  const AddressRange range{base, ram.size()};
  checkIdentity(image);
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(image.data(), image.size()), elf_end);
  const Elf32_Ehdr* header = elf32_getehdr(elf.get());
  require(header != nullptr, "its ELF header is damaged");
  checkHeader(*header, image.size());

  const std::string outside =
      fmt::format("outside RAM, which is {:#010x} to {:#010x}", range.base, range.last());
  for (const Elf32_Phdr& segment : segmentsOf(elf.get())) {
    if (segment.p_type != PT_LOAD || segment.p_memsz == 0) continue;
    require(segment.p_filesz <= segment.p_memsz, "a segment has more contents than room");
    require(range.holds(segment.p_paddr, segment.p_memsz),
            fmt::format("its segment of {} bytes at {:#010x} lies {}", segment.p_memsz,
                        segment.p_paddr, outside));
    if (segment.p_filesz == 0) continue;
    require(AddressRange{0, image.size()}.holds(segment.p_offset, segment.p_filesz), kTruncated);
    std::memcpy(&ram[segment.p_paddr - range.base], &image[segment.p_offset], segment.p_filesz);
  }
  require(range.holds(header->e_entry, 2),
          fmt::format("its entry, {:#010x}, lies {}", header->e_entry, outside));
  return header->e_entry;
}

std::uint32_t loadElf(const std::filesystem::path& file, std::uint64_t base,
                      std::span<unsigned char> ram) {
  io::requirePlainFile(file);
  std::string image = io::readFile(file);
  try {
    return loadElfImage(std::move(image), base, ram);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot boot '{}': {}", file.string(), error.what()));
  }
}

}  // namespace warploom::board
