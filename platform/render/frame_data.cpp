#include "platform/render/frame_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "platform/scene/binding.hpp"

namespace warploom::render {
namespace {

constexpr std::size_t kAlignment = 256;  // suits code, constants, descriptors, texels and draws

std::uint32_t quantised(double value, std::uint32_t largest) {
  return std::lround(std::clamp(value, 0.0, 1.0) * largest);
}

// Places each program, texture, attribute and set of uniforms once, when a draw first needs it.
class Packer {
 public:
  Packer(const scene::Scene& scene, const Config& config, std::uint64_t address)
      : scene_(scene), config_(config), address_(address) {}

  FrameData pack() {
    std::vector<WlDraw> draws;
    draws.reserve(scene_.draws.size());
    for (const scene::Draw& draw : scene_.draws) draws.push_back(translate(draw));

    WlRenderPacket& packet = data_.packet;
    packet.draws = place(draws);
    packet.drawCount = draws.size();
    packet.width = scene_.width;
    packet.height = scene_.height;
    packet.samples = scene_.samples;
    for (unsigned i = 0; i < 4; ++i)
      packet.clearColour |= quantised(scene_.clearColour[i], 0xff) << 8 * i;
    packet.clearDepth = quantised(scene_.clearDepth, 0xff'ffff) << 8 | scene_.clearStencil;
    return std::move(data_);
  }

 private:
  template <class Element>
  std::uint64_t place(const std::vector<Element>& elements) {
    const std::size_t offset = data_.bytes.size();
    const std::size_t bytes = elements.size() * sizeof(Element);
    if (offset + bytes > config_.videoMemoryBytes()) {
      throw scene::SceneError(
          fmt::format("the scene does not fit in video memory; memory.megabytes is {}",
                      config_.memory.megabytes));
    }
    data_.bytes.resize(offset + (bytes / kAlignment + 1) * kAlignment);
    if (bytes != 0) std::memcpy(&data_.bytes[offset], elements.data(), bytes);
    return address_ + offset;
  }

  template <class Key, class Make>
  static std::uint64_t once(std::map<Key, std::uint64_t>& places, const Key& key, Make make) {
    const auto found = places.find(key);
    return found != places.end() ? found->second : places[key] = make();
  }

  WlDraw translate(const scene::Draw& from) {
    const PlacedProgram& program = programOf(from);
    const toolchain::LinkedShaders& shaders = program.shaders;
    WlDraw draw{};
    draw.vertex = bind(from, shaders.vertex, program.vertexCode);
    if (shaders.geometry) draw.geometry = bind(from, *shaders.geometry, program.geometryCode);
    draw.fragment = bind(from, shaders.fragment, program.fragmentCode);
    draw.linkage = shaders.linkage;
    setMesh(draw, from, shaders);

    const scene::DrawState& state = from.state;
    draw.state = state.flags;
    draw.depthCompare = state.depthCompare;
    draw.colourMask = state.colourMask;
    draw.colourBlend = state.colourBlend;
    draw.alphaBlend = state.alphaBlend;
    draw.frontStencil = state.frontStencil;
    draw.backStencil = state.backStencil;
    draw.stencilReference = state.stencilReference;
    draw.stencilReadMask = state.stencilReadMask;
    draw.stencilWriteMask = state.stencilWriteMask;
    return draw;
  }

  const PlacedProgram& programOf(const scene::Draw& draw) {
    const auto [entry, isNew] = data_.programs.try_emplace(draw.program);
    auto& [shaders, vertexCode, geometryCode, fragmentCode] = entry->second;
    if (isNew) {
      shaders = toolchain::linkShaders(scene_.programs[draw.program], config_);
      vertexCode = place(shaders.vertex.kernel.code);
      if (shaders.geometry) geometryCode = place(shaders.geometry->kernel.code);
      fragmentCode = place(shaders.fragment.kernel.code);
    }
    return entry->second;
  }

  WlShader bind(const scene::Draw& draw, const toolchain::CompiledShader& shader,
                std::uint64_t code) {
    std::vector<std::uint8_t> constants = shader.constants;
    for (const toolchain::Uniform& uniform : shader.uniforms) {
      if (scene::isSampler(uniform)) {
        for (unsigned i = 0; i < uniform.elements; ++i) {
          const std::uint64_t handle = handleOf(scene::textureFor(scene_, draw, uniform, i));
          std::memcpy(&constants[uniform.offset + i * sizeof handle], &handle, sizeof handle);
        }
      } else if (const auto words = scene::uniformWords(draw, uniform)) {
        std::memcpy(&constants[uniform.offset], words->data(), 4 * words->size());
      }
    }
    data_.packet.localBytes = std::max(data_.packet.localBytes, shader.kernel.localBytes);
    return {.code = code,
            .constants = once(constants_, constants, [&] { return place(constants); }),
            .codeWords = static_cast<std::uint32_t>(shader.kernel.code.size()),
            .constantsBytes = static_cast<std::uint32_t>(constants.size()),
            .registers = shader.kernel.registers,
            .vertexWords = shader.vertexWords};
  }

  std::uint64_t handleOf(std::size_t texture) {
    return once(textures_, texture, [&] {
      TextureImage image = imageOf(scene_.textures[texture], config_);
      image.descriptor.address += place(image.bytes);
      return place(std::vector{image.descriptor});
    });
  }

  void setMesh(WlDraw& draw, const scene::Draw& from, const toolchain::LinkedShaders& shaders) {
    const scene::Mesh& mesh = scene_.meshes[from.mesh];
    checkTopology(from, shaders);
    draw.topology = mesh.topology;
    draw.count = mesh.count();
    if (!mesh.indices.empty()) {
      const bool isShort = mesh.vertexCount <= 0x10000;
      draw.indexBytes = isShort ? 2 : 4;
      draw.indices = once(indices_, from.mesh, [&] {
        return isShort ? place(std::vector<std::uint16_t>(mesh.indices.begin(), mesh.indices.end()))
                       : place(mesh.indices);
      });
    }
    for (const toolchain::VertexInput& input : shaders.inputs) {
      const std::size_t index = scene::attributeFor(scene_, from, input);
      const scene::Attribute& attribute = mesh.attributes[index];
      draw.attributes[draw.attributeCount++] = {
          .address = once(attributes_, {from.mesh, index, input.isInteger},
                          [&] { return place(scene::attributeWords(attribute, input.isInteger)); }),
          .stride = 4 * attribute.components,
          .words = static_cast<std::uint16_t>(attribute.components),
          .rows = static_cast<std::uint16_t>(input.rows)};
    }
  }

  void checkTopology(const scene::Draw& draw, const toolchain::LinkedShaders& shaders) const {
    constexpr std::array kNames{"points", "lines", "triangles"};
    const unsigned corners = wlCornersOf(scene_.meshes[draw.mesh].topology);
    if (!shaders.geometry || shaders.geometryInputVertices == corners) return;
    throw scene::SceneError(fmt::format("{}: the geometry shader takes {}, but the mesh has {}",
                                        draw.origin, kNames.at(shaders.geometryInputVertices - 1),
                                        kNames.at(corners - 1)));
  }

  const scene::Scene& scene_;
  const Config& config_;
  std::uint64_t address_;
  FrameData data_;
  std::map<std::vector<std::uint8_t>, std::uint64_t> constants_;
  std::map<std::size_t, std::uint64_t> textures_;
  std::map<std::size_t, std::uint64_t> indices_;
  std::map<std::tuple<std::size_t, std::size_t, bool>, std::uint64_t> attributes_;
};

}  // namespace

FrameData makeFrameData(const scene::Scene& scene, const Config& config, std::uint64_t address) {
  return Packer(scene, config, address).pack();
}

TextureImage imageOf(const scene::Texture& texture, const Config& config) {
  const scene::Sampler& sampler = texture.sampler;
  std::vector<TextureLevel> levels(
      sampler.mipFilter == scene::MipFilter::None ? 1 : texture.faces[0].size());
  for (std::size_t i = 0; i < levels.size(); ++i) {
    levels[i] = {texture.faces[0][i].width,
                 texture.faces[0][i].height,
                 static_cast<unsigned>(texture.faces.size()),
                 {}};
    for (const std::vector<scene::Image>& face : texture.faces)
      levels[i].rgba.insert(levels[i].rgba.end(), face[i].bytes.begin(), face[i].bytes.end());
  }
  constexpr std::array kMipFilters{WL_MIP_NONE, WL_MIP_NEAREST, WL_MIP_LINEAR};
  return makeTextureImage(levels,
                          {.magFilter = sampler.magFilter,
                           .minFilter = sampler.minFilter,
                           .mipFilter = kMipFilters.at(static_cast<std::size_t>(sampler.mipFilter)),
                           .wrap = {sampler.wrap[0], sampler.wrap[1], WL_ADDRESS_CLAMP},
                           .compresses = config.features.astc && texture.mayCompress});
}

scene::Image imageOf(std::span<const std::uint8_t> surface, unsigned width, unsigned height) {
  scene::Image image(width, height);
  for (unsigned y = 0; y < height; ++y) {
    for (unsigned x = 0; x < width; ++x)
      std::memcpy(image.at(x, y), &surface[wlSurfaceOffset(width, x, y)], 4);
  }
  return image;
}

}  // namespace warploom::render
