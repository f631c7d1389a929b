#include "platform/cli/outputs.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <span>
#include <stdexcept>
#include <vector>

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "tlm/config/presets.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;
using report::FileUse;

fs::path resolved(const fs::path& path) {
  std::error_code unknown;  // as for /dev/stdout on a pipe
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path), unknown);
  return unknown ? path : canonical;
}

void checkDistinct(const FileUse& output, std::span<const FileUse> others) {
  if (fs::is_character_file(output.path)) return;  // /dev/null has room for all
  for (const FileUse& other : others) {
    if (resolved(output.path) != resolved(other.path)) continue;
    throw std::runtime_error(fmt::format("{} and {} are the same file, '{}'", output.user,
                                         other.user, other.path.string()));
  }
}

// What GTKWave needs beside a dump, which one that goes to a pipe or a device does without.
void addLayout(fs::path dump, std::vector<FileUse>& outputs) {
  if (fs::is_other(dump)) {
    if (io::extensionOf(dump) != ".fst") return;
    throw std::runtime_error(
        fmt::format("cannot write {}: FST needs an ordinary file", dump.string()));
  }
  outputs.push_back({"the layout of --vcd", dump.replace_extension(".gtkw")});
  io::checkWritable(dump);
  outputs.push_back({"the filters of --vcd", dump.replace_extension(".filters")});
  if (fs::is_directory(dump)) {
    io::checkWritable(dump / "instruction.txt");
  } else if (fs::exists(dump)) {
    io::cannotWrite(dump, ENOTDIR);
  }
}

}  // namespace

void checkOutputs(const report::RunOptions& options, const GpuChoice& chip, const FileUse& input,
                  const FileUse& further) {
  std::vector<FileUse> uses = report::outputsOf(options, further);
  for (const FileUse& output : uses) io::checkWritable(output.path);
  if (!options.traces.vcd.empty()) addLayout(options.traces.vcd, uses);

  const std::size_t outputs = uses.size();
  uses.push_back(input);
  if (findPreset(chip.gpu) == nullptr) uses.push_back({"--gpu", chip.gpu});
  for (const std::string& file : chip.policyFiles) uses.push_back({"--policy", file});
  for (std::size_t i = 0; i < outputs; ++i) checkDistinct(uses[i], std::span(uses).subspan(i + 1));
}

}  // namespace warploom::cli
