#include "toolchain/ptx/kernel_layout.hpp"

#include <algorithm>
#include <string>

#include "tlm/config/occupancy.hpp"
#include "tlm/isa/alignment.hpp"
#include "tlm/isa/instruction.hpp"
#include "toolchain/ptx/error.hpp"

namespace warploom::toolchain::ptx {
namespace {

// Programs cast a dynamic array to whatever type they need.
constexpr unsigned kWidestAccess = 16;

}  // namespace

void requireRoom(unsigned line, std::string_view what, std::uint64_t bytes, std::string_view key,
                 std::uint64_t limit) {
  if (bytes <= limit) return;
  fail(line,
       {what, " need ", std::to_string(bytes), " bytes, but ", key, " is ", std::to_string(limit)});
}

KernelLayout::KernelLayout(const Function& kernel, const Config& config) : config_(config) {
  for (const Declaration* parameter : kernel.parameters) {
    if (parameter->space != Space::Param)
      fail(parameter->line, {"a kernel's parameters are .param"});
    const std::uint64_t offset = roundUp(parameterBytes_, parameter->alignment);
    requireRoom(parameter->line, "the kernel's arguments", offset + parameter->bytes,
                "limits.parameter_bytes", config.limits.parameterBytes);
    parameters_.push_back({static_cast<unsigned>(offset), static_cast<unsigned>(parameter->bytes)});
    parameterBytes_ = static_cast<unsigned>(offset + parameter->bytes);
    sharedOffsets_.emplace(parameter, isa::kParameterOffset + offset);
  }
  sharedEnd_ = std::max(isa::kParameterOffset + parameterBytes_, argumentArea());
}

std::uint64_t KernelLayout::sharedOffset(const Declaration& variable) {
  const std::uint64_t offset = roundUp(sharedEnd_, std::max(variable.alignment, 4U));
  const auto [entry, isNew] = sharedOffsets_.emplace(&variable, offset);
  if (isNew) {
    sharedEnd_ = offset + variable.bytes;
    requireRoom(variable.line, "the kernel's arguments and shared variables",
                sharedEnd_ - argumentArea(), "shared.bytes", config_.shared.bytes);
  }
  return entry->second;
}

std::uint64_t KernelLayout::scratchOffset(unsigned line, unsigned words) {
  Declaration& scratch = scratch_[words];
  scratch.line = line;
  scratch.bytes = 4 * words;
  scratch.alignment = words == 1 ? 4 : 8;
  return sharedOffset(scratch);
}

void KernelLayout::alignDynamicShared(unsigned alignment) {
  dynamicAlignment_ = std::max({dynamicAlignment_, alignment, kWidestAccess});
}

unsigned KernelLayout::argumentArea() const {
  return argumentAreaOf(config_, parameterBytes_);
}

unsigned KernelLayout::sharedBytes() const {
  return static_cast<unsigned>(roundUp(sharedEnd_, dynamicAlignment_));
}

std::uint64_t KernelLayout::pushLocal(const Declaration& variable) {
  const std::uint64_t offset = roundUp(localTop_, variable.alignment);
  localTop_ = roundUp(offset + variable.bytes, 4);
  requireRoom(variable.line, "a thread's local variables", localTop_, "limits.local_bytes",
              config_.limits.localBytes);
  localAlignment_ = std::max(localAlignment_, variable.alignment);
  localPeak_ = std::max(localPeak_, static_cast<unsigned>(localTop_));
  return offset;
}

}  // namespace warploom::toolchain::ptx
