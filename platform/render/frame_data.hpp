// From a scene to the bytes that one chip draws it from.
#pragma once

#include <vector>

#include "firmware/include/warploom/packets.h"
#include "platform/render/texture_image.hpp"
#include "platform/scene/scene.hpp"

namespace warploom::render {

// A program's shaders, and where their code lies.
struct PlacedProgram {
  toolchain::LinkedShaders shaders;
  std::uint64_t vertexCode = 0;
  std::uint64_t geometryCode = 0;
  std::uint64_t fragmentCode = 0;
};

struct FrameData {
  std::vector<std::uint8_t> bytes;                // code, uniforms, textures, meshes and draws
  WlRenderPacket packet{};                        // but for the image and the scratch memory
  std::map<std::size_t, PlacedProgram> programs;  // those that are drawn with, by their index
};

// For a buffer at `address`. Throws toolchain::CompileError and scene::SceneError.
FrameData makeFrameData(const scene::Scene& scene, const Config& config, std::uint64_t address);

// Compressed, if the chip and the texture allow it.
TextureImage imageOf(const scene::Texture& texture, const Config& config);

// From a surface's order of pixels to rows.
scene::Image imageOf(std::span<const std::uint8_t> surface, unsigned width, unsigned height);

}  // namespace warploom::render
