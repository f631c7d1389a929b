#include "platform/simulation/rtl_sps.hpp"

#include <dlfcn.h>

#include "io/messages.hpp"
#include "rtl/control_word.hpp"
#include "rtl/cosimulation.hpp"
#include "rtl/datapath_library.hpp"
#include "tlm/isa/table.hpp"

namespace warploom {
namespace {

// Of the CUDA runtime, or of the board's executable, which lies beside it.
std::filesystem::path libraryFolder() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&libraryFolder), &library) == 0)
    throw std::runtime_error("cannot find the folder of Warploom's libraries");
  return std::filesystem::canonical(library.dli_fname).parent_path();
}

rtl::DatapathLibrary loadDatapath(const report::RunOptions& options) {
  try {
    rtl::Installation installation(libraryFolder());
    if (!options.sp.rtlFolder.empty()) installation.sources = options.sp.rtlFolder;
    return {
        installation, {options.config.sm.lanesOfAnArray(), options.config.sm.spDepth}, io::tell};
  } catch (const std::runtime_error& error) {
    throw ConfigError(error.what());
  }
}

}  // namespace

RtlSps::RtlSps(const report::RunOptions& options) {
  if (options.sp.rtlSms.empty()) return;
  cosimulation_ = std::make_unique<rtl::Cosimulation>(
      [library = loadDatapath(options)] { return library.make(); }, options.sp.rtlSms);
}

RtlSps::~RtlSps() = default;

SpMaker* RtlSps::maker() {
  return cosimulation_.get();
}

std::optional<report::RtlRecord> RtlSps::record() const {
  if (!cosimulation_) return std::nullopt;
  const rtl::Coverage& coverage = cosimulation_->coverage();
  report::RtlRecord record{coverage.operations, coverage.activeLanes, {}, coverage.hasFailed};
  for (std::size_t index = 0; index < coverage.uncovered.size(); ++index) {
    const isa::OpcodeInfo& info = isa::info(static_cast<isa::Opcode>(index));
    if (info.unit == isa::Unit::Sp && !rtl::controlWordOf({.opcode = info.opcode}))
      record.uncovered[std::string(info.name)] = coverage.uncovered[index];
  }
  return record;
}

}  // namespace warploom
