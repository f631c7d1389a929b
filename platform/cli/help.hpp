// What is derived from the parser's table of commands and options, so that it never falls behind.
#pragma once

#include <string>

#include "platform/cli/options.hpp"

namespace warploom::cli {

// Ends the help of each command with its examples.
void addExamples(CLI::App& app);

// In roff, for man.
std::string manualPage(const CLI::App& app);

struct Completions {
  std::string words;  // one to a line
  bool takesFiles = false;
};

// What the last word of a line that the user is typing may become.
Completions completionsOf(const CLI::App& app, const std::string& line);

}  // namespace warploom::cli
