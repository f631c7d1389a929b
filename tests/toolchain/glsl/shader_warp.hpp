// Runs one warp of a shader on the fast mode's interpreter, without SystemC.
#pragma once

#include <array>
#include <bit>
#include <cstring>
#include <string_view>

#include "toolchain/glsl/shaders.hpp"

namespace warploom::test {

// Tesla, then chips with warps of 16 and 64 that fuse, keep denormals and have 64-bit addresses.
const std::vector<Config>& shaderChips();

// The sources are named "v", "f" and "g".
toolchain::LinkedShaders link(const Config& config, const std::string& vertex,
                              const std::string& fragment, const std::string& geometry = "");

std::vector<isa::Instruction> instructionsOf(const toolchain::CompiledShader& shader);

class ShaderWarp {
 public:
  struct Fetch {
    isa::Modifiers modifiers;
    std::uint32_t descriptor = 0;
    std::vector<std::array<std::uint32_t, 4>> coordinates{};  // by lane, active or not
  };

  // Shared memory starts full of kUnwritten.
  static constexpr std::uint32_t kUnwritten = 0xdead'beef;
  ShaderWarp(toolchain::CompiledShader shader, const Config& config, unsigned rowLanes = 0);

  template <class Value>
  void setUniform(std::string_view name, const Value& value) {
    std::memcpy(uniform(name, sizeof value), &value, sizeof value);
  }
  // Returns the address.
  template <class Value>
  std::uint64_t upload(const Value& value) {
    return upload(&value, sizeof value);
  }

  template <class Value>
  void set(unsigned row, unsigned lane, const Value& value) {
    const auto words = std::bit_cast<std::array<std::uint32_t, sizeof value / 4>>(value);
    for (const std::uint32_t word : words) shared_.at(row++ * rowLanes_ + lane) = word;
  }
  template <class Value = float>
  [[nodiscard]] Value get(unsigned row, unsigned lane) const {
    std::array<std::uint32_t, sizeof(Value) / 4> words{};
    for (std::uint32_t& word : words) word = shared_.at(row++ * rowLanes_ + lane);
    return std::bit_cast<Value>(words);
  }
  // Gives a quad a primitive of its own, behind the output rows.
  void setQuad(unsigned index, WlQuad quad, const std::vector<WlPlane>& planes, unsigned flags);

  // These two throw on a fault or a hang. The second stops before the first texture fetch.
  void run();
  Fetch runToFetch();

 private:
  void* uniform(std::string_view name, std::size_t bytes);
  std::uint64_t upload(const void* data, std::size_t bytes);
  void execute(bool stopsAtFetch);

  toolchain::CompiledShader shader_;
  unsigned lanes_;
  unsigned rowLanes_;
  std::vector<std::uint32_t> shared_;
  std::vector<std::uint8_t> memory_;
};

}  // namespace warploom::test
