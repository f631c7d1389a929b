// Runs commands as a user would, in a folder of the test's own.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/scratch_folder.hpp"

namespace warploom::test {

struct Outcome {
  int status = -1;  // -1 if a signal ended it
  int signal = 0;
  std::string out;
  std::string err;
};

enum class ErrorStream { Pipe, Terminal };

class CommandTest : public testing::Test {
 protected:
  [[nodiscard]] Outcome execute(std::vector<std::string> command,
                                ErrorStream errors = ErrorStream::Pipe) const;
  [[nodiscard]] Outcome warploom(std::vector<std::string> arguments) const;

  // Expects status 2, nothing on standard output, and an error with each of these words.
  void expectRefusal(const std::vector<std::string>& arguments,
                     const std::vector<std::string>& words) const;

  ScratchFolder folder;
};

}  // namespace warploom::test
