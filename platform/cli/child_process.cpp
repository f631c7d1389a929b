#include "platform/cli/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;

// Holds back the signals that wait() takes one by one.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2}) {
      sigaddset(&held_, signal);
    }
    std::signal(SIGCHLD, SIG_DFL);  // ignored, it would lose the child's status
    sigprocmask(SIG_BLOCK, &held_, &original_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { release(); }

  void release() const { sigprocmask(SIG_SETMASK, &original_, nullptr); }

  [[nodiscard]] Ending wait(pid_t child) const {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
      siginfo_t info{};
      const int signal = sigwaitinfo(&held_, &info);
      // What the terminal sends has reached the child already.
      if (signal > 0 && signal != SIGCHLD && info.si_code != SI_KERNEL) kill(child, signal);
    }
    if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
    return {.status = WEXITSTATUS(status)};
  }

 private:
  sigset_t held_{};
  sigset_t original_{};
};

[[noreturn]] void cannotRun(const fs::path& executable, int error) {
  throw std::system_error(error, std::generic_category(),
                          "cannot run '" + executable.string() + "'");
}

// Returns only on failure, with errno set.
void become(const fs::path& executable, std::vector<std::string>& arguments,
            const std::map<std::string, std::string>& addedEnvironment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // a killed warploom must not leave a simulation running
  for (const auto& [name, value] : addedEnvironment) setenv(name.c_str(), value.c_str(), 1);
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(executable.c_str(), argv.data());
}

}  // namespace

Ending runChild(const fs::path& executable, std::vector<std::string> arguments,
                const std::map<std::string, std::string>& addedEnvironment) {
  // A successful exec closes this pipe; a failed one sends its errno.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) cannotRun(executable, errno);
  const auto [reader, writer] = ends;

  const HeldSignals signals;
  const pid_t child = fork();
  if (child < 0) cannotRun(executable, errno);
  if (child == 0) {
    signals.release();
    become(executable, arguments, addedEnvironment);
    const int error = errno;
    _exit(write(writer, &error, sizeof error) > 0 ? EXIT_FAILURE : 127);
  }

  close(writer);
  int error = 0;
  const bool failed = read(reader, &error, sizeof error) > 0;
  close(reader);
  const Ending ending = signals.wait(child);
  if (failed) cannotRun(executable, error);
  return ending;
}

int endLike(const Ending& ending) {
  if (ending.signal == 0) return ending.status;
  const rlimit noCore{};  // ours would overwrite the program's
  setrlimit(RLIMIT_CORE, &noCore);
  std::signal(ending.signal, SIG_DFL);
  std::raise(ending.signal);
  return 128 + ending.signal;
}

}  // namespace warploom::cli
