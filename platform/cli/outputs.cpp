#include "platform/cli/outputs.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <vector>

#include "io/output_file.hpp"

namespace warploom::cli {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const fs::path& path) {
  std::error_code unknown;  // as for /dev/stdout on a pipe
  const fs::path canonical = fs::weakly_canonical(fs::absolute(path), unknown);
  return unknown ? path : canonical;
}

void checkDistinct(const std::vector<Use>& uses) {
  for (auto first = uses.begin(); first != uses.end(); ++first) {
    if (fs::is_character_file(first->path)) continue;  // /dev/null has room for all
    for (auto second = first + 1; second != uses.end(); ++second) {
      if (resolved(first->path) != resolved(second->path)) continue;
      throw std::runtime_error(fmt::format("{} and {} are the same file, '{}'", first->user,
                                           second->user, second->path.string()));
    }
  }
}

}  // namespace

void checkOutputs(const report::RunOptions& options, const Use& input, const Use& further) {
  std::vector<Use> uses{{"--stats", options.statistics},
                        {"--report", options.report},
                        {"--vcd", options.traces.vcd},
                        {"--timeline", options.traces.timeline},
                        further};
  std::erase_if(uses, [](const Use& use) { return use.path.empty(); });
  for (const Use& use : uses) io::checkWritable(use.path);

  fs::path dump = options.traces.vcd;
  if (!dump.empty() && (fs::is_regular_file(dump) || !fs::exists(dump))) {
    uses.push_back({"the layout of --vcd", dump.replace_extension(".gtkw")});
    io::checkWritable(uses.back().path);
    uses.push_back({"the filters of --vcd", dump.replace_extension(".filters")});
  } else if (dump.extension() == ".fst") {
    throw std::runtime_error(
        fmt::format("cannot write {}: FST needs an ordinary file", dump.string()));
  }
  uses.push_back(input);
  checkDistinct(uses);
}

}  // namespace warploom::cli
