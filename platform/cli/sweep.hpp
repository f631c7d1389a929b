// `warploom sweep`. Failures throw a message for the user.
#pragma once

#include <string>
#include <vector>

#include "platform/cli/child_process.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace warploom::cli {

// As typed. With a study, lists add to the study's and the rest replace its values.
struct SweepRequest {
  std::string operand;  // a program, a scene or a study
  std::vector<std::string> arguments;
  std::vector<std::string> morePrograms;
  std::vector<std::string> inputs;
  std::vector<std::string> variations;
  std::vector<std::string> loneVariations;
  std::vector<std::string> gpus;
  std::vector<std::string> settings;
  std::vector<std::string> policyFiles;
  std::string size;
  std::string samples;
  std::vector<std::string> parameters;
  std::string mode;
  std::vector<std::string> timedKernels;
  std::string maxCycles;
  std::string timeout;
  std::string out;
  std::string launcher;
  std::vector<std::string> sbatchOptions;
  unsigned jobs = 0;
  bool retries = false;
};

void addSweepOptions(CLI::App& command, SweepRequest& request);

// A study and a scene take none, so options go on after them.
bool takesArguments(const std::string& operand);
Ending sweepPrograms(const SweepRequest& request);
Ending runSweepTask(const std::string& file);

}  // namespace warploom::cli
