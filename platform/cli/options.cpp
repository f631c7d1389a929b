#include "platform/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "io/numbers.hpp"
#include "platform/report/kernel_choice.hpp"
#include "platform/report/run_options.hpp"

namespace warploom::cli {
namespace {

void checkKernelChoice(const std::string& word) {
  const report::KernelChoice choice({word});
}

unsigned parseCount(const std::string& text) {
  if (const auto count = io::wholeNumberIn<unsigned>(text)) return *count;
  throw std::runtime_error("'" + text + "' is not a whole number from 0 to 4294967295");
}

void addTraceOptions(CLI::App& run, report::TraceOptions& traces) {
  CLI::Option* vcd = run.add_option("--vcd", traces.vcd,
                                    "Write waveforms for GTKWave; as FST if FILE ends in .fst")
                         ->type_name("FILE")
                         ->check(whyNoFileName);
  run.add_option("--vcd-module", traces.modules, "Only these signals, as in 'sm0'; may be repeated")
      ->type_name("PATTERN")
      ->allow_extra_args(false)
      ->check(acceptedBy(report::checkPattern))
      ->needs(vcd);
  run.add_option("--vcd-kernel", traces.kernels,
                 "Only during this kernel or launch; may be repeated")
      ->type_name("PATTERN|N")
      ->allow_extra_args(false)
      ->check(acceptedBy(checkKernelChoice))
      ->needs(vcd);
  run.add_option_function<std::string>(
         "--vcd-window",
         [&traces](const std::string& text) { traces.window = report::parseWindow(text); },
         "Only between these simulated times, as in 20us:25us")
      ->type_name("FROM:TO")
      ->check(acceptedBy(report::parseWindow))
      ->needs(vcd);
  run.add_option("--timeline", traces.timeline, "Write copies, kernels and blocks for Perfetto")
      ->type_name("FILE")
      ->check(whyNoFileName);
  run.add_option_function<std::string>(
         "--trace-limit",
         [&traces](const std::string& text) { traces.limitBytes = report::parseSize(text); },
         "End the waveforms and the timeline at this size (default: 250MB)")
      ->type_name("SIZE")
      ->check(acceptedBy(report::parseSize));
}

}  // namespace

bool isListed(const CLI::App* command) {
  return !command->get_group().empty();
}

std::string whyNoFileName(const std::string& name) {
  return name.empty() ? "a file's name cannot be empty" : "";
}

std::function<std::string(const std::string&)> acceptedBy(
    const std::function<void(const std::string&)>& parse) {
  return [parse](const std::string& text) -> std::string {
    try {
      parse(text);
      return "";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  };
}

std::string whyNoSampleCount(const std::string& text) {
  const unsigned count = io::wholeNumberIn<unsigned>(text).value_or(0);
  return count == 1 || count == 4 ? "" : "a pixel has 1 or 4 samples, not " + text;
}

CLI::Option* addCount(CLI::App& command, const std::string& name, unsigned& count,
                      const std::string& meaning) {
  return command
      .add_option_function<std::string>(
          name, [&count](const std::string& text) { count = parseCount(text); }, meaning)
      ->type_name("N")
      ->check(acceptedBy(parseCount));
}

void addTimedKernels(CLI::App& command, std::vector<std::string>& kernels) {
  command
      .add_option("--time-kernel", kernels,
                  "Time only this kernel, launch or range of launches; may be repeated")
      ->type_name("PATTERN|N|N-M")
      ->allow_extra_args(false)
      ->check(acceptedBy(checkKernelChoice))
      ->excludes("--mode");
}

void addGpuOptions(CLI::App& command, GpuChoice& chip) {
  command.add_option("--gpu", chip.gpu, "A preset or a variant file (default: g80)")
      ->type_name("NAME|FILE");
  command.add_option("--set", chip.settings, "Change one key; may be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  command
      .add_option("--policy", chip.policyFiles,
                  "C++ with policies that keys may then name; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->check(whyNoFileName);
}

void addModelOptions(CLI::App& command, RunRequest& request) {
  addGpuOptions(command, request.chip);
  command
      .add_option_function<std::string>(
          "--mode",
          [&request](const std::string& name) {
            request.mode = name == "fast" ? Mode::Fast : Mode::Timed;
          },
          "Count cycles, or only compute results (default: timed)")
      ->type_name("timed|fast")
      ->transform(CLI::IsMember({"timed", "fast"}, CLI::ignore_case).description(""));
  command.add_option("--sp", request.sp, "Run the SPs as C++, or as RTL too (default: native)")
      ->type_name("native|rtl|rtl:0,3-5");
  command.add_option("--stats", request.statistics, "Write every figure and counter as JSON")
      ->type_name("FILE")
      ->check(whyNoFileName);
  command.add_option("--report", request.report, "Write a page that shows where the time went")
      ->type_name("FILE")
      ->check(whyNoFileName);
  command
      .add_option_function<std::string>(
          "--max-cycles",
          [&request](const std::string& text) { request.maxCycles = report::parseCycles(text); },
          "Stop after this many shader cycles, and list the warps")
      ->type_name("N")
      ->check(acceptedBy(report::parseCycles));
  addTraceOptions(command, request.traces);
}

void checkModelOptions(const CLI::App& command) {
  if (command.count("--trace-limit") != 0 &&
      command.count("--vcd") + command.count("--timeline") == 0) {
    throw CLI::RequiresError("--trace-limit", "--vcd or --timeline");
  }
}

}  // namespace warploom::cli
