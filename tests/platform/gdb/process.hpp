#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace warploom::test {

// A command that runs beside the test, and never outlives it. Both its streams make one text.
class Process {
 public:
  explicit Process(std::vector<std::string> command) {
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (std::string& argument : command) argv.push_back(argument.data());
    argv.push_back(nullptr);
    std::array<int, 2> ends{};
    id_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (id_ < 0) throw std::runtime_error("cannot start " + command[0]);
    if (id_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      std::signal(SIGINT, SIG_DFL);  // a shell has its background jobs ignore it
      dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
      dup2(ends[1], STDOUT_FILENO);
      dup2(ends[1], STDERR_FILENO);
      execvp(argv[0], argv.data());
      _exit(127);
    }
    close(ends[1]);
    reader_ = ends[0];
  }
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process() {
    if (id_ != 0) {
      signal(SIGKILL);
      waitpid(id_, nullptr, 0);
    }
    close(reader_);
  }

  void signal(int number) const { kill(id_, number); }
  [[nodiscard]] const std::string& output() const { return output_; }

  void awaitOutput(const std::string& text) {
    while (output_.find(text) == std::string::npos) {
      if (!readMore()) throw std::runtime_error("'" + text + "' never came:\n" + output_);
    }
  }

  // Returns the exit status, or -1 if a signal ended it.
  int awaitEnd() {
    while (readMore()) continue;
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

 private:
  static constexpr int kPatienceMilliseconds = 60'000;  // only a failing test runs out of it

  bool readMore() {
    pollfd readable{.fd = reader_, .events = POLLIN, .revents = 0};
    if (poll(&readable, 1, kPatienceMilliseconds) == 0) {
      throw std::runtime_error("stuck after:\n" + output_);
    }
    std::array<char, 4096> buffer{};
    const ssize_t bytes = read(reader_, buffer.data(), buffer.size());
    if (bytes > 0) output_.append(buffer.data(), bytes);
    return bytes > 0;
  }

  pid_t id_ = 0;
  int reader_ = -1;
  std::string output_;
};

}  // namespace warploom::test
