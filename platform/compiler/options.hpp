// nvcc's command line, understood.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace warploom::compiler {

using Arguments = std::vector<std::string>;

enum class Product { Executable, Object, Ptx, Image };
enum class InputKind { Cuda, Ptx, Cpp, C, Binary, LinkerFlag };

struct Input {
  InputKind kind;
  std::string text;

  [[nodiscard]] bool isSource() const { return kind < InputKind::Binary; }
};

struct Options {
  Product product = Product::Executable;
  std::filesystem::path output;  // empty if not given
  std::vector<Input> inputs;     // in the order that the linker needs
  unsigned architecture = 70;
  std::string standard = "c++17";
  Arguments common;                // for host and device code
  Arguments host{"-O2"};           // for host code and the link; a later -O wins
  std::optional<std::string> gpu;  // these two are for images
  Arguments settings;
};

// Throws Error.
Options parseOptions(std::span<const std::string> arguments);

}  // namespace warploom::compiler
