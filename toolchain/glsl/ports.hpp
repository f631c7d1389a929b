// A shader's inputs, or its outputs. Their words are numbered right through.
#pragma once

#include "toolchain/glsl/shaders.hpp"
#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::glsl {

enum class Interpolation : std::uint8_t { Smooth, Linear, Flat };

// A variable, or a member of a block. For a geometry shader's input, it is that of one vertex.
struct Port {
  std::string name;
  std::string block;
  const spirv::Type* type = nullptr;
  std::optional<unsigned> location;
  unsigned component = 0;
  Interpolation interpolation = Interpolation::Smooth;
  unsigned firstWord = 0;

  [[nodiscard]] bool isBuiltIn() const { return name.starts_with("gl_"); }
};

class Ports {
 public:
  Ports(const ShaderSource& source, const spirv::Module& module, SpvStorageClass direction);

  [[nodiscard]] const std::vector<Port>& all() const { return ports_; }
  [[nodiscard]] unsigned words() const { return words_; }
  [[nodiscard]] unsigned firstWordOf(spirv::Id variable) const { return firstWords_.at(variable); }
  [[nodiscard]] const Port& owning(unsigned word) const;

  // These two give null if there is none.
  [[nodiscard]] const Port* named(std::string_view name, std::string_view block = {}) const;
  // The output that feeds the next stage's input: the one at its location, or else of its name.
  [[nodiscard]] const Port* feeding(const Port& input) const;

 private:
  void add(const spirv::Module& module, Port port, spirv::Id id, unsigned member);

  std::vector<Port> ports_;
  std::map<spirv::Id, unsigned> firstWords_;
  unsigned words_ = 0;
};

unsigned locationsOf(const spirv::Type& type);

// As GLSL writes it; a structure as its members' types.
std::string describe(const spirv::Type& type);

}  // namespace warploom::toolchain::glsl
