#include <CLI/CLI.hpp>

#include "io/numbers.hpp"
#include "platform/cli/options.hpp"
#include "platform/cli/sweep.hpp"
#include "platform/report/run_options.hpp"
#include "platform/sweep/slurm.hpp"
#include "platform/sweep/study.hpp"

namespace warploom::cli {

void addSweepOptions(CLI::App& command, SweepRequest& request) {
  const auto addList = [&](const char* name, std::vector<std::string>& list, const char* value,
                           const std::string& meaning) {
    return command.add_option(name, list, meaning + "; may be repeated")
        ->type_name(value)
        ->allow_extra_args(false);
  };
  const auto addChoice = [&](const char* name, std::string& choice, const std::string& usual,
                             const std::string& other, const std::string& meaning) {
    command.add_option(name, choice, meaning + " (default: " + usual + ")")
        ->type_name(usual + '|' + other)
        ->transform(CLI::IsMember(std::vector{usual, other}, CLI::ignore_case).description(""));
  };

  command
      .add_option("--out", request.out, "The folder for results.csv, report.html and each point")
      ->type_name("DIR")
      ->check(whyNoFileName)
      ->required();
  addList("--vary", request.variations, "KEY=A,B,C", "Try each of these values")
      ->check(acceptedBy(sweep::parseVariation));
  addList("--vary-alone", request.loneVariations, "KEY=A,B,C",
          "The same, but while other such keys have their first values")
      ->check(acceptedBy(sweep::parseVariation));
  addList("--gpu", request.gpus, "NAME|FILE,...", "Presets or variant files (default: g80)");
  addList("--set", request.settings, "KEY=VALUE", "Change one key at every point")
      ->check(acceptedBy(sweep::keyOf));
  addList("--policy", request.policyFiles, "FILE", "C++ with policies that keys may then name")
      ->check(whyNoFileName);
  addList("--program", request.morePrograms, "'PROGRAM ARGS'", "One more program to run");
  addList("--input", request.inputs, "PATH", "A file or folder that the programs read")
      ->check(whyNoFileName);
  command.add_option("--size", request.size, "Pixels of every frame; the key frame.size")
      ->type_name("WxH");
  command.add_option("--samples", request.samples, "Samples in a pixel; the key frame.samples")
      ->type_name("N")
      ->check(whyNoSampleCount);
  addList("--param", request.parameters, "NAME=VALUE",
          "Set a parameter of the scenes, the key scene.NAME");
  addChoice("--mode", request.mode, "timed", "fast", "Count cycles, or only compute results");
  addTimedKernels(command, request.timedKernels);
  command
      .add_option("--max-cycles", request.maxCycles, "Stop a point after this many shader cycles")
      ->type_name("N")
      ->check(acceptedBy(report::parseCycles));
  command.add_option("--timeout", request.timeout, "Stop a point after this long, as in 90s or 2h")
      ->type_name("TIME")
      ->check(acceptedBy(sweep::parseSeconds));
  command.add_flag("--retry", request.retries, "Run again the points that failed or timed out");
  addCount(command, "--jobs", request.jobs, "Points at a time (default: one for each core)")
      ->check([](const std::string& text) -> std::string {
        return io::wholeNumberIn<unsigned>(text) == 0U ? "it must be at least 1" : "";
      });
  addChoice("--launcher", request.launcher, "local", "slurm", "Where the points run");
  addList("--sbatch", request.sbatchOptions, "OPTION", "One for sbatch, as in --sbatch=--time=30")
      ->check(acceptedBy(sweep::slurm::checkOption));
  command
      .add_option("PROGRAM", request.operand,
                  "A .cu file, an executable, a model, or the .toml of a scene or a study")
      ->type_name("");
  command.footer(
      "Everything after a program is passed to it. The same command resumes a sweep that was "
      "stopped.\nThe exit status is 0 if every point is ok, and 1 if some are not.");
}

}  // namespace warploom::cli
