#include "tlm/graphics/graphics.hpp"

#include "tlm/graphics/binner.hpp"
#include "tlm/graphics/geometry_controller.hpp"
#include "tlm/graphics/immediate_rop.hpp"
#include "tlm/graphics/input_assembler.hpp"
#include "tlm/graphics/rasteriser.hpp"
#include "tlm/graphics/render_engine.hpp"
#include "tlm/graphics/setup.hpp"
#include "tlm/graphics/shader_distributor.hpp"
#include "tlm/graphics/tile_reader.hpp"
#include "tlm/graphics/tile_rop.hpp"

namespace warploom {

using namespace graphics;

namespace {

// What stands between setup and the rasteriser when there are tiles.
struct Tiler {
  explicit Tiler(Frame& frame)
      : binner("binner", frame),
        reader("tile_reader", frame),
        setup("tile_setup", frame, Setup::Role::InTiles) {
    binner.output.bind(reader.input);
    reader.output.bind(setup.input);
  }

  Binner binner;
  TileReader reader;
  Setup setup;
};

}  // namespace

struct Graphics::Units {
  Units(const Chip& chip, bool isTiled)
      : frame(chip),
        engine("render_engine", frame),
        assembler("input_assembler", frame),
        geometry("geometry_controller", frame),
        setup("setup", frame, isTiled ? Setup::Role::BeforeBinning : Setup::Role::Immediate),
        tiler(isTiled ? std::make_unique<Tiler>(frame) : nullptr),
        rasteriser("rasteriser", frame),
        rops("rop", chip.config.memory.partitions,
             [&](const char* name, std::size_t index) -> Rop* {
               if (isTiled) return new TileRop(name, frame);
               return new ImmediateRop(name, frame, index);
             }),
        distributor("shader_distributor", frame) {}

  Frame frame;
  RenderEngine engine;
  InputAssembler assembler;
  GeometryController geometry;
  Setup setup;
  std::unique_ptr<Tiler> tiler;
  Rasteriser rasteriser;
  sc_core::sc_vector<Rop> rops;
  ShaderDistributor distributor;
};

Graphics::Graphics(const sc_core::sc_module_name& name, const Chip& chip)
    : sc_module(name),
      frames("frames"),
      abort("abort"),
      sms("sms", chip.config.smCount()),
      memory("memory", 1 + chip.config.memory.partitions + (chip.config.isTiled() ? 2 : 0)),
      units_(std::make_unique<Units>(chip, chip.config.isTiled())) {
  auto& [frame, engine, assembler, geometry, setup, tiler, rasteriser, rops, distributor] = *units_;
  frames.bind(engine);
  engine.abort.bind(abort);

  assembler.fetcher.memory.port.bind(memory[0]);
  assembler.shaders.port.bind(distributor.inputs[ShaderDistributor::kVertices]);
  assembler.output.bind(geometry.input);
  geometry.shaders.port.bind(distributor.inputs[ShaderDistributor::kGeometry]);
  geometry.output.bind(setup.input);
  if (tiler) {
    setup.output.bind(tiler->binner.input);
    tiler->binner.memory.port.bind(memory[1 + rops.size()]);
    tiler->reader.fetcher.memory.port.bind(memory[2 + rops.size()]);
  }
  (tiler ? tiler->setup : setup).output.bind(rasteriser.input);

  for (std::size_t i = 0; i < rops.size(); ++i) {
    rasteriser.outputs[i].bind(rops[i].input);
    rops[i].shaders.port.bind(distributor.inputs[ShaderDistributor::kFirstRop + i]);
    rops[i].memory.port.bind(memory[1 + i]);
    rops[i].done.bind(distributor.ropsDone[i]);
  }
  for (std::size_t sm = 0; sm < sms.size(); ++sm) distributor.sms[sm].bind(sms[sm]);
  distributor.done.bind(engine.done);
}

Graphics::~Graphics() = default;

const Counters& Graphics::counters() const {
  return units_->frame.counters;
}

Probe<RenderJob>& Graphics::frameStarted() {
  return units_->engine.frameStarted;
}

Probe<RenderJob>& Graphics::frameFinished() {
  return units_->engine.frameFinished;
}

Probe<unsigned, unsigned, unsigned>& Graphics::quadShaded() {
  return units_->frame.quadShaded;
}

}  // namespace warploom
