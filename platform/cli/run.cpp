#include <fmt/core.h>

#include <cstdio>
#include <optional>

#include "io/messages.hpp"
#include "io/temporary_directory.hpp"
#include "platform/cli/commands.hpp"
#include "platform/cli/nvidia_software.hpp"
#include "platform/cli/outputs.hpp"
#include "platform/cli/program.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/policies/files.hpp"
#include "platform/report/run_options.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;

void warnOfUnusedModel(const RunRequest& request, bool builtHere, bool isExplained) {
  const char* consequence = !request.statistics.empty() ? ", so there are no statistics"
                            : !request.report.empty()   ? ", so there is no report"
                            : request.traces.isOn()     ? ", so nothing was traced"
                                                        : "";
  const char* cause = isExplained ? ""
                      : builtHere ? ": it made no CUDA call that needs the GPU"
                                  : ": it made no CUDA call that needs the GPU, or was built "
                                    "neither with 'warploom cc' nor with 'nvcc -cudart shared'";
  io::tellWarning(
      fmt::format("'{}' never reached the model{}{}", request.program, consequence, cause));
}

report::RunOptions optionsOf(const RunRequest& request) {
  report::RunOptions options{.config = loadChip(request.chip),
                             .mode = request.mode,
                             .strict = request.strict,
                             .statistics = request.statistics,
                             .receipt = {},
                             .traces = request.traces};
  options.sp = report::chooseSps(request.sp, options.config, options.mode);
  options.check = request.check;
  options.maxCycles = request.maxCycles;
  options.report = request.report;
  options.timedKernels = request.timedKernels;
  if (!options.timedKernels.empty()) options.mode = Mode::Fast;
  return options;
}

// The model runs in another process, which must load the policies too.
void handOverPolicies(const GpuChoice& chip, const fs::path& folder, report::RunOptions& options) {
  for (const std::string& file : chip.policyFiles)
    options.policyLibraries.push_back(policies::saveLibrary(file, folder));
}

// One of our own executables that hold the model. Either may draw.
Ending runPart(const char* name, std::vector<std::string> arguments, const GpuChoice& chip,
               report::RunOptions& options) {
  options.traces.showsGraphics = true;
  std::optional<io::TemporaryDirectory> scratch;
  if (!chip.policyFiles.empty()) handOverPolicies(chip, scratch.emplace().path(), options);

  // It finds the RTL by its own name, so that must be its whole path.
  const fs::path executable = compiler::installed(name);
  arguments.insert(arguments.begin(), executable);
  return runChild(executable, std::move(arguments), toEnvironment(options));
}

}  // namespace

Ending runProgram(const RunRequest& request) {
  report::RunOptions options = optionsOf(request);
  const fs::path program = findProgram(request.program);
  checkOutputs(options, request.chip, {"the program", program});
  refuseIfUnfit(program);

  const io::TemporaryDirectory scratch;
  options.receipt = scratch.path() / "reached the model";
  handOverPolicies(request.chip, scratch.path(), options);
  const bool isSource = isCudaSource(program);
  const fs::path executable =
      isSource ? buildExecutable(program, scratch.path(), options.config) : program;

  std::vector<std::string> arguments{request.program};
  arguments.insert(arguments.end(), request.arguments.begin(), request.arguments.end());
  auto environment = toEnvironment(options);
  const LoaderWatch loader(scratch.path());
  environment.merge(loader.environmentFor(executable));
  const Ending ending = runChild(executable, std::move(arguments), environment);
  const std::vector<std::string> detours = loader.warnings();
  for (const std::string& detour : detours) io::tellWarning(detour);
  if ((ending.signal == 0 || !detours.empty()) && !fs::exists(options.receipt)) {
    warnOfUnusedModel(request, isSource, !detours.empty());
  }
  return ending;
}

Ending bootFirmware(const RunRequest& request, const boot::BootOptions& boot) {
  report::RunOptions options = optionsOf(request);
  checkOutputs(options, request.chip, {"the program", boot.firmware},
               {"--log", boot.log == "-" ? "" : boot.log});
  return runPart("lib/warploom-boot", boot.toArguments(), request.chip, options);
}

Ending renderScene(const RunRequest& request, const render::RenderOptions& render) {
  report::RunOptions options = optionsOf(request);
  checkOutputs(options, request.chip, {"the scene", render.scene}, {"-o", render.output});
  return runPart("lib/warploom-render", render.toArguments(), request.chip, options);
}

}  // namespace warploom::cli
