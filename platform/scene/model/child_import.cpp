#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "io/input_file.hpp"
#include "platform/scene/model/model.hpp"
#include "platform/scene/model/wire.hpp"

namespace warploom::scene {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kLargestModel = 4 * io::kGiB;

struct Limits {
  rlim_t mebibytes;
  rlim_t seconds;  // of processor time, so that a busy machine refuses nothing
};

Limits limitsFor(std::uintmax_t fileBytes) {
  const rlim_t mebibytes = fileBytes >> 20;
  return {4096 + 32 * mebibytes, 30 + 2 * mebibytes};
}

void lower(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

void confine(const Limits& limits) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGXCPU, SIGSEGV, SIGABRT, SIGINT, SIGTERM})
    std::signal(signal, SIG_DFL);
  rlim_t pagesInUse = 0;
  std::ifstream("/proc/self/statm") >> pagesInUse;
  lower(RLIMIT_AS, pagesInUse * sysconf(_SC_PAGESIZE) + (limits.mebibytes << 20));
  lower(RLIMIT_CPU, limits.seconds);
  lower(RLIMIT_CORE, 0);
  // Some of assimp's readers print.
  const int nowhere = open("/dev/null", O_WRONLY);
  if (nowhere < 0) return;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
}

[[noreturn]] void runChild(const fs::path& path, Textures textures, const Limits& limits,
                           int pipe) noexcept {
  confine(limits);
  Model model;
  std::string error;
  try {
    model = importModel(path, textures);
  } catch (const SceneError& refusal) {
    error = refusal.what();
  } catch (const std::bad_alloc&) {
    error = fmt::format("{}: reading it takes more than {} MiB of memory", path.string(),
                        limits.mebibytes);
  } catch (const std::exception& failure) {
    error = fmt::format("{}: cannot read the model: {}", path.string(), failure.what());
  }
  Wire(pipe, Wire::Direction::Send)(error, model);
  _exit(0);
}

std::string causeOfDeath(int status, const Limits& limits) {
  if (!WIFSIGNALED(status)) return "assimp stopped without a result";
  if (WTERMSIG(status) == SIGXCPU) {
    return fmt::format("assimp did not finish with it in {} s", limits.seconds);
  }
  return fmt::format("assimp crashed on it ({}); it may be damaged", strsignal(WTERMSIG(status)));
}

}  // namespace

Model importModelSafely(const fs::path& path, Textures textures) {
  const Limits limits = limitsFor(io::requirePlainFile(path, kLargestModel));
  const auto refusal = [&](const std::string& cause) {
    return SceneError(path.string() + ": cannot read the model: " + cause);
  };
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw refusal(std::strerror(errno));
  const pid_t child = fork();
  if (child == 0) {
    close(ends[0]);
    runChild(path, textures, limits, ends[1]);
  }
  const int forkError = errno;
  close(ends[1]);
  Wire wire(ends[0], Wire::Direction::Receive);
  if (child < 0) throw refusal(std::strerror(forkError));

  Model model;
  std::string error;
  wire(error, model);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (wire.isBroken()) throw refusal(causeOfDeath(status, limits));
  if (!error.empty()) throw SceneError(error);
  return model;
}

}  // namespace warploom::scene
