#include "platform/check/words.hpp"

#include <fmt/core.h>

#include <bit>
#include <boost/core/demangle.hpp>
#include <cstring>

#include "platform/report/text.hpp"

namespace warploom::check {
namespace {

using isa::OperandKind;

// Further from every allocation, a pointer is taken to be wild.
constexpr std::uint64_t kReach = 1U << 20;
constexpr std::uint64_t kNullPage = 4096;

std::string_view nameOf(OperandKind space) {
  switch (space) {
    case OperandKind::Shared: return "shared";
    case OperandKind::Local: return "local";
    case OperandKind::Constant: return "constant";
    default: return "global";
  }
}

std::string byteCount(std::uint64_t bytes) {
  return report::counted(bytes, "byte", "bytes");
}

// A function's variable is known by its last name.
std::string variableName(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::string name = boost::core::demangle(symbol.c_str());
  const auto scope = symbol.starts_with("_ZZ") ? name.rfind("::") : std::string::npos;
  return scope == std::string::npos ? name : name.substr(scope + 2);
}

std::string nameOf(const Object& object) {
  if (object.space == OperandKind::Local) return "the kernel's local variables";
  const std::string_view kind = object.isDynamic                      ? "dynamic shared"
                                : object.space == OperandKind::Global ? "device"
                                                                      : nameOf(object.space);
  return fmt::format("the {} variable {}", kind, variableName(object.name));
}

std::string argumentInto(const Region& region, const Surroundings& around) {
  const auto& parameters = around.kernel.kernel().parameters;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const auto pointer = around.pointerAmongArguments(parameters[i].offset);
    if (parameters[i].bytes == sizeof *pointer && pointer && region.holds(*pointer))
      return fmt::format(", argument {}", i + 1);
  }
  return "";
}

std::string nameOf(const Region& region, OperandKind space, const Surroundings& around) {
  const std::string size = byteCount(region.bytes);
  if (const Allocation* allocation = region.allocation) {
    const std::string title =
        allocation->number != 0 ? fmt::format("allocation {}", allocation->number) : "heap block";
    return fmt::format("{}{} ({} from {} at {:#x}{})",
                       allocation->isFreed       ? "the freed "
                       : allocation->number == 0 ? "the "
                                                 : "",
                       title, size, allocation->call, region.start, argumentInto(region, around));
  }
  if (region.object != nullptr) return fmt::format("{} ({})", nameOf(*region.object), size);
  return fmt::format("{} memory ({})", nameOf(space), size);
}

std::string placeWithin(const Region& region, std::int64_t offset, unsigned bytes) {
  const auto size = static_cast<std::int64_t>(region.bytes);
  if (offset < 0) return fmt::format("{} before the start of", byteCount(-offset));
  if (offset >= size) {
    return fmt::format("offset {}, {} past the end of", offset, byteCount(offset - size));
  }
  if (offset + bytes <= size) return fmt::format("offset {} of", offset);
  return fmt::format("offset {}, reaching {} past the end of", offset,
                     byteCount(offset + bytes - size));
}

}  // namespace

std::optional<Region> Surroundings::regionOf(const Object& object, OperandKind space) const {
  Region region{.start = object.offset,
                .bytes = object.isDynamic ? launch.dynamicSharedBytes : object.bytes,
                .object = &object};
  if (space == OperandKind::Global && object.space == OperandKind::Constant) {
    region.start += launch.constantsAddress;
  } else if (space != object.space) {
    return std::nullopt;
  } else if (space == OperandKind::Global) {
    region.start += launch.globalsAddress;
  }
  return region;
}

std::optional<Region> Surroundings::variableHolding(Address address) const {
  for (const Object& object : kernel.objects()) {
    const auto region = regionOf(object, address.space);
    if (region && region->holds(address.value)) return region;
  }
  return std::nullopt;
}

Region Surroundings::whole(OperandKind space) const {
  return {.bytes = space == OperandKind::Shared  ? launch.sharedBytes
                   : space == OperandKind::Local ? launch.localBytesPerThread
                                                 : launch.constantsBytes};
}

std::optional<std::uint64_t> Surroundings::pointerAmongArguments(unsigned offset) const {
  std::uint64_t pointer = 0;
  if (offset + sizeof pointer > launch.parameters.size()) return std::nullopt;
  std::memcpy(&pointer, &launch.parameters[offset], sizeof pointer);
  return pointer;
}

std::string Surroundings::describe(Address address, unsigned bytes,
                                   std::optional<Region> region) const {
  const bool isGlobal = address.space == OperandKind::Global;
  const std::string start = fmt::format("{} {:#x}", nameOf(address.space), address.value);
  if (!region) region = variableHolding(address);
  if (!region && !isGlobal) region = whole(address.space);
  if (const Allocation* near = region ? nullptr : atlas.nearest(address.value, kReach))
    region = Region{near->address, near->bytes, near};
  if (!region) return start + (address.value < kNullPage ? ", through a null pointer" : "");

  // The other spaces' addresses wrap at 32 bits.
  const std::uint64_t distance = address.value - region->start;
  const std::int64_t offset =
      isGlobal ? static_cast<std::int64_t>(distance) : static_cast<std::int32_t>(distance);
  return fmt::format("{}: {} {}", start, placeWithin(*region, offset, bytes),
                     nameOf(*region, address.space, *this));
}

std::string nameOf(const isa::Dim3& index) {
  return fmt::format("({}, {}, {})", index.x, index.y, index.z);
}

std::string threadName(const isa::Dim3& size, unsigned thread) {
  return "thread " + nameOf({thread % size.x, thread / size.x % size.y, thread / size.x / size.y});
}

std::string whoAndWhere(const Step& step, unsigned thread, isa::Pc pc) {
  return fmt::format("block {}, {}, at {}", nameOf(step.block().index),
                     threadName(step.launch().block, thread), step.kernel.lineAt(pc));
}

std::string numbered(std::string_view noun, std::uint64_t mask, unsigned first) {
  std::string text = std::string(noun) + (std::has_single_bit(mask) ? "" : "s");
  for (std::string_view separator = " "; mask != 0; separator = ", ") {
    const unsigned start = isa::lowestBit(mask);
    const unsigned length = std::countr_one(mask >> start);
    text += fmt::format("{}{}", separator, first + start);
    if (length > 1) text += fmt::format("-{}", first + start + length - 1);
    mask &= ~isa::firstLanes(start + length);
  }
  return text;
}

}  // namespace warploom::check
