#include "platform/sweep/scenes.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <fstream>
#include <map>
#include <sstream>

#include "io/input_file.hpp"
#include "io/numbers.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/render/render_options.hpp"
#include "platform/sweep/digest.hpp"
#include "platform/sweep/processes.hpp"
#include "platform/sweep/surroundings.hpp"

namespace warploom::sweep {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// Of two settings of one key, the later holds.
render::RenderOptions optionsOf(const Program& scene, const Words& settings) {
  std::map<std::string, std::string> values;
  for (const Words* list : {&scene.settings, &settings}) {
    for (const std::string& setting : *list)
      values[keyOf(setting)] = boost::trim_copy(setting.substr(setting.find('=') + 1));
  }
  render::RenderOptions options{.scene = fs::absolute(scene.file)};
  for (const auto& [key, value] : values) {
    if (key == kSizeKey) {
      if (value.empty()) throw std::runtime_error("a frame's size cannot be empty");
      options.size = value;
    } else if (key == kSamplesKey) {
      options.samples = io::wholeNumberIn<unsigned>(value).value_or(0);
      if (options.samples != 1 && options.samples != 4)
        throw std::runtime_error("a pixel has 1 or 4 samples, not " + value);
    } else {
      options.parameters.push_back(key.substr(kParameterPrefix.size()) + '=' + value);
    }
  }
  return options;
}

Words filesReadBy(render::RenderOptions options) {
  options.listsFiles = true;
  Command command{options.toArguments()};
  command.words.insert(command.words.begin(), compiler::installed(kRenderer));
  const Reply reply = ask(command);
  if (!reply.isSuccess) {
    constexpr std::string_view kMark = "warploom: error: ";
    const std::size_t mark = reply.errors.find(kMark);
    throw std::runtime_error(boost::trim_copy(
        mark != std::string::npos ? reply.errors.substr(mark + kMark.size())
                                  : "cannot load " + options.scene + ' ' + reply.errors));
  }
  Words files;
  std::istringstream list(reply.output);
  for (std::string file; std::getline(list, file, '\0');) files.push_back(file);
  return files;
}

}  // namespace

bool isModel(const fs::path& file) {
  std::error_code absent;
  if (!file.has_extension() || io::extensionOf(file) == ".cu" || io::extensionOf(file) == ".toml")
    return false;
  if (!fs::is_regular_file(file, absent)) return false;
  std::string start(4, '\0');
  if (!std::ifstream(file, std::ios::binary).read(start.data(), start.size())) return false;
  return start != "\177ELF" && !start.starts_with("#!");
}

PreparedJob withScene(PreparedJob prepared, const Program& scene, const Words& settings) {
  const render::RenderOptions options = optionsOf(scene, settings);
  Job& job = prepared.job;
  for (const std::string& file : filesReadBy(options))
    job.surroundings.needed.push_back({file, digestOfFile(file)});

  Words own;
  if (!options.size.empty()) own.push_back("--size=" + options.size);
  if (options.samples != 0) own.push_back("--samples=" + std::to_string(options.samples));
  for (const std::string& parameter : options.parameters) own.push_back("--param=" + parameter);
  prepared.digest = digestOfWords(
      {prepared.digest, digestOfWords(own), scene.file.filename(), digestOf(job.surroundings)});
  std::ranges::copy(own, std::back_inserter(job.arguments));
  job.arguments.push_back(options.scene);
  return prepared;
}

}  // namespace warploom::sweep
