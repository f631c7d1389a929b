#include "tlm/graphics/geometry_controller.hpp"

namespace warploom::graphics {

GeometryController::GeometryController(const sc_core::sc_module_name& name, Frame& frame)
    : Unit(name, frame),
      input("input", *this),
      shaders(*this, config().assembler.batches),
      output("output", *this) {}

void GeometryController::work() {
  takeInput();
  shaders.exchange([this](const ShaderJob& job) { return &job != open_; });
  if (const ShaderJob* job = shaders.shaded(); job != nullptr && output.isFree()) {
    handOn(*job);
    shaders.pop();
  }
}

void GeometryController::takeInput() {
  const Primitives* item = input.front();
  if (item == nullptr) return;
  const Draw* draw = item->mark == Mark::None ? item->batch->draw : nullptr;
  if (std::exchange(draw_, draw) != draw) {
    open_ = nullptr;
    number_ = 0;
  }
  if (draw == nullptr || !draw->hasGeometryShader()) {
    if (shaders.isEmpty() && output.isFree()) output.put(input.take());
  } else if (gather(*item->batch)) {
    taken_ = 0;
    input.take();
  }
}

// True once all of the batch has its lanes.
bool GeometryController::gather(const PrimitiveBatch& batch) {
  const Draw& draw = *batch.draw;
  const unsigned width = draw.linkage.geometryLanes;
  for (; taken_ < batch.primitives.size(); ++taken_) {
    if (open_ == nullptr) {
      if (!shaders.hasRoom()) return false;
      open_ = &shaders.open();
      open_->reset(draw, draw.geometryLaunch, draw.geometryBytes());
      open_->lanes = 0;
    }
    std::size_t place = open_->lanes++;
    open_->setWord(place, number_++);
    for (unsigned corner = 0; corner < wlCornersOf(draw.topology); ++corner) {
      const std::uint32_t* vertex = batch.vertex(batch.primitives[taken_][corner]);
      for (unsigned word = 0; word < batch.vertexWords; ++word)
        open_->setWord(place += width, vertex[word]);
    }
    if (open_->lanes == width) open_ = nullptr;
    noteMove();
  }
  return true;
}

void GeometryController::handOn(const ShaderJob& job) {
  const Draw& draw = *job.draw;
  const WlLinkage& linkage = draw.linkage;
  Primitives item{{}, PrimitiveBatch::takeFrom(frame().batches)};
  PrimitiveBatch& batch = *item.batch;
  batch.reset(draw, draw.rasterWords);

  std::uint32_t vertices = 0;
  for (unsigned lane = 0; lane < job.lanes; ++lane) {
    std::size_t place = job.bytes.input / 4 + lane;
    const auto next = [&] { return job.word(std::exchange(place, place + linkage.geometryLanes)); };
    PrimitiveFinder finder(linkage.geometryTopology);
    for (unsigned left = std::min<unsigned>(next(), linkage.geometryVertices); left != 0; --left) {
      if (next() != 0) finder = PrimitiveFinder(linkage.geometryTopology);
      for (unsigned word = 0; word < draw.rasterWords; ++word) batch.words.push_back(next());
      if (Corners corners; finder.add(vertices++, corners)) batch.primitives.push_back(corners);
    }
  }
  count(Counter::EmittedPrimitives, batch.primitives.size());
  output.put(std::move(item));
}

}  // namespace warploom::graphics
