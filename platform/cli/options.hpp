// Options that several commands share, and checks for the parser.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "platform/cli/commands.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace warploom::cli {

// Whether help shows it.
bool isListed(const CLI::App* command);

std::string whyNoFileName(const std::string& name);
std::string whyNoSampleCount(const std::string& text);

// The parser puts the option's name before what `parse` throws.
std::function<std::string(const std::string&)> acceptedBy(
    const std::function<void(const std::string&)>& parse);

// A whole number in decimal, where the parser's own reading takes 010 for 8.
CLI::Option* addCount(CLI::App& command, const std::string& name, unsigned& count,
                      const std::string& meaning);

void addGpuOptions(CLI::App& command, GpuChoice& chip);
void addTimedKernels(CLI::App& command, std::vector<std::string>& kernels);

// What `run` and `boot` share. The check is for after parsing.
void addModelOptions(CLI::App& command, RunRequest& request);
void checkModelOptions(const CLI::App& command);

}  // namespace warploom::cli
