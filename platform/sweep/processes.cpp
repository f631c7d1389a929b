#include "platform/sweep/processes.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>
#include <system_error>
#include <utility>

#include "io/input_file.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;

constexpr double kGraceSeconds = 5;  // to write partial statistics after a timeout
constexpr double kTickSeconds = 0.2;
constexpr int kCannotRun = 127;

// The child leads a new process group, so that a signal to this one's does not reach it, and gets
// `deathSignal` when this process ends.
pid_t forkGroup(int deathSignal) {
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  setpgid(child, child);  // on both sides, as either may run first
  if (child == 0) {
    std::signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, deathSignal);
    if (getppid() != parent) _exit(EXIT_FAILURE);
  }
  return child;
}

bool redirect(int stream, const fs::path& file, int flags) {
  const int opened = open(file.c_str(), flags, 0666);
  return opened == stream || (dup2(opened, stream) == stream && close(opened) == 0);
}

pid_t start(Command command) {
  if (const pid_t child = forkGroup(SIGKILL); child != 0) return child;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const auto& [name, value] : command.environment) {
    value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
  }
  std::vector<char*> argv;
  argv.reserve(command.words.size() + 1);
  for (std::string& word : command.words) argv.push_back(word.data());
  argv.push_back(nullptr);
  constexpr int kAppend = O_WRONLY | O_CREAT | O_APPEND;
  if (redirect(STDERR_FILENO, command.errors, kAppend) &&
      redirect(STDOUT_FILENO, command.output, kAppend) &&
      redirect(STDIN_FILENO, "/dev/null", O_RDONLY) &&
      (command.folder.empty() || chdir(command.folder.c_str()) == 0)) {
    execvp(argv[0], argv.data());
  }
  std::fprintf(stderr, "cannot run %s: %s\n", argv[0], std::strerror(errno));
  _exit(kCannotRun);
}

// Ends the command's whole group, also if it throws.
Exit runGroup(const Command& command, const HeldSignals& signals) {
  struct Group {
    pid_t leader;
    ~Group() {
      kill(-leader, SIGKILL);
      waitpid(leader, nullptr, 0);
    }
  } const group{start(command)};

  const Stopwatch watch;
  Exit exit;
  siginfo_t info{};
  // The leader is not reaped yet, so that no other process can take its number.
  while (waitid(P_PID, group.leader, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0) {
    const double late = command.timeoutSeconds > 0 ? watch.seconds() - command.timeoutSeconds : -1;
    if (late > kGraceSeconds) return exit;
    if (late >= 0 && !std::exchange(exit.hasTimedOut, true)) kill(-group.leader, SIGTERM);
    signals.pause(late < 0 ? std::min(-late, 1.0) : kTickSeconds);
  }
  (info.si_code == CLD_EXITED ? exit.status : exit.signal) = info.si_status;
  return exit;
}

void killChildren() {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc", ignored)) {
    std::ostringstream contents;
    contents << std::ifstream(entry.path() / "stat").rdbuf();
    const std::string stat = contents.str();  // PID (NAME) STATE PARENT ...
    pid_t process = 0;
    pid_t parent = 0;
    char state = 0;
    std::istringstream(stat) >> process;
    std::istringstream(stat.substr(stat.rfind(')') + 1)) >> state >> parent;
    if (process > 0 && parent == getpid()) kill(process, SIGKILL);
  }
}

// What left the command's group, as a daemon does, falls to this process when its parent dies.
struct Reaper {
  Reaper() { prctl(PR_SET_CHILD_SUBREAPER, 1); }
  Reaper(const Reaper&) = delete;
  Reaper& operator=(const Reaper&) = delete;
  ~Reaper() {
    const Stopwatch watch;
    for (pid_t ended = 0; ended >= 0 && watch.seconds() < kGraceSeconds;) {
      ended = waitpid(-1, nullptr, WNOHANG);
      if (ended != 0) continue;
      killChildren();
      usleep(1000);
    }
  }
};

// Has no name, so that nothing is left behind.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("warploom", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] fs::path path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

 private:
  int descriptor_;
};

// Those that are left when it goes are told to stop, and awaited.
struct Workers {
  struct Worker {
    std::size_t item = 0;
    MemoryFile complaint;
  };

  ~Workers() {
    for (const auto& [process, worker] : running) kill(process, SIGTERM);
    for (const auto& [process, worker] : running) waitpid(process, nullptr, 0);
  }

  std::map<pid_t, std::unique_ptr<Worker>> running;
};

[[noreturn]] void beWorker(const Work& work, const Workers::Worker& worker) {
  prctl(PR_SET_NAME, "sweep-worker");  // so that `killall -9 warploom` leaves it to clear up
  try {
    work.perform(worker.item);
    _exit(EXIT_SUCCESS);
  } catch (const std::exception& error) {
    std::ofstream(worker.complaint.path()) << error.what();
  } catch (const Interrupted& interruption) {
    std::ofstream(worker.complaint.path()) << "stopped: " << strsignal(interruption.signal);
  }
  _exit(EXIT_FAILURE);
}

}  // namespace

HeldSignals::HeldSignals() {
  std::signal(SIGCHLD, SIG_DFL);  // ignored, it would lose the children's statuses
  sigemptyset(&held_);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);  // as under nohup
  }
  sigprocmask(SIG_BLOCK, &held_, &original_);
}

HeldSignals::~HeldSignals() {
  sigprocmask(SIG_SETMASK, &original_, nullptr);
}

void HeldSignals::pause(double seconds) const {
  const auto whole = static_cast<time_t>(seconds);
  const timespec limit{whole, static_cast<long>((seconds - whole) * 1e9)};
  const int signal = sigtimedwait(&held_, nullptr, &limit);
  if (signal > 0 && signal != SIGCHLD) throw Interrupted{signal};
}

Exit supervise(const Command& command) {
  const HeldSignals signals;
  const Reaper reaper;
  return runGroup(command, signals);
}

Reply ask(Command command) {
  const MemoryFile output;
  const MemoryFile errors;
  command.output = output.path();
  command.errors = errors.path();
  const Exit exit = runGroup(command, HeldSignals());
  return {exit.isSuccess(), io::readFile(output.path()), io::readFile(errors.path())};
}

void runWorkers(const Work& work, unsigned jobs) {
  const HeldSignals signals;
  Workers workers;
  for (std::size_t next = 0; next < work.count || !workers.running.empty();) {
    while (next < work.count && workers.running.size() < jobs) {
      auto worker = std::make_unique<Workers::Worker>();
      worker->item = next++;
      const pid_t process = forkGroup(SIGTERM);
      if (process == 0) beWorker(work, *worker);
      workers.running[process] = std::move(worker);
    }
    work.onTick();
    signals.pause(kTickSeconds);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      const auto node = workers.running.extract(ended);
      if (!node) continue;
      work.onEnd(node.mapped()->item, WIFSIGNALED(status)
                                          ? fmt::format("stopped: {}", strsignal(WTERMSIG(status)))
                                          : io::readFile(node.mapped()->complaint.path()));
    }
  }
}

}  // namespace warploom::sweep
