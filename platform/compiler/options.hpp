// nvcc's command line, understood.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/tool.hpp"

namespace warploom::compiler {

using io::Arguments;

enum class Product {
  Executable,
  SharedLibrary,
  Archive,
  DeviceLink,
  // These are made of each source.
  Object,
  Ptx,
  Image,
  Preprocessed,
  HostSource,
  Dependencies,
  // These need no input.
  Version,
  ToolkitPath,
};
enum class InputKind { Cuda, Ptx, Cpp, C, Binary, LinkerFlag };

struct Input {
  InputKind kind;
  std::string text;

  [[nodiscard]] bool isSource() const { return kind < InputKind::Binary; }
};

struct DeviceOptions {
  std::optional<unsigned> architecture;  // the oldest that was named
  bool isSpecific = false;               // one ended in "a"
  unsigned registerCap = 0;              // 0 for none
  bool debug = false;
  bool optimiseDespiteDebug = false;
  bool relocatable = false;
  bool reportResources = false;
  // What is not given follows fastMath.
  bool fastMath = false;
  std::optional<bool> flushDenormals;
  std::optional<bool> preciseDivision;
  std::optional<bool> preciseSquareRoot;
  bool contract = true;
};

// Rules for make.
struct DependencyOptions {
  bool whileCompiling = false;
  bool systemHeaders = true;
  bool phonyHeaders = false;
  std::filesystem::path file;  // these two are empty if not given
  std::string target;
};

struct Options {
  Product product = Product::Executable;
  std::filesystem::path output;  // empty if not given
  std::filesystem::path outputFolder;
  std::vector<Input> inputs;          // in the order that the linker needs
  std::optional<InputKind> language;  // of every source, whatever its name
  std::string standard = "c++17";
  Arguments common;          // for host and device code
  Arguments host{"-O2"};     // for host code and the link; a later -O wins
  std::string hostCompiler;  // for C and C++ files and the link; empty for clang
  DeviceOptions device;
  DependencyOptions dependencies;
  bool linksRuntime = true;
  bool perThreadStream = false;
  bool keepsPtx = false;
  std::filesystem::path keptFolder;
  std::optional<std::string> gpu;  // these two are for images and the report of resources
  Arguments settings;
  Arguments warnings;  // about the flags themselves

  [[nodiscard]] bool isQuiet() const;
  [[nodiscard]] bool usesOpenMp() const;
};

// Throws Error.
Options parseOptions(std::span<const std::string> arguments);

}  // namespace warploom::compiler
