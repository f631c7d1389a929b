#include "traces/frame_phases.hpp"

#include "tlm/gpu.hpp"
#include "tlm/graphics/rasteriser.hpp"
#include "tlm/graphics/tile_reader.hpp"
#include "traces/find_units.hpp"

namespace warploom {

void watchFramePhases(Gpu& gpu, const std::function<void(FramePhase)>& began) {
  using enum FramePhase;
  const FramePhase first = gpu.config().isTiled() ? Binning : Drawing;
  gpu.frameStarted().attach([=](const RenderJob&) { began(first); });
  for (const graphics::TileReader* reader : findAll<graphics::TileReader>(gpu))
    reader->input.requests().entered.attach([=](const auto&) { began(Tiles); });
  findFirst<graphics::Rasteriser>(gpu).input.requests().left.attach([=](const auto& entry) {
    if (entry.payload->mark == graphics::Mark::EndOfFrame) began(Finishing);
  });
  gpu.frameFinished().attach([=](const RenderJob&) { began(None); });
}

}  // namespace warploom
