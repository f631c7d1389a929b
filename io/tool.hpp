// Other programs, found on the PATH and run without a shell. Failures throw Error.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include "io/error.hpp"

namespace warploom::io {

using Arguments = std::vector<std::string>;

struct Tool {
  const char* command;
  const char* packages = nullptr;  // Debian's; null if the user named it
};

inline constexpr Tool kClang{"clang++-19", "clang-19"};
inline constexpr Tool kArchiver{"ar", "binutils"};
inline constexpr Tool kRiscvGcc{"riscv64-unknown-elf-gcc",
                                "gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf"};
inline constexpr Tool kVerilator{"verilator", "verilator"};
inline constexpr Tool kSystemCompiler{"c++", "g++"};

// To follow a message that says what is missing.
std::string installAdvice(const char* packages);

// Empty if there is none.
std::filesystem::path findOnPath(const std::string& command);
void requireTool(const Tool& tool);

// Runs it on these lists of arguments joined, with our standard streams. Says `failure` if it ran
// and failed.
void runTool(const Tool& tool, std::initializer_list<Arguments> lists, const std::string& failure);

// Runs it in a folder, and returns all that it printed. If it fails, that is in the Error.
std::string outputOf(const Tool& tool, const Arguments& arguments,
                     const std::filesystem::path& folder = "/");

}  // namespace warploom::io
