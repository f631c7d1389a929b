// What a sweep is asked to do, whether by flags or by a file. Failures throw std::runtime_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tlm/base/mode.hpp"

namespace warploom::sweep {

// These are set and varied like a chip's keys, but belong to the scenes.
inline constexpr std::string_view kParameterPrefix = "scene.";
inline constexpr const char* kSizeKey = "frame.size";
inline constexpr const char* kSamplesKey = "frame.samples";
bool isSceneKey(std::string_view key);

struct AxisValue {
  std::string label;
  std::vector<std::string> settings;  // KEY=VALUE, in the order in which they apply
};

struct Axis {
  std::string name;  // a key, or the study's name for several that vary together
  std::vector<AxisValue> values;
  bool isCumulative = false;
  bool isAlone = false;  // varied only while the other such axes have their first values
};

struct Program {
  std::string name;  // in the results
  std::filesystem::path file;
  std::vector<std::string> arguments{};
  std::vector<std::string> flags{};   // for the compiler
  std::vector<std::string> inputs{};  // files and folders that it reads
  std::filesystem::path folder{};     // what its arguments, flags and inputs are relative to
  bool isScene = false;
  std::vector<std::string> settings{};  // of a scene's own, which the study's override
};

struct Study {
  std::string title;
  std::vector<std::string> gpus;
  std::vector<std::string> settings;
  std::vector<std::string> policies;
  std::vector<Axis> axes;
  std::vector<Program> programs;
  Mode mode = Mode::Timed;
  std::vector<std::string> timedKernels;
  std::uint64_t maxCycles = 0;
  double timeoutSeconds = 0;  // 0: no limit
};

// From KEY=A,B,C.
Axis parseVariation(const std::string& text);

// Refuses a name that is no key, or a value that comes twice.
Axis keyAxis(const std::string& key, const std::vector<std::string>& values);

// From 90, 90s, 1.5m or 2h.
double parseSeconds(const std::string& text);

// The key of KEY=VALUE. Refuses a name that is no key.
std::string keyOf(const std::string& setting);

// The program's file and arguments, in short.
std::string defaultName(const Program& program);

}  // namespace warploom::sweep
