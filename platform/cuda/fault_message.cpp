#include "platform/cuda/fault_message.hpp"

#include "platform/check/words.hpp"
#include "platform/cuda/trap_message.hpp"
#include "platform/report/names.hpp"
#include "tlm/isa/cluster/addresses.hpp"
#include "tlm/isa/disassembler.hpp"
#include "tlm/isa/encoding.hpp"
#include "toolchain/debug_info.hpp"

namespace warploom::cuda {
namespace {

cudaError_t codeOf(WlFaultKind kind) {
  switch (kind) {
    case WL_FAULT_UNMAPPED:
    case WL_FAULT_WRITE_PROTECTED:
    case WL_FAULT_SHARED_OUT_OF_RANGE:
    case WL_FAULT_LOCAL_OUT_OF_RANGE:
    case WL_FAULT_CONSTANT_OUT_OF_RANGE:
    case WL_FAULT_BUS_ERROR: return cudaErrorIllegalAddress;
    case WL_FAULT_MISALIGNED: return cudaErrorMisalignedAddress;
    case WL_FAULT_BAD_TENSOR_MAP:
    case WL_FAULT_BAD_COPY:
    case WL_FAULT_ILLEGAL_INSTRUCTION: return cudaErrorIllegalInstruction;
    default: return cudaErrorLaunchFailure;
  }
}

std::optional<std::string> describeAsynchronous(const WlFault& fault) {
  switch (fault.kind) {
    case WL_FAULT_BAD_TENSOR_MAP:
      if (fault.address - isa::kLocalWindow < isa::kWindowBytes)
        return "the tensor map is a copy in local memory; is the argument const __grid_constant__?";
      return fmt::format(
          "the tensor map at {:#x} is not from cuTensorMapEncodeTiled, or has another number of "
          "dimensions than the copy",
          fault.address);
    case WL_FAULT_BAD_MBARRIER:
      return fmt::format(
          "the mbarrier at {:#x} {}", fault.address,
          fault.isWrite ? "got more arrivals than its phase lacks, or a count outside 1 to 2^20 - 1"
                        : "is not initialised, or not in shared memory");
    case WL_FAULT_BAD_COPY:
      if (fault.isWrite) return "a cp.async is to read more bytes than it copies";
      return "a bulk copy has a size that is no multiple of 16 or is too large, stores from a "
             "negative coordinate, or has a reduction that its elements lack";
    default: return std::nullopt;
  }
}

std::string describeKind(const WlFault& fault) {
  if (const auto text = describeAsynchronous(fault)) return *text;
  const cudaError_t code = codeOf(fault.kind);
  if (fault.kind == WL_FAULT_BAD_TEXTURE) {
    return fmt::format(
        "the texture {:#x} is unbound, destroyed, or of a kind that this fetch cannot read",
        fault.address);
  }
  if (code != cudaErrorIllegalAddress && code != cudaErrorMisalignedAddress) {
    return wlFaultText(fault.kind);
  }
  return fmt::format("{}, {} {:#x}", wlFaultText(fault.kind), fault.isWrite ? "writing" : "reading",
                     fault.address);
}

std::string describeThread(const WlFault& fault, const isa::Dim3& block) {
  return fmt::format("block {}, {}", check::nameOf({fault.blockX, fault.blockY, fault.blockZ}),
                     check::threadName(block, fault.thread));
}

std::optional<isa::Instruction> instructionAt(isa::Pc pc, const toolchain::Kernel& kernel) {
  if (pc >= kernel.code.size()) return std::nullopt;
  return isa::decode(std::span(kernel.code).subspan(pc));
}

std::string describeInstruction(isa::Pc pc, const LaunchSite& site) {
  const toolchain::Kernel& kernel = *site.kernel;
  std::string text = fmt::format("instruction {:#x}", pc * isa::kWordBytes);
  if (pc >= kernel.code.size()) return text;
  if (const auto instruction = instructionAt(pc, kernel)) {
    text += ": " + isa::disassemble(*instruction);
  }
  return text + fmt::format(" (line {} of {}){}", kernel.sourceLines.at(pc), *site.origin,
                            toolchain::adviceOnLines(kernel));
}

// The compiler makes no matrix instruction that is illegal in itself.
std::string adviceOnMatrices(const WlFault& fault, const toolchain::Kernel& kernel) {
  if (fault.kind != WL_FAULT_ILLEGAL_INSTRUCTION) return {};
  const auto instruction = instructionAt(fault.pc, kernel);
  if (!instruction || isa::unitOf(*instruction) != isa::Unit::Matrix) return {};
  return "\n  a matrix instruction needs all 32 threads of its warp, and a wgmma four whole warps";
}

// The alignment of these is not that of a type.
std::string alignmentRule(const WlFault& fault, const toolchain::Kernel& kernel) {
  if (fault.kind != WL_FAULT_MISALIGNED) return "";
  switch (instructionAt(fault.pc, kernel).value_or(isa::Instruction{}).opcode) {
    case isa::Opcode::Cpa: return "; both addresses of a cp.async are multiples of its size";
    case isa::Opcode::Bulk: return "; both addresses of a bulk copy are multiples of 16";
    case isa::Opcode::Tma:
      return "; a box starts at a multiple of 16 in its tensor and of 128 in shared memory, and a "
             "tensor map at one of 64";
    default: return "";
  }
}

std::string adviceOnPeers(const WlFault& fault, const toolchain::Kernel& kernel) {
  const std::uint64_t rank = isa::rankIn(fault.address);
  if (rank > isa::kLastRank || !kernel.features[static_cast<std::size_t>(isa::Feature::Clusters)])
    return "";
  const std::string place = fmt::format(
      "\n  that is offset {:#x} in the block of rank {}{} of the cluster",
      isa::offsetInBlock(fault.address), rank, rank == isa::kLastRank ? " or more" : "");
  if (fault.kind == WL_FAULT_BAD_MBARRIER)
    return place + "; a copy's mbarrier must be in the block that it writes";
  if (fault.kind != WL_FAULT_SHARED_OUT_OF_RANGE) return "";
  return place +
         "\n  if there is such a block and offset, the block has exited or has not started: does "
         "the cluster synchronise before and after?";
}

std::string during(const LaunchSite* site) {
  return site == nullptr ? "" : " in kernel " + report::readableName(site->kernel->name);
}

}  // namespace

Error faultError(const WlFault& fault, const LaunchSite* site) {
  const auto [code, cause] = fault.kind == WL_FAULT_TRAP
                                 ? meaningOfTrap(site == nullptr ? nullptr : site->kernel, fault.pc)
                                 : FaultMeaning{codeOf(fault.kind), describeKind(fault)};
  std::string message = fmt::format("device fault{}: {}", during(site), cause);
  if (site != nullptr) {
    message += alignmentRule(fault, *site->kernel);
    message += "\n  " + describeThread(fault, site->block);
    message += ", at " + toolchain::describeLine(*site->kernel, fault.pc);
    message += "\n  " + describeInstruction(fault.pc, *site);
    message += adviceOnMatrices(fault, *site->kernel);
    message += adviceOnPeers(fault, *site->kernel);
  }
  return {code, message, Reach::Device};
}

}  // namespace warploom::cuda
