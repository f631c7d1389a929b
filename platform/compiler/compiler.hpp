// CUDA source to PTX, objects and executables, by way of clang.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "io/input_file.hpp"

namespace warploom::compiler {

// Its message is ready for the user. If clang refused the source, clang has said why already.
using Error = io::Error;

// Of an executable, a library or an object.
inline constexpr std::uint64_t kLargestBinary = 4 * io::kGiB;

// Does what nvcc would with these arguments, for example {"prog.cu", "-o", "prog"}, or throws
// Error. Headers and runtime library are looked for beside the running executable's directory.
void compile(std::span<const std::string> arguments);
// The same, with the flags in NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS.
void compileAsNvcc(std::span<const std::string> arguments);

// The flags that compile() takes, one to a line, for --help.
std::string flagSummary();

// It must be a plain file, and another than the output.
void checkInput(const std::filesystem::path& file, const std::filesystem::path& output);

// A part of Warploom, given from the directory above bin/. Throws Error if it is missing.
std::filesystem::path installed(const std::filesystem::path& part);

}  // namespace warploom::compiler
