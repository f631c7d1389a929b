#include "platform/compiler/clang.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "platform/compiler/compiler.hpp"

namespace warploom::compiler {
namespace {

constexpr const char* kClang = "clang++-19";
constexpr const char* kLibclc = "/usr/lib/clc/nvptx64--nvidiacl.bc";
constexpr const char* kAdvice = "; on Debian or Ubuntu: sudo apt install clang-19 libclc-19";

// Ctrl-C ends clang alone, so that we live to remove the temporary files.
class SurviveInterrupt {
 public:
  SurviveInterrupt() : previous_(std::signal(SIGINT, [](int) {})) {}
  ~SurviveInterrupt() { std::signal(SIGINT, previous_); }
  SurviveInterrupt(const SurviveInterrupt&) = delete;
  SurviveInterrupt& operator=(const SurviveInterrupt&) = delete;

 private:
  void (*previous_)(int);
};

pid_t start(Arguments& command) {
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  pid_t child = 0;
  const int error = posix_spawnp(&child, kClang, nullptr, nullptr, words.data(), environ);
  if (error == ENOENT) throw Error(std::string(kClang) + " is not on the PATH" + kAdvice);
  if (error != 0) throw Error("cannot run " + std::string(kClang) + ": " + std::strerror(error));
  return child;
}

}  // namespace

void runClang(std::initializer_list<Arguments> lists, const std::string& failure) {
  Arguments command{kClang};
  for (const Arguments& list : lists) command.insert(command.end(), list.begin(), list.end());

  const SurviveInterrupt survive;
  const pid_t child = start(command);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(status)) throw Error(failure + ": " + strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) throw Error(failure);
}

std::string deviceMathsLibrary() {
  if (access(kLibclc, R_OK) != 0) throw Error(std::string(kLibclc) + " is missing" + kAdvice);
  return kLibclc;
}

}  // namespace warploom::compiler
