#include "toolchain/ptx/module_data.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <unordered_set>

#include "tlm/isa/alignment.hpp"
#include "toolchain/ptx/error.hpp"
#include "toolchain/services/layout.hpp"
#include "toolchain/services/services.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr std::uint64_t kLargestSegment = std::uint64_t{1} << 40;
constexpr std::uint64_t kLargestInitialImage = std::uint64_t{1} << 28;
constexpr unsigned kPointerBytes = 8;

bool needsStorage(const Declaration& variable) {
  return (variable.space == Space::Global || variable.space == Space::Constant) &&
         !variable.isExtern;
}

Segment segmentOf(const Declaration& variable) {
  return variable.space == Space::Constant ? Segment::Constants : Segment::Globals;
}

}  // namespace

ModuleData::ModuleData(const Module& module) {
  placeDirectory(module);
  nameFunctions(module);
  std::vector<const Declaration*> stored;
  // Initialised variables go first, so that a large zeroed array takes no room in the image.
  for (const bool zeroed : {false, true}) {
    for (const Declaration& variable : module.declarations) {
      if (needsStorage(variable) && variable.initial.empty() == zeroed) stored.push_back(&variable);
    }
  }
  for (const Declaration* variable : stored) place(*variable);
  for (const Declaration* variable : stored) initialise(module, *variable);
}

void ModuleData::placeDirectory(const Module& module) {
  const auto isService = [](const Function& function) {
    return !function.isDefined() && services::serviceNamed(function.name) != nullptr;
  };
  if (std::ranges::none_of(module.functions, isService)) return;
  variables_.push_back({std::string(services::kDirectoryName), Segment::Globals, kDirectoryOffset,
                        sizeof(services::Directory)});
  images_[static_cast<std::size_t>(Segment::Globals)].bytes = sizeof(services::Directory);
}

// From its name and length, so that another module's pointer finds the same function here or none.
// A multiple of 8, because a pointer to a member keeps a flag in its lowest bit.
void ModuleData::nameFunctions(const Module& module) {
  std::unordered_set<std::uint32_t> taken = {0};
  for (const Function& function : module.functions) {
    boost::crc_32_type crc;
    crc.process_bytes(function.name.data(), function.name.size());
    auto address = static_cast<std::uint32_t>((crc.checksum() + function.body.size()) * 8);
    while (!taken.insert(address).second) address += 8;
    addresses_.emplace(&function, address);
  }
}

std::uint64_t ModuleData::offsetOf(const Declaration& variable, unsigned line) const {
  const auto found = offsets_.find(&variable);
  if (found != offsets_.end()) return found->second;
  if (variable.isExtern) fail(line, {"variable '", variable.name, "' is declared but not defined"});
  fail(line, {"the address of '", variable.name, "' is not available here"});
}

SegmentImage& ModuleData::imageOf(const Declaration& variable) {
  return images_[static_cast<std::size_t>(segmentOf(variable))];
}

void ModuleData::place(const Declaration& variable) {
  SegmentImage& image = imageOf(variable);
  const std::uint64_t offset = roundUp(image.bytes, variable.alignment);
  image.bytes = offset + variable.bytes;
  if (image.bytes > kLargestSegment) fail(variable.line, {"the module's variables exceed 1 TiB"});
  offsets_.emplace(&variable, offset);
  variables_.push_back({std::string(variable.name), segmentOf(variable), offset, variable.bytes});
}

void ModuleData::initialise(const Module& module, const Declaration& variable) {
  if (variable.initial.empty()) return;
  std::vector<std::uint8_t>& image = imageOf(variable).initial;
  const std::uint64_t start = offsets_.at(&variable);
  if (start + variable.bytes > kLargestInitialImage) {
    fail(variable.line, {"the module's initialised variables exceed 256 MiB"});
  }
  image.resize(start + variable.bytes);

  const unsigned bytes = variable.type.bytes();
  for (const InitialValue& value : variable.initial) {
    const std::uint64_t bits = value.symbol.empty()
                                   ? bitsAs(value.literal, variable.type, variable.line)
                                   : resolveAddress(module, variable, value);
    for (unsigned byte = 0; byte < std::min(bytes, 8U); ++byte) {
      image[start + value.index * bytes + byte] = static_cast<std::uint8_t>(bits >> (8 * byte));
    }
  }
}

// The part of the address that is known now; a relocation supplies the rest.
std::uint64_t ModuleData::resolveAddress(const Module& module, const Declaration& variable,
                                         const InitialValue& value) {
  const unsigned byte = value.addressByte.value_or(0);
  const std::uint64_t position = value.index * variable.type.bytes();
  const bool fits = variable.type.bytes() == (value.addressByte ? 1 : kPointerBytes) &&
                    position >= byte && position - byte + kPointerBytes <= variable.bytes;
  if (!fits) fail(variable.line, {"an address in '", variable.name, "' needs 64 bits"});

  if (const Function* function = module.function(value.symbol)) {
    return std::uint64_t{addressOf(*function)} >> (8 * byte);
  }
  const auto found = module.variables.find(value.symbol);
  if (found == module.variables.end())
    fail(variable.line, {"'", value.symbol, "' is not declared"});
  const Declaration& target = *found->second;
  const std::uint64_t offset = offsetOf(target, variable.line) + value.literal.bits;
  if (byte == 0 && (value.generic || target.space == Space::Global)) {
    imageOf(variable).relocations.push_back({offsets_.at(&variable) + position, segmentOf(target)});
  }
  return offset >> (8 * byte);
}

}  // namespace warploom::toolchain::ptx
