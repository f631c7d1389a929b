#include <deque>
#include <memory>

#include "tlm/graphics/binner.hpp"
#include "tlm/graphics/geometry_controller.hpp"
#include "tlm/graphics/input_assembler.hpp"
#include "tlm/graphics/rasteriser.hpp"
#include "tlm/graphics/rop.hpp"
#include "tlm/graphics/setup.hpp"
#include "tlm/graphics/shader_distributor.hpp"
#include "tlm/graphics/tile_reader.hpp"
#include "traces/frame_phases.hpp"
#include "traces/watchers/queues.hpp"

namespace warploom {
namespace {

using namespace graphics;

constexpr unsigned kTileBits = 24;

const Draw* drawOf(const Primitives& item) {
  return item.batch ? item.batch->draw : nullptr;
}

template <class Item>
const Draw* drawOf(const Item& item) {
  return item.shape ? item.shape->draw : nullptr;
}

// Returns its scope.
std::string watchUnit(Scene& scene, const Unit& unit, const std::string& name) {
  std::string scope = "gpu.graphics." + name;
  unit.active.attach([&scene, active = scene.dump.bits(scope + ".active", 1)](bool hasMoved) {
    scene.dump.set(active, hasMoved ? 1 : 0);
    if (hasMoved && !scene.focus.frameAt && scene.dump.isRecording())
      scene.focus.frameAt = sc_core::sc_time_stamp().value();
  });
  return scope;
}

// An item has been emptied by the time that it leaves, so its draw is noted when it enters.
template <class Item>
void watchInput(Scene& scene, const StreamIn<Item>& input, const std::string& scope,
                bool hasTiles) {
  Dump& dump = scene.dump;
  watchWork(scene, scope + ".input", input.requests());
  const Signal draw = dump.bits(scope + ".draw", kDrawBits);
  const Signal tile = hasTiles ? dump.bits(scope + ".tile", kTileBits) : Signal{};
  const auto draws = std::make_shared<std::deque<const Draw*>>();
  input.requests().entered.attach(
      [draws](const auto& entry) { draws->push_back(drawOf(*entry.payload)); });
  input.requests().left.attach([=, &dump](const auto& entry) {
    if (draws->front() != nullptr) dump.set(draw, draws->front()->number);
    draws->pop_front();
    if (entry.payload->mark != Mark::EndOfFrame) dump.set(tile, entry.payload->tileNumber);
  });
}

void watchMemoryClient(Scene& scene, const MemoryClient& client, const std::string& scope) {
  watchResponses(scene, scope + ".from_mmu", client.port.responses());
}

void watchFrames(Scene& scene) {
  Dump& dump = scene.dump;
  const Signal frame = dump.bits("gpu.graphics.frame", 32);
  scene.gpu.frameStarted().attach(
      [=, &dump, count = 0U](const RenderJob&) mutable { dump.set(frame, ++count); });
  scene.gpu.frameFinished().attach([=, &dump, &focus = scene.focus](const RenderJob&) {
    dump.set(frame, 0);
    if (focus.frameAt && !focus.frameEndAt) focus.frameEndAt = sc_core::sc_time_stamp().value();
  });
  const Signal phase =
      dump.enumeration("gpu.graphics.phase", {kFramePhaseNames.begin(), kFramePhaseNames.end()});
  watchFramePhases(scene.gpu,
                   [=, &dump](FramePhase next) { dump.set(phase, static_cast<unsigned>(next)); });
}

void watchVertices(Scene& scene, const ShaderDistributor& distributor) {
  const auto& assembler = findFirst<InputAssembler>(scene.gpu);
  std::string scope = watchUnit(scene, assembler, "assembler");
  distributor.inputs[ShaderDistributor::kVertices].requests().entered.attach(
      [&dump = scene.dump, draw = scene.dump.bits(scope + ".draw", kDrawBits)](const auto& entry) {
        dump.set(draw, entry.payload->draw->number);
      });
  watchWork(scene, scope + ".from_distributor", assembler.shaders.port.responses());
  watchMemoryClient(scene, assembler.fetcher.memory, scope);

  const auto& geometry = findFirst<GeometryController>(scene.gpu);
  scope = watchUnit(scene, geometry, "geometry");
  watchInput(scene, geometry.input, scope, false);
  watchWork(scene, scope + ".from_distributor", geometry.shaders.port.responses());

  const auto& setup = findFirst<Setup>(scene.gpu);
  watchInput(scene, setup.input, watchUnit(scene, setup, "setup"), false);
}

void watchTiler(Scene& scene) {
  const auto& binner = findFirst<Binner>(scene.gpu);
  const std::string scope = watchUnit(scene, binner, "binner");
  watchInput(scene, binner.input, scope, false);
  watchMemoryClient(scene, binner.memory, scope);

  const auto& reader = findFirst<TileReader>(scene.gpu);
  watchMemoryClient(scene, reader.fetcher.memory, watchUnit(scene, reader, "tile_reader"));

  const Setup& setup = *findAll<Setup>(scene.gpu).at(1);
  watchInput(scene, setup.input, watchUnit(scene, setup, "tile_setup"), true);
}

void watchPixels(Scene& scene, bool hasTiles) {
  const auto& rasteriser = findFirst<Rasteriser>(scene.gpu);
  watchInput(scene, rasteriser.input, watchUnit(scene, rasteriser, "rasteriser"), hasTiles);
  for (unsigned index = 0; const Rop* rop : findAll<Rop>(scene.gpu)) {
    const std::string scope = watchUnit(scene, *rop, numbered("rop", index++));
    watchInput(scene, rop->input, scope, hasTiles);
    watchWork(scene, scope + ".from_distributor", rop->shaders.port.responses());
    watchMemoryClient(scene, rop->memory, scope);
  }
}

void watchDistributor(Scene& scene, const ShaderDistributor& distributor) {
  const std::string from = watchUnit(scene, distributor, "distributor") + ".from_";
  for (std::size_t i = 0; i < distributor.inputs.size(); ++i) {
    const std::string unit = i == ShaderDistributor::kGeometry ? "geometry"
                             : i == ShaderDistributor::kVertices
                                 ? "assembler"
                                 : numbered("rop", i - ShaderDistributor::kFirstRop);
    watchWork(scene, from + unit, distributor.inputs[i].requests());
  }
  for (std::size_t sm = 0; sm < distributor.sms.size(); ++sm)
    watchWork(scene, numbered(from + "sm", sm), distributor.sms[sm].responses());
}

void watchWarps(Scene& scene, const ShaderDistributor& distributor) {
  struct Load {
    Signal signal;
    unsigned warps = 0;
  };
  const Config& config = scene.gpu.config();
  const auto loads = std::make_shared<std::vector<std::array<Load, 3>>>(config.smCount());
  for (unsigned sm = 0; sm < config.smCount(); ++sm) {
    const std::string scope = numbered(numbered("gpu.tpc", sm / config.spa.smsPerTpc) + ".sm", sm);
    for (unsigned i = 0; const char* name : {".vertex_warps", ".geometry_warps", ".pixel_warps"})
      (*loads)[sm][i++].signal = scene.dump.bits(scope + name, 7);
  }
  const auto adding = [&](int change) {
    return [loads, change, &dump = scene.dump](unsigned sm, const ShaderJob& job) {
      Load& load = (*loads)[sm][static_cast<unsigned>(job.launch->stage) - 1];
      dump.set(load.signal, load.warps += change);
    };
  };
  distributor.warpStarted.attach(adding(1));
  distributor.warpFinished.attach(adding(-1));
}

}  // namespace

void watchGraphics(Scene& scene) {
  const auto& distributor = findFirst<ShaderDistributor>(scene.gpu);
  const bool hasTiles = scene.gpu.config().isTiled();
  watchFrames(scene);
  watchVertices(scene, distributor);
  if (hasTiles) watchTiler(scene);
  watchPixels(scene, hasTiles);
  watchDistributor(scene, distributor);
  watchWarps(scene, distributor);
}

}  // namespace warploom
