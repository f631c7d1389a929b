#include "tlm/graphics/input_assembler.hpp"

#include <bit>

namespace warploom::graphics {

InputAssembler::InputAssembler(const sc_core::sc_module_name& name, Frame& frame)
    : Unit(name, frame),
      fetcher(*this, config().assembler.cacheBytes, kLineBytes, Traffic::Vertices),
      shaders(*this, config().assembler.batches),
      output("output", *this),
      indices_(*this, fetcher),
      batcher_(config().sm.warpSize, config().assembler.vertexReuse) {}

void InputAssembler::begin() {
  fetcher.invalidate();
  indices_.begin();
  batcher_.clear();
  position_ = 0;
  pace_ = Pace();
  hasEnded_ = false;
}

void InputAssembler::work() {
  if (hasEnded_) return;
  if (!isStopping()) {
    indices_.work();
    gather();
  }
  fetcher.work();
  shaders.exchange(layOut);
  handOn();
}

void InputAssembler::gather() {
  const IndexReader::Chunk* chunk = nullptr;
  while ((chunk = indices_.front()) != nullptr && shaders.hasRoom() && isFree(pace_)) {
    const bool isFull = fillBatch(*chunk);
    if (isFull || chunk->endsDraw()) closeBatch(*chunk->draw);
    if (isFull) continue;
    position_ = 0;
    indices_.pop();
    noteMove();
  }
}

// True if the batch is full before the chunk is used up.
bool InputAssembler::fillBatch(const IndexReader::Chunk& chunk) {
  const unsigned topology = chunk.draw->topology;
  if (chunk.first == 0 && position_ == 0) finder_ = PrimitiveFinder(topology);
  for (; position_ < chunk.count; ++position_) {
    PrimitiveFinder ahead = finder_;
    Corners corners;
    if (ahead.add(chunk[position_], corners) && !batcher_.add(corners, wlCornersOf(topology)))
      return true;
    finder_ = ahead;
  }
  return false;
}

void InputAssembler::closeBatch(const Draw& draw) {
  const std::size_t primitives = batcher_.primitives.size();
  if (primitives == 0) return;
  VertexJob& job = shaders.open();
  job.reset(draw, draw.vertexLaunch, draw.vertexBytes());
  job.lanes = batcher_.indices.size();
  job.primitives = batcher_.primitives;
  job.attributes.resize(std::size_t{job.lanes} * draw.attributeRows);

  std::uint32_t* to = job.attributes.data();
  for (unsigned lane = 0; const std::uint32_t index : batcher_.indices) {
    job.setWord(lane++, index);
    for (const WlAttribute& attribute : std::span(draw.attributes, draw.attributeCount)) {
      constexpr std::array kAbsent{0U, 0U, 0U, std::bit_cast<std::uint32_t>(1.0F)};
      std::copy_n(kAbsent.begin(), attribute.rows, to);
      fetcher.ask(attribute.address + std::uint64_t{index} * attribute.stride, to,
                  4 * std::min(attribute.words, attribute.rows), job.missing);
      to += attribute.rows;
    }
  }
  batcher_.clear();

  const Config::Assembler& rates = config().assembler;
  const Cycle cycles =
      std::max<Cycle>(primitives * rates.primitiveCycles,
                      divideRoundingUp(job.lanes * draw.attributeWords, rates.attributeWords));
  pace_.take(cycles, now());
  count(Counter::AssemblerCycles, cycles);
  count(Counter::AssembledPrimitives, primitives);
  count(Counter::AssembledVertices, primitives * wlCornersOf(draw.topology));
  count(Counter::ShadedVertices, job.lanes);
}

bool InputAssembler::layOut(VertexJob& job) {
  if (job.missing != 0) return false;
  const unsigned rows = job.draw->attributeRows;
  for (unsigned lane = 0; lane < job.lanes; ++lane) {
    for (unsigned row = 0; row < rows; ++row)
      job.setWord((1 + row) * job.draw->lanes + lane, job.attributes[lane * rows + row]);
  }
  return true;
}

void InputAssembler::handOn() {
  if (const VertexJob* job = shaders.shaded(); job != nullptr && output.isFree()) {
    const Draw& draw = *job->draw;
    Primitives item{{}, PrimitiveBatch::takeFrom(frame().batches)};
    item.batch->reset(draw, draw.vertex.vertexWords);
    item.batch->primitives = job->primitives;
    for (unsigned lane = 0; lane < job->lanes; ++lane) {
      for (unsigned row = 0; row < draw.vertex.vertexWords; ++row)
        item.batch->words.push_back(job->word(job->bytes.input / 4 + row * draw.lanes + lane));
    }
    output.put(std::move(item));
    shaders.pop();
  }
  hasEnded_ = (isStopping() || indices_.isExhausted()) && shaders.isEmpty() && fetcher.isIdle() &&
              output.isFree() && isFree(pace_);
  if (hasEnded_) output.put({{Mark::EndOfFrame}});
}

}  // namespace warploom::graphics
