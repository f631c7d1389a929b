#include "platform/render/renderer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "firmware/include/warploom/page_table.h"
#include "io/messages.hpp"
#include "platform/report/recorder.hpp"
#include "tlm/base/render_job.hpp"
#include "tlm/gpu.hpp"

namespace warploom::render {
namespace {

// Low, since a shader holds a texture's handle in one register on a chip with 32-bit addresses.
constexpr std::uint64_t kFirstAddress = 0x1000'0000;
constexpr std::uint64_t kMostBinBytes = 1 << 30;

}  // namespace

Renderer::Renderer(const scene::Scene& scene, const report::RunOptions& options)
    : scene_(scene),
      config_(options.config),
      data_(makeFrameData(scene, config_, kFirstAddress)),
      rtlSps_(options),
      host_(config_, options.mode, rtlSps_.maker()),
      supervisor_(host_.gpu(), options, io::tellError),
      observers_(host_.gpu(), options,
                 [this] {
                   return report::Verdicts{rtlSps_.record(), std::nullopt, supervisor_.isAtLimit()};
                 }),
      freeAddress_(kFirstAddress) {
  host_.gpu().frameFinished().attach(
      [this](const RenderJob& job) { refusal_ = job.reason != nullptr ? job.reason : ""; });
  host_.onProgress([this] { supervise(); });
  host_.simulateWith([this](const sc_core::sc_time& duration) {
    supervisor_.step(duration, [this](const sc_core::sc_time& part) { observers_.simulate(part); });
  });
}

std::string Renderer::draw(const std::string& name) {
  announce(name);
  WlDevice* device = host_.device();
  WlRenderPacket packet = data_.packet;
  std::vector<std::uint8_t> surface(wlSurfaceBytes(packet.width, packet.height));
  allocate(inputs_, data_.bytes.size());
  packet.image = allocate(image_, surface.size());
  packet.scratchBytes = scratchBytes();
  packet.scratch = allocate(scratch_, packet.scratchBytes);

  check(wlWrite(device, &inputs_, 0, data_.bytes.data(), data_.bytes.size()));
  wlNoteNewCode(device);
  check(wlRender(device, &packet));
  check(wlRead(device, &image_, 0, surface.data(), surface.size()));
  std::string png = scene::encodePng(imageOf(surface, packet.width, packet.height));
  observers_.drawn(png);
  return png;
}

// Tells the watchers what the code and the draws are called.
void Renderer::announce(const std::string& name) {
  observers_.recorder().announceScene(name);
  const auto loaded = [&](std::uint64_t code, const toolchain::CompiledShader& shader,
                          const toolchain::ShaderSource& source) {
    supervisor_.loaded(code, shader.kernel);
    observers_.loaded(code, shader.kernel, &source);
  };
  for (const auto& [index, program] : data_.programs) {
    const toolchain::ShaderSources& sources = scene_.programs[index];
    const toolchain::LinkedShaders& shaders = program.shaders;
    loaded(program.vertexCode, shaders.vertex, sources.vertex);
    if (shaders.geometry && sources.geometry)
      loaded(program.geometryCode, *shaders.geometry, *sources.geometry);
    loaded(program.fragmentCode, shaders.fragment, sources.fragment);
  }
  std::vector<std::string> origins(scene_.draws.size());
  std::ranges::transform(scene_.draws, origins.begin(), &scene::Draw::origin);
  supervisor_.setDrawOrigins(std::move(origins));
}

// Whole large pages, which spare the TLBs.
std::uint64_t Renderer::allocate(WlBuffer& buffer, std::uint64_t bytes) {
  const std::uint64_t pages = (bytes + WL_LARGE_PAGE_BYTES - 1) / WL_LARGE_PAGE_BYTES;
  check(wlAllocate(host_.device(), &buffer, freeAddress_, pages * WL_LARGE_PAGE_BYTES));
  return std::exchange(freeAddress_, freeAddress_ + buffer.bytes);
}

// Nobody knows beforehand how long the tiles' lists will be, and untouched memory costs nothing.
std::uint64_t Renderer::scratchBytes() {
  const std::uint64_t least = wlScratchBytes(scene_.width, scene_.height, scene_.samples);
  if (!config_.isTiled()) return least;
  return std::max(least, std::min(wlFreeBytes(host_.device()) / 2, kMostBinBytes));
}

void Renderer::supervise() {
  observers_.recorder().showProgress();
  if (supervisor_.isAtLimit()) throw std::runtime_error(supervisor_.describeLimit());
  if (supervisor_.hasFoundSpin()) throw std::runtime_error(supervisor_.describeSpin());
}

void Renderer::check(WlStatus status) {
  switch (status) {
    case WL_OK: return;
    case WL_FAULTED: throw std::runtime_error(describe(host_.device()->fault));
    case WL_HUNG: throw std::runtime_error(supervisor_.describeDeadlock());
    case WL_OUT_OF_MEMORY:
      throw std::runtime_error(
          fmt::format("the frame does not fit in video memory; memory.megabytes is {}",
                      config_.memory.megabytes));
    default: throw std::runtime_error("the driver refused the request");
  }
}

std::string Renderer::describe(const WlFault& fault) const {
  const char* cause = wlFaultText(fault.kind);
  if (fault.kind == WL_FAULT_BINS_FULL)
    return fmt::format("{}, which is half of the free video memory, and 1 GiB at most", cause);
  if (fault.kind == WL_FAULT_BAD_DRAW) {
    const std::size_t number = (fault.address - data_.packet.draws) / sizeof(WlDraw);
    return fmt::format("{}: the chip cannot draw this: {}", scene_.draws.at(number).origin,
                       refusal_);
  }
  const auto stage = static_cast<isa::Stage>(fault.blockY);
  if (fault.packet != WL_PACKET_RENDER || stage == isa::Stage::Compute)
    return fmt::format("the GPU faulted: {} (address {:#x})", cause, fault.address);

  const scene::Draw& draw = scene_.draws.at(fault.blockX);
  const toolchain::ShaderSources& sources = scene_.programs[draw.program];
  const toolchain::LinkedShaders& shaders = data_.programs.at(draw.program).shaders;
  const auto blame = [&](const toolchain::ShaderSource& source,
                         const toolchain::CompiledShader& shader) {
    const std::vector<unsigned>& lines = shader.kernel.sourceLines;
    return fmt::format("{}:{}: {}, in the draw at {}", source.name,
                       fault.pc < lines.size() ? lines[fault.pc] : 0, cause, draw.origin);
  };
  if (stage == isa::Stage::Geometry && sources.geometry && shaders.geometry)
    return blame(*sources.geometry, *shaders.geometry);
  return stage == isa::Stage::Vertex ? blame(sources.vertex, shaders.vertex)
                                     : blame(sources.fragment, shaders.fragment);
}

}  // namespace warploom::render
