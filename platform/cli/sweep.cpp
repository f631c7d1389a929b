#include "platform/cli/sweep.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <sstream>
#include <system_error>

#include "io/input_file.hpp"
#include "io/messages.hpp"
#include "io/temporary_directory.hpp"
#include "platform/cli/commands.hpp"
#include "platform/cli/nvidia_software.hpp"
#include "platform/cli/program.hpp"
#include "platform/compiler/words.hpp"
#include "platform/policies/files.hpp"
#include "platform/report/run_options.hpp"
#include "platform/sweep/processes.hpp"
#include "platform/sweep/run_task.hpp"
#include "platform/sweep/scenes.hpp"
#include "platform/sweep/study_file.hpp"
#include "platform/sweep/sweep.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr int kSomePointsFailed = 1;

void append(Words& list, const Words& more) {
  list.insert(list.end(), more.begin(), more.end());
}

// A file's name may hold a comma.
Words gpusIn(const Words& lists) {
  Words gpus;
  for (const std::string& list : lists) {
    std::error_code absent;
    const char separator = fs::exists(list, absent) ? '\0' : ',';
    std::istringstream names(list + separator);
    for (std::string name; std::getline(names, name, separator);) gpus.push_back(name);
  }
  return gpus;
}

bool isStudy(const std::string& operand) {
  return io::extensionOf(operand) == ".toml" && !sweep::isSceneFile(operand);
}

sweep::Program programOf(const std::string& file, Words arguments) {
  sweep::Program program{
      .name = "", .file = file, .arguments = std::move(arguments), .folder = fs::current_path()};
  program.isScene = !takesArguments(file);
  program.name = defaultName(program);
  return program;
}

void addPrograms(sweep::Study& study, const SweepRequest& request) {
  for (const std::string& line : request.morePrograms) {
    const Words words = compiler::splitWords(line);
    if (words.empty()) throw std::runtime_error("--program cannot be empty");
    study.programs.push_back(programOf(words[0], {words.begin() + 1, words.end()}));
  }
  if (!request.operand.empty() && !isStudy(request.operand)) {
    study.programs.push_back(programOf(request.operand, request.arguments));
    if (std::ranges::any_of(request.arguments, [](const std::string& word) {
          return word == "--vary" || word.starts_with("--vary=");
        })) {
      io::tellWarning("--vary comes after the program, so it is the program's");
    }
  }
  if (study.programs.empty()) {
    throw std::runtime_error("there is no program to run; see 'warploom sweep --help'");
  }
  for (sweep::Program& program : study.programs) {
    for (const fs::path input : request.inputs) {
      const bool isSame = input.is_absolute() || program.folder == fs::current_path();
      program.inputs.push_back(isSame ? input
                                      : fs::absolute(input).lexically_relative(program.folder));
    }
  }
}

sweep::Study studyOf(const SweepRequest& request) {
  sweep::Study study =
      isStudy(request.operand) ? sweep::readStudy(request.operand) : sweep::Study();
  addPrograms(study, request);
  if (study.title.empty()) {
    for (const sweep::Program& program : study.programs) {
      study.title += (study.title.empty() ? "Sweep of " : ", ") + program.name;
    }
  }
  for (const std::string& text : request.variations)
    study.axes.push_back(sweep::parseVariation(text));
  for (const std::string& text : request.loneVariations)
    study.axes.emplace_back(sweep::parseVariation(text)).isAlone = true;
  append(study.settings, request.settings);
  if (!request.size.empty()) study.settings.push_back(sweep::kSizeKey + ('=' + request.size));
  if (!request.samples.empty())
    study.settings.push_back(sweep::kSamplesKey + ('=' + request.samples));
  for (const std::string& parameter : request.parameters)
    study.settings.push_back(std::string(sweep::kParameterPrefix) + parameter);
  append(study.policies, request.policyFiles);
  if (!request.gpus.empty()) study.gpus = gpusIn(request.gpus);
  if (!request.mode.empty() || !request.timedKernels.empty()) {
    study.mode = request.mode == "fast" ? Mode::Fast : Mode::Timed;
    study.timedKernels = request.timedKernels;
  }
  if (!request.maxCycles.empty()) study.maxCycles = report::parseCycles(request.maxCycles);
  if (!request.timeout.empty()) study.timeoutSeconds = sweep::parseSeconds(request.timeout);
  return study;
}

// What `run` would refuse at every point.
void resolve(sweep::Program& program, const sweep::Study& study) {
  if (!program.isScene) program.file = findProgram(program.file);
  const std::string name = "'" + program.file.string() + "'";
  if (program.isScene) {
    if (!program.arguments.empty() || !program.flags.empty())
      throw std::runtime_error(name + " is a scene, so it takes no arguments or flags");
    if (!study.timedKernels.empty())
      throw std::runtime_error(name + " is a scene, so it has no kernels for --time-kernel");
    return;
  }
  if (!program.settings.empty())
    throw std::runtime_error(name + " is no scene, so it has no size, samples or parameters");
  if (isCudaSource(program.file)) return;
  if (!program.flags.empty())
    throw std::runtime_error(name + " is no .cu file, so it takes no flags");
  if (access(program.file.c_str(), X_OK) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot run " + name);
  }
  refuseIfUnfit(program.file);
}

}  // namespace

bool takesArguments(const std::string& operand) {
  return io::extensionOf(operand) != ".toml" && !sweep::isModel(operand);
}

Ending sweepPrograms(const SweepRequest& request) {
  const sweep::SweepOptions options{request.out,           request.jobs,
                                    request.retries,       request.launcher == "slurm",
                                    request.sbatchOptions, architectureFlagsFor};
  if (!options.usesSlurm && !options.sbatchOptions.empty()) {
    throw std::runtime_error("--sbatch requires --launcher slurm");
  }
  sweep::Study study = studyOf(request);
  for (sweep::Program& program : study.programs) resolve(program, study);

  const Words sources = study.policies;
  std::optional<io::TemporaryDirectory> libraries;
  if (!sources.empty()) libraries.emplace();
  for (std::string& policy : study.policies)
    policy = policies::saveLibrary(policy, libraries->path());
  const auto load = [&](const std::string& gpu, const Words& settings) {
    return loadChip({gpu, settings, sources});
  };
  try {
    return {sweep::runSweep(study, load, options) ? 0 : kSomePointsFailed};
  } catch (const sweep::Interrupted& interruption) {
    return {.signal = interruption.signal};
  }
}

Ending runSweepTask(const std::string& file) {
  sweep::Job job;
  try {
    sweep::runTask(sweep::loadTask(file, job));
    return {};
  } catch (const sweep::Interrupted& interruption) {
    return {.signal = interruption.signal};
  }
}

}  // namespace warploom::cli
