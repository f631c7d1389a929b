#include "platform/compiler/kernel_image.hpp"

#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <cstring>
#include <limits>

#include "firmware/include/warploom/image.h"
#include "firmware/include/warploom/packets.h"
#include "platform/compiler/compiler.hpp"
#include "platform/compiler/features.hpp"
#include "platform/report/names.hpp"
#include "tlm/isa/alignment.hpp"
#include "toolchain/ptx_module.hpp"
#include "toolchain/stack.hpp"

namespace warploom::compiler {
namespace {

static_assert(std::endian::native == std::endian::little, "structures are written as they are");

using toolchain::Segment;

WlSegment numberOf(Segment segment) {
  return segment == Segment::Globals ? WL_SEGMENT_GLOBALS : WL_SEGMENT_CONSTANTS;
}

// The name as the source has it, unless that is another's too, as with overloads.
std::string nameAmong(const std::vector<std::string>& symbols, const std::string& symbol) {
  const std::string name = report::readableName(symbol);
  return std::ranges::count(symbols, name, report::readableName) == 1 ? name : symbol;
}

class ImageWriter {
 public:
  ImageWriter(std::string_view ptx, const std::string& origin, const Config& config)
      : module_(ptx, origin), origin_(origin), config_(config) {}

  KernelImage write() && {
    header_.magic = WL_IMAGE_MAGIC;
    header_.version = WL_IMAGE_VERSION;
    header_.isaVersion = isa::kVersion;
    header_.warpSize = config_.sm.warpSize;
    header_.addressBits = addressBitsOfCode(config_);
    image_.bytes.resize(sizeof header_);
    addKernels();
    addVariables();
    addData();
    header_.bytes = word(image_.bytes.size());
    storeHeader();
    return std::move(image_);
  }

 private:
  // The checksum covers most of the header, so that goes in first.
  void storeHeader() {
    std::string& bytes = image_.bytes;
    std::memcpy(bytes.data(), &header_, sizeof header_);
    boost::crc_32_type crc;
    crc.process_block(bytes.data() + WL_IMAGE_CHECKED_FROM, bytes.data() + bytes.size());
    header_.checksum = crc.checksum();
    std::memcpy(bytes.data(), &header_, sizeof header_);
  }

  [[nodiscard]] std::uint32_t word(std::uint64_t value) const {
    if (value > std::numeric_limits<std::uint32_t>::max()) {
      throw Error(origin_ + " is too large for a kernel image, which holds less than 4 GiB");
    }
    return value;
  }

  template <typename Entry>
  WlImageTable addTable(const Entry* entries, std::size_t count) {
    image_.bytes.resize(roundUp(image_.bytes.size(), WL_IMAGE_ALIGNMENT));
    const WlImageTable table = {word(image_.bytes.size()), word(count)};
    if (count != 0) {
      image_.bytes.append(reinterpret_cast<const char*>(entries), count * sizeof(Entry));
    }
    return table;
  }

  template <typename Entry>
  WlImageTable addTable(const std::vector<Entry>& entries) {
    return addTable(entries.data(), entries.size());
  }

  WlImageTable addName(const std::string& name) { return addTable(name.c_str(), name.size() + 1); }

  void noteFeatures(const toolchain::Kernel& kernel, const std::string& name) {
    const FeatureUse use = featuresOf(kernel, config_);
    header_.features |= use.required;
    for (const char* key : use.lacking) warnOfLack(name, key);
  }

  void noteNeeds(const toolchain::Needs& needs, const std::string& name) {
    if (needs.printing || needs.heap) {
      throw Error("kernel " + name + " calls " + (needs.printing ? "printf" : "malloc or free") +
                  ", which the CUDA runtime serves; firmware that loads an image has none");
    }
    if (needs.stack && !config_.features.recursion) warnOfLack(name, "recursion");
    if (needs.functionPointers && !config_.features.functionPointers) {
      warnOfLack(name, "function_pointers");
    }
  }

