#include "platform/sweep/slurm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <set>
#include <sstream>

#include "io/output_file.hpp"
#include "platform/sweep/processes.hpp"

namespace warploom::sweep::slurm {
namespace {

constexpr std::size_t kDefaultArraySize = 1001;

// It never varies: paths reach it as arguments, so neither the shell nor sbatch reads any user's
// text. It opens the log itself, since Slurm would expand a % in the name.
constexpr const char* kScript = R"(#!/bin/sh
exec "$1" sweep-task "$2/$SLURM_ARRAY_TASK_ID.task" >"$2/$SLURM_ARRAY_TASK_ID.log" 2>&1
)";

std::string outputOf(const Command& command) {
  Reply reply = ask(command);
  if (reply.isSuccess) return std::move(reply.output);
  boost::trim(reply.errors);
  throw std::runtime_error(reply.errors.empty() ? command.words[0] + " failed" : reply.errors);
}

std::size_t numberAfter(const std::string& text, const std::string& name, std::size_t fallback) {
  const std::size_t place = text.find(name);
  if (place == std::string::npos) return fallback;
  const std::size_t digits =
      std::min(text.find_first_not_of(" =", place + name.size()), text.size());
  std::from_chars(text.data() + digits, text.data() + text.size(), fallback);
  return fallback;
}

}  // namespace

void checkOption(const std::string& option) {
  if (!option.starts_with('-') || option.find_first_not_of('-') == std::string::npos) {
    throw std::runtime_error(
        fmt::format("'{}' is no option of sbatch; write one as in --sbatch=--time=30", option));
  }
  static const std::set<std::string> reserved{"-a",       "-D",          "-e",      "-J",
                                              "-M",       "-o",          "-W",      "--array",
                                              "--chdir",  "--clusters",  "--error", "--job-name",
                                              "--output", "--test-only", "--wait",  "--wrap"};
  const std::string name = option.substr(0, option[1] == '-' ? option.find('=') : 2);
  if (reserved.contains(name)) {
    throw std::runtime_error(fmt::format("a sweep cannot leave sbatch's {} to you", name));
  }
}

std::size_t largestArray() {
  const std::string config = outputOf({{"scontrol", "show", "config"}});
  const std::size_t size = numberAfter(config, "\nMaxArraySize", kDefaultArraySize);
  if (size == 0) throw std::runtime_error("this cluster allows no job arrays: MaxArraySize is 0");
  return std::clamp<std::size_t>(numberAfter(config, "max_array_tasks", size), 1, size);
}

std::string submit(const Array& array, const std::string& warploom, unsigned jobs,
                   const std::vector<std::string>& options) {
  io::writeWhole(array.folder / "task.sh", kScript);
  Command command{{"sbatch", "--export=ALL"}, {}, {{"SBATCH_WAIT", ""}}};
  std::ranges::copy(options, std::back_inserter(command.words));
  command.words.insert(command.words.end(), {"--parsable", "--job-name=" + array.name, "--chdir=/",
                                             "--output=/dev/null", "--error=/dev/null",
                                             fmt::format("--array=0-{}{}", array.size - 1,
                                                         jobs != 0 ? fmt::format("%{}", jobs) : ""),
                                             array.folder / "task.sh", warploom, array.folder});
  const std::string reply = outputOf(command);
  return reply.substr(0, reply.find_first_of(";\n"));
}

States statesOf(const std::vector<std::string>& names) {
  Command command{{"squeue", "--all", "--array", "--noheader", "--states=all", "--format=%j %K %T",
                   fmt::format("--name={}", fmt::join(names, ","))}};
  // The user's own filters would hide tasks, which would then seem to have ended.
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string text = *variable;
    if (text.starts_with("SQUEUE_")) command.environment[text.substr(0, text.find('='))] = "";
  }
  States states;
  std::istringstream lines(outputOf(command));
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    std::size_t index = 0;
    std::string state;
    if (std::istringstream(line) >> name >> index >> state) states[name][index] = state;
  }
  return states;
}

bool hasEnded(const std::string& state) {
  static const std::set<std::string> endings{"BOOT_FAIL", "CANCELLED", "COMPLETED",
                                             "DEADLINE",  "FAILED",    "NODE_FAIL",
                                             "PREEMPTED", "TIMEOUT",   "OUT_OF_MEMORY"};
  return endings.contains(state);
}

}  // namespace warploom::sweep::slurm
