#include "platform/compiler/shader_files.hpp"

#include <algorithm>
#include <iterator>
#include <set>

#include "io/input_file.hpp"
#include "platform/compiler/compiler.hpp"

namespace warploom::compiler {
namespace {

using std::filesystem::path;
using Names = std::vector<std::string>;

Names withExtension(std::span<const std::string> files, const char* extension) {
  Names found;
  std::ranges::copy_if(files, std::back_inserter(found),
                       [&](const path& file) { return io::extensionOf(file) == extension; });
  return found;
}

// Empty if there is none.
std::string partnerOf(const path& fragment, const Names& candidates, bool takesLoneOne) {
  if (takesLoneOne && candidates.size() == 1) return candidates[0];
  const auto found = std::ranges::find_if(
      candidates, [&](const path& file) { return file.stem() == fragment.stem(); });
  return found != candidates.end() ? *found : "";
}

}  // namespace

bool isShaderSource(const path& file) {
  const path extension = io::extensionOf(file);
  return extension == ".vert" || extension == ".geom" || extension == ".frag";
}

std::vector<ShaderFiles> pairShaders(std::span<const std::string> files) {
  const Names vertices = withExtension(files, ".vert");
  const Names geometries = withExtension(files, ".geom");
  const Names fragments = withExtension(files, ".frag");
  std::vector<ShaderFiles> programs;
  std::set<std::string> used;
  for (const std::string& fragment : fragments) {
    const ShaderFiles program{partnerOf(fragment, vertices, true),
                              partnerOf(fragment, geometries, fragments.size() == 1), fragment};
    if (program.vertex.empty()) {
      throw Error(fragment + " has no vertex shader; give " + path(fragment).stem().string() +
                  ".vert too");
    }
    used.insert({program.vertex, program.geometry, program.fragment});
    programs.push_back(program);
  }
  for (const std::string& file : files) {
    if (isShaderSource(file) && !used.contains(file)) {
      throw Error(file + " goes with no fragment shader; give " + path(file).stem().string() +
                  ".frag too");
    }
  }
  return programs;
}

}  // namespace warploom::compiler
