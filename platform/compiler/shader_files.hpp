// Which files of GLSL make a program together.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace warploom::compiler {

struct ShaderFiles {
  std::string vertex;
  std::string geometry;  // may be empty
  std::string fragment;
};

bool isShaderSource(const std::filesystem::path& file);

// Each .frag makes one, with the .vert and any .geom of its own name. A lone .vert serves any
// .frag, and a lone .geom a lone .frag. Throws Error if a file is left without its partners.
std::vector<ShaderFiles> pairShaders(std::span<const std::string> files);

}  // namespace warploom::compiler
