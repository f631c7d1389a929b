#include "tests/support/command.hpp"

#include <fcntl.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace warploom::test {
namespace {

std::array<int, 2> openChannel(ErrorStream kind) {
  std::array<int, 2> ends{};
  const int result = kind == ErrorStream::Pipe
                         ? pipe(ends.data())
                         : openpty(&ends[0], &ends[1], nullptr, nullptr, nullptr);
  if (result != 0) throw std::system_error(errno, std::generic_category(), "no channel");
  return ends;
}

std::string drain(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t bytes = 0; (bytes = read(descriptor, buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), bytes);
  }
  close(descriptor);
  return text;
}

}  // namespace

Outcome CommandTest::execute(std::vector<std::string> command, ErrorStream errors) const {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& argument : command) argv.push_back(argument.data());
  argv.push_back(nullptr);
  const std::filesystem::path output = folder.path() / "standard output";
  const auto [reader, writer] = openChannel(errors);

  const pid_t child = fork();
  if (child == 0) {
    dup2(creat(output.c_str(), 0600), STDOUT_FILENO);
    dup2(writer, STDERR_FILENO);
    unsetenv("SC_COPYRIGHT_MESSAGE");  // ctest sets it, and users do not
    if (chdir(folder.path().c_str()) == 0) execvp(argv[0], argv.data());
    _exit(127);
  }
  close(writer);

  Outcome outcome;
  outcome.err = drain(reader);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFEXITED(status)) outcome.status = WEXITSTATUS(status);
  if (WIFSIGNALED(status)) outcome.signal = WTERMSIG(status);
  outcome.out = readFile(output);
  return outcome;
}

Outcome CommandTest::warploom(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), WARPLOOM_COMMAND);
  return execute(std::move(arguments));
}

void CommandTest::expectRefusal(const std::vector<std::string>& arguments,
                                const std::vector<std::string>& words) const {
  SCOPED_TRACE(testing::PrintToString(arguments));
  const Outcome outcome = warploom(arguments);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr("warploom: error: "));
  for (const std::string& word : words) EXPECT_THAT(outcome.err, testing::HasSubstr(word));
}

}  // namespace warploom::test