  void warnOfLack(const std::string& name, const char* key) {
    image_.warnings.push_back("kernel " + name + " uses what this chip lacks (features." + key +
                              " = false); it will run, but not with the real chip's timing");
  }

  WlImageKernel addKernel(const toolchain::Kernel& kernel, const std::string& name) {
    if (kernel.localBytes > config_.limits.localBytes) {
      throw Error("kernel " + name + " needs " + std::to_string(kernel.localBytes) +
                  " bytes of local memory with its spills, but limits.local_bytes is " +
                  std::to_string(config_.limits.localBytes));
    }
    if (kernel.cluster.isRequired || kernel.cluster.size[0] != 0) {
      throw Error("kernel " + name +
                  " has __cluster_dims__, which a kernel image cannot hold; give the size to "
                  "wlLaunchWith instead");
    }
    noteFeatures(kernel, name);
    noteNeeds(kernel.needs, name);
    std::vector<WlImageParameter> parameters;
    parameters.reserve(kernel.parameters.size());
    for (const auto& [offset, bytes] : kernel.parameters) parameters.push_back({offset, bytes});

    code_.resize(roundUp(code_.size(), WL_CODE_ALIGNMENT / isa::kWordBytes));
    const std::uint32_t codeOffset = word(code_.size() * isa::kWordBytes);
    code_.insert(code_.end(), kernel.code.begin(), kernel.code.end());
    return {.name = addName(name),
            .parameters = addTable(parameters),
            .parameterBytes = kernel.parameterBytes,
            .codeOffset = codeOffset,
            .codeWords = word(kernel.code.size()),
            .registers = kernel.registers,
            .sharedBytes = kernel.sharedBytes,
            .localBytes = localBytesWithStack(kernel, toolchain::kDefaultStackBytes, config_),
            .maxThreads = kernel.maxThreads};
  }

  void addKernels() {
    const std::vector<std::string> symbols = module_.kernelNames();
    if (symbols.empty()) throw Error("there is no kernel in " + origin_);
    std::vector<WlImageKernel> kernels;
    kernels.reserve(symbols.size());
    for (const std::string& symbol : symbols) {
      kernels.push_back(addKernel(module_.compile(symbol, config_), nameAmong(symbols, symbol)));
    }
    header_.kernels = addTable(kernels);
    const std::uint32_t bytes = word(code_.size() * isa::kWordBytes);
    header_.segments[WL_SEGMENT_CODE] = {{addTable(code_).offset, bytes}, bytes};
  }

  void addVariables() {
    std::vector<std::string> symbols;
    for (const toolchain::Variable& variable : module_.variables()) {
      symbols.push_back(variable.name);
    }
    std::vector<WlImageVariable> variables;
    for (const auto& [symbol, segment, offset, bytes] : module_.variables()) {
      variables.push_back(
          {addName(nameAmong(symbols, symbol)), numberOf(segment), word(offset), word(bytes)});
    }
    header_.variables = addTable(variables);
  }

  void addData() {
    std::vector<WlImageRelocation> relocations;
    for (const Segment segment : {Segment::Globals, Segment::Constants}) {
      const toolchain::SegmentImage& data = module_.image(segment);
      const std::uint32_t bytes = word(data.bytes);
      std::vector<std::uint8_t> initial = data.initial;
      for (const auto& [offset, target] : data.relocations) {
        initial.resize(std::max(initial.size(), offset + sizeof(std::uint64_t)));
        relocations.push_back({numberOf(segment), word(offset), numberOf(target)});
      }
      header_.segments[numberOf(segment)] = {addTable(initial), bytes};
    }
    header_.relocations = addTable(relocations);
  }

  const toolchain::PtxModule module_;
  const std::string& origin_;
  const Config& config_;
  WlImageHeader header_{};
  std::vector<std::uint64_t> code_;
  KernelImage image_;
};

}  // namespace

KernelImage makeKernelImage(std::string_view ptx, const std::string& origin, const Config& config) {
  return ImageWriter(ptx, origin, config).write();
}

}  // namespace warploom::compiler
