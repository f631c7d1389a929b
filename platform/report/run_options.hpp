// How `warploom run` tells the CUDA runtime, inside the user's process, what to model.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "platform/report/sp_choice.hpp"
#include "platform/report/trace_options.hpp"
#include "tlm/base/mode.hpp"
#include "tlm/config/config.hpp"

namespace warploom::report {

// A file, and what messages call its user.
struct FileUse {
  const char* user = "";
  std::filesystem::path path{};
};

struct RunOptions {
  Config config;
  Mode mode = Mode::Timed;
  bool strict = false;               // refuse what the chip lacks, instead of emulating it
  std::filesystem::path statistics;  // empty: write none
  std::filesystem::path receipt;     // created when the program reaches the model; may be empty
  TraceOptions traces{};
  SpChoice sp{};
  bool check = false;              // look for the program's mistakes
  std::uint64_t maxCycles = 0;     // of the shader clock, for the whole run; 0: no limit
  std::filesystem::path report{};  // the page; empty: write none
  // As for KernelChoice. If there are any, `mode` is fast, and holds for everything else.
  std::vector<std::string> timedKernels{};
  std::vector<std::string> policyLibraries{};  // absolute paths; they hold `config.policies`

  [[nodiscard]] bool writesFiles() const {
    return !statistics.empty() || !report.empty() || traces.isOn();
  }
};

const char* nameOf(Mode mode);

// The files that the options ask for, and a `further` one unless its path is empty.
std::vector<FileUse> outputsOf(const RunOptions& options, const FileUse& further);

// The SMs that the argument of --sp names, and the RTL that WARPLOOM_RTL_DIR does. Throws
// ConfigError.
SpChoice chooseSps(const std::string& argument, const Config& config, Mode mode);

// The argument of --max-cycles. Throws ConfigError.
std::uint64_t parseCycles(const std::string& text);

// For a host of one GPU. If the chip is divided, it says on standard error which part it takes.
RunOptions onFirstInstance(RunOptions options);

void leaveReceipt(const RunOptions& options);

// The variables to set. Paths become absolute, since the program may change its directory.
std::map<std::string, std::string> toEnvironment(const RunOptions& options);

// This process's options; with no variable set, a timed g80. Throws ConfigError.
RunOptions optionsFromEnvironment();

}  // namespace warploom::report
