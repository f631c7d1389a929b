// Gives a draw's shaders what they ask for. What is missing or does not fit throws SceneError.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "platform/scene/scene.hpp"

namespace warploom::scene {

// The index in the mesh of the attribute with the input's name, or else of that at its location.
std::size_t attributeFor(const Scene& scene, const Draw& draw, const toolchain::VertexInput& input);

// Its values as floats, or as the nearest integers.
std::vector<std::uint32_t> attributeWords(const Attribute& attribute, bool isInteger);

bool isSampler(const toolchain::Uniform& uniform);

// Its `words` words, or nothing if its initialiser stands. Not for a sampler.
std::optional<std::vector<std::uint32_t>> uniformWords(const Draw& draw,
                                                       const toolchain::Uniform& uniform);

// The index in the scene of the texture for a sampler, or for one element of an array of them.
std::size_t textureFor(const Scene& scene, const Draw& draw, const toolchain::Uniform& sampler,
                       unsigned element = 0);

}  // namespace warploom::scene
