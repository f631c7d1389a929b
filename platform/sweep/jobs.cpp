#include "platform/sweep/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "io/input_file.hpp"
#include "io/messages.hpp"
#include "io/temporary_directory.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/report/run_options.hpp"
#include "platform/sweep/digest.hpp"
#include "platform/sweep/processes.hpp"
#include "platform/sweep/surroundings.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

fs::path ownExecutable() {
  return fs::read_symlink("/proc/self/exe");
}

struct Build {
  fs::path source;
  Words flags;
  fs::path folder;  // that the flags are relative to

  bool operator==(const Build&) const = default;
};

Build buildOf(const Program& program) {
  const fs::path whole = fs::absolute(program.file);
  return {fs::canonical(whole.parent_path()) / whole.filename(), program.flags,
          program.flags.empty() ? "" : program.folder};
}

void compile(const Build& build, const fs::path& executable, const fs::path& log) {
  const io::TemporaryDirectory scratch;
  // As under `warploom run`, nvcc's variables count for nothing. __TIME__ must not look like an
  // edit.
  Command command{
      {ownExecutable(), "cc", build.source, "-o", executable},
      build.folder,
      {{"TMPDIR", scratch.path()}, {"NVCC_PREPEND_FLAGS", ""}, {"NVCC_APPEND_FLAGS", ""}},
      log,
      log};
  if (std::getenv("SOURCE_DATE_EPOCH") == nullptr) command.environment["SOURCE_DATE_EPOCH"] = "0";
  std::ranges::copy(build.flags, std::back_inserter(command.words));
  if (!supervise(command).isSuccess() || !fs::exists(executable)) {
    throw std::runtime_error("no point has run, for want of " + build.source.string());
  }
}

// An executable stays where it is, since it may look for things beside itself.
std::vector<fs::path> executablesOf(const Study& study, const SweepFolder& folder,
                                    unsigned workers) {
  std::vector<Build> builds;
  for (const Program& program : study.programs) {
    if (io::extensionOf(program.file) != ".cu" || std::ranges::count(builds, buildOf(program)) != 0)
      continue;
    builds.push_back(buildOf(program));
  }
  fs::remove_all(folder.privateFolder("building"));
  std::vector<fs::path> built;
  for (const Build& build : builds) {
    built.push_back(folder.privateFolder(fmt::format("building/{}", built.size())) /
                    build.source.stem());
    io::tell(fmt::format("compiling {}", fs::proximate(build.source).string()));
  }
  const auto logOf = [&](std::size_t i) { return built[i].string() + ".log"; };
  runWorkers({builds.size(), [&](std::size_t i) { compile(builds[i], built[i], logOf(i)); },
              [&](std::size_t i, const std::string& failure) {
                if (fs::exists(logOf(i))) fmt::print(stderr, "{}", io::readFile(logOf(i)));
                if (!failure.empty()) throw std::runtime_error(failure);
                built[i] = folder.store(built[i]);
              }},
             workers);
  fs::remove_all(folder.privateFolder("building"));

  std::vector<fs::path> executables;
  for (const Program& program : study.programs) {
    const auto build = std::ranges::find(builds, buildOf(program));
    executables.push_back(build != builds.end() ? built[build - builds.begin()]
                                                : buildOf(program).source);
  }
  return executables;
}

Words runOptionsOf(const Study& study) {
  Words options;
  for (const std::string& kernel : study.timedKernels) options.push_back("--time-kernel=" + kernel);
  if (options.empty()) options.push_back(fmt::format("--mode={}", report::nameOf(study.mode)));
  if (study.maxCycles != 0) options.push_back(fmt::format("--max-cycles={}", study.maxCycles));
  return options;
}

}  // namespace

std::vector<PreparedJob> prepareJobs(const Study& study, const SweepFolder& folder,
                                     unsigned workers) {
  std::vector<PreparedJob> prepared;
  prepared.reserve(study.programs.size());
  for (const Program& program : study.programs) {
    prepared.push_back(
        {{ownExecutable(), runOptionsOf(study), surroundingsOf(program, folder.path()),
          study.timeoutSeconds, program.isScene},
         ""});
  }
  Surroundings model{fs::current_path(), {}, {}, {}, {}};
  addCode(model, ownExecutable());
  Words policies;
  for (const std::string& policy : study.policies) {
    const fs::path stored = folder.store(policy);
    model.needed.push_back({stored, digestOfFile(stored)});
    policies.push_back("--policy=" + stored.string());
  }

  const std::vector<fs::path> executables = executablesOf(study, folder, workers);
  for (std::size_t i = 0; i < prepared.size(); ++i) {
    Job& job = prepared[i].job;
    const Words& arguments = study.programs[i].arguments;
    std::ranges::copy(model.needed, std::back_inserter(job.surroundings.needed));
    addCode(job.surroundings,
            compiler::installed(job.isScene ? kRenderer : "lib/libwarploom_cudart.so"));
    if (!job.isScene) addCode(job.surroundings, executables[i]);
    prepared[i].digest = digestOfWords(
        {digestOfWords(job.arguments), digestOfWords(arguments), digestOf(job.surroundings)});
    std::ranges::copy(policies, std::back_inserter(job.arguments));
    if (job.isScene) continue;
    job.arguments.push_back(executables[i]);
    std::ranges::copy(arguments, std::back_inserter(job.arguments));
  }
  return prepared;
}

}  // namespace warploom::sweep
