#include "io/tool.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <sstream>

namespace warploom::io {
namespace {

namespace fs = std::filesystem;

// While it lives, a signal whose action was `from` has the action `to`.
class SignalSwap {
 public:
  using Handler = void (*)(int);

  SignalSwap(int signal, Handler from, Handler to) : signal_(signal) {
    sigaction(signal, nullptr, &previous_);
    if (previous_.sa_handler == from) std::signal(signal, to);
  }
  ~SignalSwap() { sigaction(signal_, &previous_, nullptr); }
  SignalSwap(const SignalSwap&) = delete;
  SignalSwap& operator=(const SignalSwap&) = delete;

 private:
  int signal_;
  struct sigaction previous_{};
};

// Ctrl-C ends the tool alone, so that we live to remove the temporary files.
SignalSwap surviveInterrupt() {
  return {SIGINT, SIG_DFL, [](int) {}};
}

// Whoever started us may have ignored SIGCHLD, and the tool's status would then be lost.
SignalSwap keepStatuses() {
  return {SIGCHLD, SIG_IGN, SIG_DFL};
}

Error absence(const Tool& tool) {
  return Error{tool.command + (" is not on the PATH" + installAdvice(tool.packages))};
}

Error failureToStart(const Tool& tool, int error) {
  if (error == ENOENT) return absence(tool);
  return Error{std::string("cannot run ") + tool.command + ": " + std::strerror(error)};
}

// GCC does not know NO_COLOR, but has a variable of its own.
std::vector<char*> environmentForTools() {
  static char noColours[] = "GCC_COLORS=";
  std::vector<char*> variables;
  const char* wish = std::getenv("NO_COLOR");
  if (wish != nullptr && *wish != '\0') variables.push_back(noColours);
  for (char** variable = environ; *variable != nullptr; ++variable) variables.push_back(*variable);
  variables.push_back(nullptr);
  return variables;
}

// Returns an error number.
int start(const Tool& tool, std::initializer_list<Arguments> lists,
          const posix_spawn_file_actions_t* actions, pid_t& child) {
  std::vector<char*> words{const_cast<char*>(tool.command)};
  for (const Arguments& list : lists) {
    for (const std::string& word : list) words.push_back(const_cast<char*>(word.c_str()));
  }
  words.push_back(nullptr);
  return posix_spawnp(&child, tool.command, actions, nullptr, words.data(),
                      environmentForTools().data());
}

// Whether it succeeded. A signal throws.
bool await(pid_t child, const std::string& failure) {
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
    throw Error(failure + ": " + std::strerror(errno));
  if (WIFSIGNALED(status)) throw Error(failure + ": " + strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0;
}

std::string readToEnd(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, buffer.data(), buffer.size()));
    if (count <= 0) return text;
    text.append(buffer.data(), count);
  }
}

}  // namespace

std::string installAdvice(const char* packages) {
  if (packages == nullptr) return "";
  return std::string("; on Debian or Ubuntu: sudo apt install ") + packages;
}

fs::path findOnPath(const std::string& command) {
  const char* variable = std::getenv("PATH");
  std::istringstream folders(variable != nullptr ? variable : "/bin:/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path candidate = fs::path(folder) / command;
    std::error_code absent;
    if (fs::is_regular_file(candidate, absent) && access(candidate.c_str(), X_OK) == 0)
      return candidate;
  }
  return {};
}

void requireTool(const Tool& tool) {
  if (findOnPath(tool.command).empty()) throw absence(tool);
}

void runTool(const Tool& tool, std::initializer_list<Arguments> lists, const std::string& failure) {
  const SignalSwap interrupts = surviveInterrupt();
  const SignalSwap statuses = keepStatuses();
  pid_t child = 0;
  if (const int error = start(tool, lists, nullptr, child)) throw failureToStart(tool, error);
  if (!await(child, failure)) throw Error(failure);
}

std::string outputOf(const Tool& tool, const Arguments& arguments, const fs::path& folder) {
  const SignalSwap statuses = keepStatuses();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw failureToStart(tool, errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int error = start(tool, {arguments}, &actions, child);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = readToEnd(ends[0]);
  close(ends[0]);
  if (error != 0) throw failureToStart(tool, error);

  output.erase(output.find_last_not_of('\n') + 1);
  if (!await(child, tool.command)) throw Error(tool.command + (" failed:\n" + output));
  return output;
}

}  // namespace warploom::io
