#include "platform/report/run_options.hpp"

#include <cstdio>
#include <fstream>
#include <string_view>

#include "io/messages.hpp"
#include "io/numbers.hpp"
#include "platform/policies/loader.hpp"
#include "platform/report/environment.hpp"
#include "tlm/config/instances.hpp"
#include "tlm/config/load.hpp"

namespace warploom::report {
namespace {

constexpr const char* kConfig = "WARPLOOM_CONFIG";
constexpr const char* kPolicies = "WARPLOOM_POLICIES";
constexpr const char* kMode = "WARPLOOM_MODE";
constexpr const char* kStrict = "WARPLOOM_STRICT";
constexpr const char* kCheck = "WARPLOOM_CHECK";
constexpr const char* kMaxCycles = "WARPLOOM_MAX_CYCLES";
constexpr const char* kStatistics = "WARPLOOM_STATS";
constexpr const char* kReport = "WARPLOOM_REPORT";
constexpr const char* kTimedKernels = "WARPLOOM_TIMED_KERNELS";
constexpr const char* kReceipt = "WARPLOOM_RECEIPT";
constexpr const char* kSp = "WARPLOOM_SP";
constexpr const char* kRtlFolder = "WARPLOOM_RTL_DIR";

Mode modeNamed(const std::string& name) {
  if (name.empty() || name == nameOf(Mode::Timed)) return Mode::Timed;
  if (name == nameOf(Mode::Fast)) return Mode::Fast;
  throw ConfigError(std::string(kMode) + " is '" + name + "'; it must be timed or fast");
}

}  // namespace

const char* nameOf(Mode mode) {
  return mode == Mode::Timed ? "timed" : "fast";
}

std::vector<FileUse> outputsOf(const RunOptions& options, const FileUse& further) {
  std::vector<FileUse> outputs{{"--stats", options.statistics},
                               {"--report", options.report},
                               {"--vcd", options.traces.vcd},
                               {"--timeline", options.traces.timeline},
                               further};
  std::erase_if(outputs, [](const FileUse& output) { return output.path.empty(); });
  return outputs;
}

SpChoice chooseSps(const std::string& argument, const Config& config, Mode mode) {
  SpChoice choice{parseRtlSms(argument, config, mode), variable(kRtlFolder)};
  if (!choice.rtlSms.empty() && isDivided(config))
    throw ConfigError("--sp rtl needs a whole chip, and mig.instances divides it");
  return choice;
}

RunOptions onFirstInstance(RunOptions options) {
  if (!isDivided(options.config)) return options;
  options.config = instancesOf(options.config).front();
  io::tell("mig.instances divides the chip; this runs on the first, " + options.config.device.name);
  return options;
}

std::uint64_t parseCycles(const std::string& text) {
  const std::uint64_t cycles = io::wholeNumberIn<std::uint64_t>(text).value_or(0);
  if (cycles == 0) throw ConfigError("'" + text + "' is not a number of cycles, from 1 up");
  return cycles;
}

void leaveReceipt(const RunOptions& options) {
  if (!options.receipt.empty()) std::ofstream(options.receipt).close();
}

std::map<std::string, std::string> toEnvironment(const RunOptions& options) {
  std::map<std::string, std::string> variables{
      {kConfig, toToml(options.config)},
      {kPolicies, joinLines(options.policyLibraries)},
      {kMode, nameOf(options.mode)},
      {kSp, options.sp.rtlSms.empty() ? "" : "rtl:" + listOf(options.sp.rtlSms)},
      {kRtlFolder, absoluteOrEmpty(options.sp.rtlFolder)},
      {kStrict, options.strict ? "1" : ""},
      {kCheck, options.check ? "1" : ""},
      {kMaxCycles, options.maxCycles != 0 ? std::to_string(options.maxCycles) : ""},
      {kStatistics, absoluteOrEmpty(options.statistics)},
      {kReport, absoluteOrEmpty(options.report)},
      {kTimedKernels, joinLines(options.timedKernels)},
      {kReceipt, absoluteOrEmpty(options.receipt)}};
  variables.merge(toEnvironment(options.traces));
  return variables;
}

RunOptions optionsFromEnvironment() {
  const std::string toml = variable(kConfig);
  const std::vector<std::string> libraries = linesOf(variable(kPolicies));
  const auto added = policies::loadLibraries(libraries);
  RunOptions options{
      .config = toml.empty() ? loadConfig("g80", {}, added) : parseConfig(toml, kConfig, added),
      .mode = modeNamed(variable(kMode)),
      .strict = variable(kStrict) == "1",
      .statistics = variable(kStatistics),
      .receipt = variable(kReceipt),
      .traces = traceOptionsFromEnvironment()};
  options.policyLibraries = libraries;
  options.report = variable(kReport);
  options.timedKernels = linesOf(variable(kTimedKernels));
  options.check = variable(kCheck) == "1";
  if (const std::string limit = variable(kMaxCycles); !limit.empty())
    options.maxCycles = parseCycles(limit);
  if (const std::string sp = variable(kSp); !sp.empty())
    options.sp =
        chooseSps(sp, options.config, options.timedKernels.empty() ? options.mode : Mode::Timed);
  return options;
}

}  // namespace warploom::report
