#include "rtl/tool.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>

namespace warploom::rtl {
namespace {

// Returns an error number.
int start(std::vector<std::string>& command, const std::filesystem::path& folder, int output,
          pid_t& child) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error =
      posix_spawnp(&child, command.front().c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

std::string readToEnd(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (;;) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), count);
    } else if (count == 0 || errno != EINTR) {
      return text;
    }
  }
}

}  // namespace

std::string runTool(std::vector<std::string> command, const std::filesystem::path& folder) {
  const std::string name = command.front();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + name);
  pid_t child = 0;
  const int error = start(command, folder, ends[1], child);
  close(ends[1]);
  std::string output = readToEnd(ends[0]);
  close(ends[0]);
  if (error == ENOENT) {
    throw std::runtime_error(
        name + " is not on the PATH; on Debian or Ubuntu: sudo apt install verilator g++");
  }
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + name);

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  output.erase(output.find_last_not_of('\n') + 1);
  if (WIFSIGNALED(status)) throw std::runtime_error(name + ": " + strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) != 0) throw std::runtime_error(name + " failed:\n" + output);
  return output;
}

}  // namespace warploom::rtl
