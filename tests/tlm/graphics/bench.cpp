#include "tests/tlm/graphics/bench.hpp"

#include <bit>

#include "tlm/config/load.hpp"
#include "tlm/gpu.hpp"
#include "tlm/isa/encoding.hpp"

namespace warploom::test {
namespace {

using namespace isa;

constexpr std::uint64_t kBase = 0x1000'0000;
constexpr std::uint64_t kRegion = 16 << 20;  // one each for the image, scratch and everything else

Operand number(float value) {
  return immediate(std::bit_cast<std::uint32_t>(value));
}

// r0 holds four times the lane.
const Instruction kFindLane{Opcode::Shl, {reg(0)}, {special(Special::Lane), immediate(2)}};

Operand row(unsigned index, unsigned lanes) {
  return memory(OperandKind::Shared, 0, static_cast<std::int32_t>(index * lanes * 4));
}

std::vector<Instruction> passThrough(unsigned words, unsigned lanes) {
  std::vector code{kFindLane};
  for (unsigned i = 0; i < words; ++i)
    code.push_back({Opcode::Ld, {reg(1 + i)}, {row(1 + i, lanes)}});
  for (unsigned i = 0; i < words; ++i)
    code.push_back({Opcode::St, {}, {row(1 + words + i, lanes), reg(1 + i)}});
  return code;
}

std::vector<Instruction> interpolateColour(unsigned lanes) {
  const auto plane = [](unsigned index) {
    return memory(OperandKind::Shared, kZeroRegister,
                  static_cast<std::int32_t>(index * sizeof(WlPlane)));
  };
  std::vector<Instruction> code{kFindLane,
                                {Opcode::Ipa, {reg(5)}, {plane(WL_PLANE_INVERSE_W), number(1)}},
                                {Opcode::Rcp, {reg(5)}, {reg(5)}}};
  for (unsigned i = 0; i < 4; ++i)
    code.push_back({Opcode::Ipa, {reg(1 + i)}, {plane(WL_PLANE_VARYINGS + i), reg(5)}});
  for (unsigned i = 0; i < 4; ++i)
    code.push_back({Opcode::St, {}, {row(1 + i, lanes), reg(1 + i)}});
  return code;
}

}  // namespace

GraphicsBench::GraphicsBench(unsigned width, unsigned height,
                             const std::vector<std::string>& settings, Mode mode)
    : config(loadConfig("g80", settings)), host(config, mode), free_(kBase + 2 * kRegion) {
  frame.image = kBase;
  frame.scratch = kBase + kRegion;
  frame.scratchBytes = kRegion;
  frame.width = width;
  frame.height = height;
  frame.samples = 1;
  frame.clearDepth = 0xffff'ff00;
  wlAllocate(host.device(), &memory_, kBase, 3 * kRegion);

  vertexShader_ = shader(passThrough(8, config.sm.warpSize));
  vertexShader_.vertexWords = 8;
  positionShader_ = shader(passThrough(4, config.sm.warpSize));
  positionShader_.vertexWords = 4;
  fragmentShader_ = shader(interpolateColour(config.sm.warpSize));

  Gpu& gpu = host.gpu();
  gpu.frameStarted().attach([&](const RenderJob&) {
    counters_ = gpu.counters().total;
    coreCycles_ = -sc_core::sc_time_stamp().to_seconds();
  });
  gpu.frameFinished().attach([&](const RenderJob&) {
    counters_ = gpu.counters().total - counters_;
    coreCycles_ =
        (coreCycles_ + sc_core::sc_time_stamp().to_seconds()) * config.clock.coreMhz * 1e6;
  });
}

std::uint64_t GraphicsBench::upload(std::span<const std::byte> bytes) {
  wlUpload(host.device(), free_, bytes.data(), bytes.size());
  return std::exchange(free_, (free_ + bytes.size() + 255) / 256 * 256);
}

WlShader GraphicsBench::shader(std::vector<Instruction> code) {
  code.push_back({Opcode::Exit});
  std::vector<std::uint64_t> words;
  for (const Instruction& instruction : code) encode(instruction, words);
  WlShader shader{};
  shader.code = upload(std::as_bytes(std::span(words)));
  shader.codeWords = words.size();
  shader.registers = 9;
  wlNoteNewCode(host.device());
  return shader;
}

WlDraw& GraphicsBench::draw(WlTopology topology, const std::vector<Vertex>& vertices,
                            const std::vector<std::uint32_t>& indices) {
  WlDraw& draw = draws_.emplace_back();
  draw.vertex = vertexShader_;
  draw.fragment = fragmentShader_;
  draw.linkage.varyings = 4;
  draw.topology = topology;
  draw.count = indices.empty() ? vertices.size() : indices.size();
  draw.indexBytes = indices.empty() ? 0 : 4;
  draw.indices = upload(std::as_bytes(std::span(indices)));
  draw.depthCompare = WL_ALWAYS;
  draw.colourMask = 0xf;
  draw.attributeCount = 2;
  const std::uint64_t address = upload(std::as_bytes(std::span(vertices)));
  draw.attributes[0] = {address, sizeof(Vertex), 4, 4};
  draw.attributes[1] = {address + offsetof(Vertex, red), sizeof(Vertex), 4, 4};
  return draw;
}

WlDraw& GraphicsBench::cover(float z, float red) {
  WlDraw& screen = draw(WL_TRIANGLES, {{-1, -1, z}, {3, -1, z}, {-1, 3, z}});
  std::vector<Instruction> code{kFindLane, {Opcode::Mov, {reg(1)}, {number(red)}}};
  for (unsigned i = 0; i < 4; ++i)
    code.push_back(
        {Opcode::St, {}, {row(1 + i, config.sm.warpSize), reg(i == 0 ? 1 : kZeroRegister)}});
  screen.vertex = positionShader_;
  screen.fragment = shader(code);
  screen.linkage.varyings = 0;
  screen.attributeCount = 1;
  return screen;
}

WlStatus GraphicsBench::submit() {
  const std::vector<WlDraw> draws(draws_.begin(), draws_.end());
  draws_.clear();
  frame.draws = upload(std::as_bytes(std::span(draws)));
  frame.drawCount = draws.size();
  return wlRender(host.device(), &frame);
}

WlStatus GraphicsBench::render() {
  image_.resize(wlSurfaceBytes(frame.width, frame.height) / 4);
  const WlStatus status = submit();
  return status != WL_OK ? status
                         : wlDownload(host.device(), image_.data(), kBase, 4 * image_.size());
}

std::uint32_t GraphicsBench::pixel(unsigned x, unsigned y) const {
  return image_.at(wlSurfaceOffset(frame.width, x, y) / 4);
}

}  // namespace warploom::test
