#include "tlm/graphics/rop.hpp"

namespace warploom::graphics {

using isa::BitsOf;
using isa::countBits;

Rop::Rop(const sc_core::sc_module_name& name, Frame& frame)
    : Unit(name, frame),
      input("input", *this),
      shaders(*this, config().rop.warps),
      memory(*this),
      done("done", *this) {}

void Rop::begin() {
  depthPace_ = Pace(config().rop.depthSamples);
  colourPace_ = Pace(config().rop.pixels * config().rop.blendPixels);
}

void Rop::end() {
  count(Counter::DepthCycles, depthPace_.busyCycles());
  count(Counter::ColourCycles, colourPace_.busyCycles());
}

void Rop::exchange() {
  shaders.exchange([this](const PixelJob& job) { return &job != open_; });
  memory.exchange();
}

void Rop::testEarly(Fragments& fragments, const std::array<SampleWords, 2>& depths) {
  const Shape& shape = *fragments.shape;
  Coverage& coverage = fragments.coverage;
  const std::uint64_t before = coverage.pixels();
  depthPace_.take(std::uint64_t{4} * coverage.quadCount() * packet().samples, now());
  for (unsigned sample = 0; const SamplePlace place : samplePlaces(packet().samples)) {
    for (const unsigned pixel : BitsOf(coverage.samples[sample])) {
      const std::uint32_t depth =
          shape.depthAt(fragments.x + columnOf(pixel), fragments.y + rowOf(pixel), place);
      if (!passesTests(*shape.draw, shape.isFrontFacing, depth,
                       depths[pixel / kLineWords][sample][pixel % kLineWords])) {
        coverage.samples[sample] &= ~isa::bit(pixel);
      }
    }
    ++sample;
  }
  count(Counter::EarlyRejectedFragments, countBits(before & ~coverage.pixels()));
  noteMove();
}

bool Rop::pack(Fragments& fragments, unsigned tileBuffer) {
  const Draw& draw = *fragments.shape->draw;
  if (!draw.needsShading()) return true;
  while (const std::uint64_t pixels = fragments.coverage.pixels()) {
    if (open_ != nullptr && open_->draw != &draw) closeWarp();
    if (open_ == nullptr) {
      if (!shaders.hasRoom()) return false;
      open_ = &shaders.open();
      open_->draw = &draw;
    }
    if (open_->shapes.empty() || open_->shapes.back() != fragments.shape)
      open_->shapes.push_back(fragments.shape);

    const unsigned first = isa::lowestBit(pixels) / 4 * 4;
    PixelJob::Quad quad{static_cast<std::uint16_t>(fragments.x + columnOf(first)),
                        static_cast<std::uint16_t>(fragments.y + rowOf(first)), 0,
                        static_cast<std::uint16_t>(open_->shapes.size() - 1), tileBuffer};
    for (unsigned shift = 0; std::uint64_t& sample : fragments.coverage.samples) {
      quad.covered |= (sample >> first & 0xf) << std::exchange(shift, shift + 4);
      sample &= ~(std::uint64_t{0xf} << first);
    }
    open_->quads.push_back(quad);
    count(Counter::ShadedQuads);
    count(Counter::ShadedFragments, countBits(pixelsOf(quad.covered)));
    frame().quadShaded(quad.x, quad.y, pixelsOf(quad.covered));
    if (4 * open_->quads.size() == draw.lanes) closeWarp();
  }
  return true;
}

void Rop::closeWarp() {
  if (open_ == nullptr) return;
  std::exchange(open_, nullptr)->close();
  noteMove();
}

QuadMask Rop::writeQuad(const PixelJob& job, std::size_t index, const SampleWords& colours,
                        const SampleWords& depths) {
  const Draw& draw = *job.draw;
  holdWriter(4, draw.has(WL_BLEND));

  QuadMask samples = job.survivors(index);
  count(Counter::DiscardedFragments, countBits(pixelsOf(job.quads[index].covered & ~samples)));
  if (draw.testsLate) samples = testLate(job, index, samples, depths);
  if (draw.colourMask == 0) return samples;
  for (const unsigned pixel : BitsOf(pixelsOf(samples))) {
    const Colour colour = job.colourOf(4 * index + pixel);
    const std::uint32_t plain = draw.readsColour() ? 0 : packColour(colour);
    for (const unsigned bit : BitsOf(samples & 0x1111U << pixel)) {
      std::uint32_t& stored = colours[bit / 4][pixel];
      stored = draw.readsColour() ? combineColours(draw, colour, stored) : plain;
    }
    count(Counter::WrittenFragments);
  }
  return samples;
}

QuadMask Rop::testLate(const PixelJob& job, std::size_t index, QuadMask samples,
                       const SampleWords& depths) {
  const PixelJob::Quad& quad = job.quads[index];
  const Shape& shape = *job.shapes[quad.shape];
  const std::span places = samplePlaces(packet().samples);
  for (const unsigned bit : BitsOf(samples)) {
    const unsigned pixel = bit % 4;
    const std::uint32_t depth =
        job.draw->shaderHas(WL_SHADER_WRITES_DEPTH)
            ? job.depthOf(4 * index + pixel)
            : shape.depthAt(quad.x + columnOf(pixel), quad.y + rowOf(pixel), places[bit / 4]);
    if (!passesTests(*job.draw, shape.isFrontFacing, depth, depths[bit / 4][pixel]))
      samples &= ~(1U << bit);
  }
  return samples;
}

void Rop::popWarp() {
  shaders.shaded()->quads.clear();
  shaders.shaded()->shapes.clear();
  shaders.pop();
}

void Rop::holdWriter(unsigned pixels, bool blends) {
  const Config::Rop& rates = config().rop;
  colourPace_.take(std::uint64_t{pixels} * (blends ? rates.pixels : rates.blendPixels), now());
  noteMove();
}

LineWords Rop::resolveLine(const SampleWords& colours) {
  LineWords means;
  for (unsigned i = 0; i < kLineWords; ++i)
    means[i] = resolveColour({colours[0][i], colours[1][i], colours[2][i], colours[3][i]});
  return means;
}

}  // namespace warploom::graphics
