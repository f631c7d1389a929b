// What each command does, once its arguments are parsed. Failures throw a message for the user.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "platform/boot/boot_options.hpp"
#include "platform/cli/child_process.hpp"
#include "platform/compiler/firmware.hpp"
#include "platform/render/render_options.hpp"
#include "platform/report/trace_options.hpp"
#include "tlm/base/mode.hpp"
#include "tlm/config/config.hpp"

namespace warploom::cli {

struct GpuChoice {
  std::string gpu = "g80";
  std::vector<std::string> settings;
  std::vector<std::string> policyFiles{};  // sources, or libraries compiled from them
};

struct RunRequest {
  GpuChoice chip;
  Mode mode = Mode::Timed;
  std::string sp = "native";
  bool strict = false;
  bool check = false;
  std::uint64_t maxCycles = 0;
  std::vector<std::string> timedKernels;
  std::string statistics;
  std::string report;
  report::TraceOptions traces;
  std::string program;
  std::vector<std::string> arguments;
};

// However often these two are called, a process compiles and loads a file of policies once.
Config loadChip(const GpuChoice& chip);
// With built-in policies in place of added ones, for another process to compile code for.
Config loadChipForCode(const GpuChoice& chip);

struct Diagnosis {
  std::string text;
  bool isFit = true;  // it lacks nothing, or only what some options need
};
Diagnosis diagnoseMachine();

std::string listGpus();
std::string describeGpu(const std::string& gpu);
std::string keyReference();
std::string disassemble(const std::vector<std::string>& files, const GpuChoice& chip,
                        bool showsLines);
void buildFirmware(const compiler::FirmwareRequest& request, const GpuChoice& chip);
Ending runProgram(const RunRequest& request);
Ending bootFirmware(const RunRequest& request, const boot::BootOptions& boot);
Ending renderScene(const RunRequest& request, const render::RenderOptions& render);

}  // namespace warploom::cli
