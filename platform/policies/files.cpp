#include "platform/policies/files.hpp"

#include <elf.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>
#include <mutex>

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/temporary_directory.hpp"
#include "platform/compiler/clang.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/policies/loader.hpp"

namespace warploom::policies {
namespace {

namespace fs = std::filesystem;

struct Library {
  std::string bytes;
  std::shared_ptr<const Policies> policies;
};

// Hidden symbols keep two files' classes of one name apart. The result does not depend on the
// current directory, so an unchanged source gives the same bytes.
void compile(const fs::path& source, const fs::path& library) {
  const fs::path headers = compiler::installed("include/warploom/policy.hpp").parent_path();
  compiler::runClang(
      {{"-std=c++20", "-O2", "-g", "-fdebug-compilation-dir=/", "-Wall", "-Werror=return-type"},
       {"-shared", "-fPIC", "-fvisibility=hidden", "-Wl,--no-undefined"},
       {"-I" + headers.parent_path().string(), "-x", "c++",
        fs::absolute(source).lexically_normal()},
       {"-o", library}},
      "could not compile the policies in " + source.string());
}

// The loader would map the missing part, and die of it. The table of sections comes last.
bool isCutShort(const std::string& bytes) {
  Elf64_Ehdr header{};
  if (bytes.size() < sizeof header) return true;
  std::memcpy(&header, bytes.data(), sizeof header);
  return bytes.starts_with(ELFMAG) && header.e_ident[EI_CLASS] == ELFCLASS64 &&
         header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize > bytes.size();
}

// What is loaded is a private copy, so the user may rebuild the file meanwhile.
Library read(const fs::path& file) {
  io::requirePlainFile(file);
  const std::string bytes = io::readFile(file);
  const io::TemporaryDirectory scratch;
  const fs::path library = scratch.path() / "policies.so";
  if (bytes.starts_with(ELFMAG) || file.extension() == ".so") {
    if (isCutShort(bytes))
      throw compiler::Error("cannot load " + file.string() + ": it is cut short");
    io::writeWhole(library, bytes);
  } else {
    compile(file, library);
  }
  return {io::readFile(library), loadLibrary(library, file)};
}

const Library& libraryOf(const fs::path& file) {
  static std::mutex mutex;
  static std::map<fs::path, Library> known;
  const std::scoped_lock lock(mutex);
  std::error_code absent;
  if (const auto found = known.find(fs::canonical(file, absent)); found != known.end())
    return found->second;
  Library library = read(file);
  return known[fs::canonical(file)] = std::move(library);
}

std::string nameFor(const fs::path& file, const std::string& bytes) {
  constexpr std::size_t kLongestStem = 64;
  std::string stem = file.stem().string().substr(0, kLongestStem);
  std::ranges::replace_if(stem, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
  return fmt::format("{}-{:016x}.so", stem, std::hash<std::string>()(bytes));
}

}  // namespace

std::shared_ptr<const Policies> loadFiles(std::span<const std::string> files) {
  std::shared_ptr<const Policies> all;
  for (const std::string& file : files) all = joined(all, *libraryOf(file).policies, file);
  return all;
}

fs::path saveLibrary(const fs::path& file, const fs::path& folder) {
  const std::string& bytes = libraryOf(file).bytes;
  fs::create_directories(folder);
  fs::path library = fs::absolute(folder / nameFor(file, bytes));
  io::writeWhole(library, bytes);
  return library;
}

}  // namespace warploom::policies
