#include "traces/hierarchy.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace warploom {
namespace {

struct Scope {
  struct Leaf {
    std::string name;
    unsigned width;
    std::size_t index;
  };

  Scope& child(const std::string& childName) {
    const auto found = std::ranges::find(children, childName, &Scope::name);
    return found != children.end() ? *found : children.emplace_back(Scope{childName, {}, {}});
  }

  void declare(WaveWriter& writer, std::vector<std::uint32_t>& handles) const {
    for (const Leaf& leaf : leaves) handles[leaf.index] = writer.declare(leaf.name, leaf.width);
    for (const Scope& scope : children) {
      writer.enterScope(scope.name);
      scope.declare(writer, handles);
      writer.leaveScope();
    }
  }

  std::string name;
  std::vector<Leaf> leaves;
  std::vector<Scope> children;
};

}  // namespace

bool matchesModule(std::string pattern, std::string path) {
  std::ranges::replace(pattern, '.', '/');
  std::ranges::replace(path, '.', '/');
  for (std::size_t start = 0; start < path.size(); ++start) {
    if (start != 0 && path[start - 1] != '/') continue;
    if (fnmatch(pattern.c_str(), &path[start], FNM_PATHNAME | FNM_LEADING_DIR) == 0) return true;
  }
  return false;
}

std::vector<std::uint32_t> declareAll(const std::vector<SignalDeclaration>& signals,
                                      WaveWriter& writer) {
  Scope root;
  for (std::size_t index = 0; index < signals.size(); ++index) {
    const std::string& path = signals[index].path;
    Scope* scope = &root;
    std::size_t start = 0;
    for (std::size_t dot = 0; (dot = path.find('.', start)) != std::string::npos; start = dot + 1) {
      scope = &scope->child(path.substr(start, dot - start));
    }
    scope->leaves.push_back({path.substr(start), signals[index].width, index});
  }
  std::vector<std::uint32_t> handles(signals.size());
  root.declare(writer, handles);
  writer.endDeclarations();
  return handles;
}

}  // namespace warploom
