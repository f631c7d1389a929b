#include "platform/compiler/image_reader.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "firmware/include/warploom/loader.h"
#include "io/input_file.hpp"
#include "platform/compiler/compiler.hpp"
#include "tlm/isa/instruction.hpp"

namespace warploom::compiler {

std::vector<ImageKernel> readKernelImage(const std::filesystem::path& file) {
  return kernelsInImage(io::readFile(file), file);
}

std::vector<ImageKernel> kernelsInImage(const std::string& bytes, const std::string& origin) {
  // Aligned as the loader needs, and long enough for a header.
  std::vector<std::uint64_t> words(std::max(bytes.size(), sizeof(WlImageHeader)) / 8 + 1);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  const auto* start = reinterpret_cast<const std::uint8_t*>(words.data());
  const auto& header = *reinterpret_cast<const WlImageHeader*>(start);

  WlCapabilities anyChip{};
  anyChip.isaVersion = isa::kVersion;
  anyChip.warpSize = header.warpSize;
  anyChip.features = header.features;
  anyChip.addressBits = header.addressBits;
  const WlImage image = {start, start + bytes.size()};
  if (const char* problem = wlCheckImage(&image, &anyChip)) {
    throw Error("cannot use " + origin + ": " + problem);
  }

  const auto* entries = reinterpret_cast<const WlImageKernel*>(start + header.kernels.offset);
  std::vector<ImageKernel> kernels;
  for (const WlImageKernel& entry : std::span(entries, header.kernels.count)) {
    const std::uint64_t* code =
        &words[(header.segments[WL_SEGMENT_CODE].initial.offset + entry.codeOffset) / 8];
    kernels.push_back({&bytes[entry.name.offset], entry, {code, code + entry.codeWords}});
  }
  return kernels;
}

}  // namespace warploom::compiler
