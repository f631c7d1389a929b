#include "tlm/graphics/immediate_rop.hpp"

namespace warploom::graphics {
namespace {

// Enough to cover memory's latency at full rate.
constexpr std::size_t kWaitingBlocks = 64;
constexpr std::size_t kWaitingQuads = 512;

using Line = SurfaceCache::Line;

bool areComplete(std::span<Line* const> lines) {
  return std::ranges::all_of(
      lines, [](const Line* line) { return line == nullptr || line->isComplete(); });
}

SampleWords wordsOf(std::span<Line* const> lines, unsigned first) {
  SampleWords words{};
  for (std::size_t i = 0; i < lines.size(); ++i)
    words[i] = lines[i] != nullptr ? &lines[i]->words[first] : nullptr;
  return words;
}

// A bit for each sample of which any pixel is in the mask.
unsigned samplesOf(QuadMask mask) {
  unsigned samples = 0;
  for (unsigned i = 0; i < WL_MAX_SAMPLES; ++i)
    samples |= ((mask >> 4 * i & 0xf) != 0 ? 1U : 0U) << i;
  return samples;
}

// The words that the tests may have changed: stencil operations also follow a failure.
std::uint64_t changedDepths(const Draw& draw, std::uint64_t tested, std::uint64_t passed) {
  if (draw.has(WL_STENCIL_TEST) && draw.stencilWriteMask != 0) return tested;
  return draw.has(WL_DEPTH_WRITE) ? passed : 0;
}

}  // namespace

ImmediateRop::ImmediateRop(const sc_core::sc_module_name& name, Frame& frame, unsigned index)
    : Rop(name, frame),
      index_(index),
      colours_(*this, memory, Traffic::Colours),
      depths_(*this, memory, Traffic::Depths) {
  memory.onRead = [this](const MemoryClient::Request& read) {
    (read.traffic == Traffic::Colours ? colours_ : depths_).fill(read);
  };
}

void ImmediateRop::begin() {
  Rop::begin();
  const WlRenderPacket& frame = packet();
  imageLines_ = wlSurfaceBytes(frame.width, frame.height) / kLineBytes;
  const std::size_t lines = std::size_t{imageLines_} * frame.samples;
  depths_.reset(frame.scratch, lines, frame.clearDepth);
  colours_.reset(frame.samples == 1 ? frame.image : frame.scratch + lines * kLineBytes, lines,
                 frame.clearColour);
  phase_ = Phase::Drawing;
  finishedLines_ = 0;
}

void ImmediateRop::work() {
  if (phase_ == Phase::Drawing) {
    admitBlocks();
    testBlocks();
    admitQuads();
    writeQuads();
  } else if (phase_ == Phase::Finishing) {
    finishImage();
  }
  exchange();
}

std::uint32_t ImmediateRop::lineOf(int x, int y) const {
  return wlSurfaceOffset(packet().width, x, y) / kLineBytes;
}

bool ImmediateRop::pin(SurfaceCache& cache, Lines& lines, std::uint32_t number, unsigned samples,
                       bool needsContents) const {
  for (const unsigned sample : isa::BitsOf(samples)) {
    if (lines[sample] == nullptr)
      lines[sample] = cache.pin(sample * imageLines_ + number, needsContents);
    if (lines[sample] == nullptr) return false;
  }
  return true;
}

void ImmediateRop::admitBlocks() {
  const Fragments* fragments = nullptr;
  while (blocks_.size() < kWaitingBlocks && (fragments = input.front()) != nullptr) {
    const bool isEnd = fragments->mark == Mark::EndOfFrame;
    const bool testsEarly = !isEnd && fragments->shape->draw->testsEarly();
    // An early test must not overtake a late one.
    if (isEnd || (testsEarly && lateQuads_ != 0)) {
      if (!blocks_.empty()) return;
      closeWarp();
      if (!isEnd || !shaders.isEmpty()) return;
      input.take();
      phase_ = Phase::Finishing;
      return;
    }
    if (testsEarly && !pinDepths(*fragments)) return;
    if (fragments->shape->draw->testsLate) lateQuads_ += fragments->coverage.quadCount();
    arrivingBlock_.needsTest = testsEarly;
    arrivingBlock_.fragments = input.take();
    blocks_.push_back(std::exchange(arrivingBlock_, {}));
  }
}

bool ImmediateRop::pinDepths(const Fragments& fragments) {
  for (unsigned half = 0; half < 2; ++half) {
    unsigned samples = 0;
    for (unsigned i = 0; i < WL_MAX_SAMPLES; ++i) {
      if (static_cast<std::uint32_t>(fragments.coverage.samples[i] >> half * kLineWords) != 0)
        samples |= 1U << i;
    }
    if (!pin(depths_, arrivingBlock_.depths[half], lineOf(fragments.x, fragments.y) + half, samples,
             true))
      return false;
  }
  return true;
}

void ImmediateRop::testBlocks() {
  for (; !blocks_.empty(); blocks_.pop_front()) {
    WaitingBlock& block = blocks_.front();
    if (block.needsTest) {
      if (!areComplete(block.depths[0]) || !areComplete(block.depths[1]) || !mayTest()) return;
      testBlock(block);
    }
    if (!pack(block.fragments)) return;
    noteMove();
  }
}

void ImmediateRop::testBlock(WaitingBlock& block) {
  Fragments& fragments = block.fragments;
  const Coverage tested = fragments.coverage;
  testEarly(fragments, {wordsOf(block.depths[0], 0), wordsOf(block.depths[1], 0)});
  block.needsTest = false;
  for (unsigned sample = 0; sample < WL_MAX_SAMPLES; ++sample) {
    const std::uint64_t changed = changedDepths(*fragments.shape->draw, tested.samples[sample],
                                                fragments.coverage.samples[sample]);
    for (unsigned half = 0; half < 2; ++half) {
      Line* line = block.depths[half][sample];
      if (line == nullptr) continue;
      line->noteWritten(changed >> half * kLineWords);
      depths_.unpin(*line);
    }
  }
}

void ImmediateRop::admitQuads() {
  const PixelJob* job = nullptr;
  while (quads_.size() < kWaitingQuads && (job = shaders.shaded(admittedWarps_)) != nullptr) {
    const Draw& draw = *job->draw;
    const PixelJob::Quad& quad = job->quads[admittedQuads_];
    const std::uint32_t line = lineOf(quad.x, quad.y);
    const unsigned samples = samplesOf(job->survivors(admittedQuads_));
    if (draw.testsLate && !pin(depths_, arrivingQuad_.depths, line, samples, true)) return;
    if (draw.colourMask != 0 &&
        !pin(colours_, arrivingQuad_.colours, line, samples, draw.readsColour())) {
      return;
    }
    quads_.push_back(std::exchange(arrivingQuad_, {}));
    if (++admittedQuads_ < job->quads.size()) continue;
    admittedQuads_ = 0;
    ++admittedWarps_;
  }
}

void ImmediateRop::writeQuads() {
  for (; !quads_.empty(); quads_.pop_front()) {
    const PixelJob& job = *shaders.shaded();
    const Draw& draw = *job.draw;
    const auto& [colours, depths] = quads_.front();
    if ((draw.readsColour() && !areComplete(colours)) || !areComplete(depths) || !mayWrite())
      return;

    const PixelJob::Quad& quad = job.quads[writtenQuads_];
    const unsigned first = wlPixelInBlock(quad.x, quad.y) % kLineWords;
    const QuadMask passed =
        writeQuad(job, writtenQuads_, wordsOf(colours, first), wordsOf(depths, first));
    const auto release = [&](SurfaceCache& cache, const Lines& lines, std::uint64_t written) {
      for (unsigned sample = 0; sample < WL_MAX_SAMPLES; ++sample) {
        if (lines[sample] == nullptr) continue;
        lines[sample]->noteWritten((written >> 4 * sample & 0xf) << first);
        cache.unpin(*lines[sample]);
      }
    };
    release(colours_, colours, passed);
    if (draw.testsLate) {
      release(depths_, depths, changedDepths(draw, quad.covered, passed));
      --lateQuads_;
    }
    if (++writtenQuads_ < job.quads.size()) continue;
    writtenQuads_ = 0;
    --admittedWarps_;
    popWarp();
  }
}

// The line of the image that comes after `count` others of this ROP.
std::uint32_t ImmediateRop::ownLine(std::uint32_t count) const {
  return (count / 2 * config().memory.partitions + index_) * 2 + count % 2;
}

void ImmediateRop::finishImage() {
  if (packet().samples != 1) {
    if (!resolveLines()) return;
  } else {
    for (; ownLine(finishedLines_) < imageLines_ && !isStopping(); ++finishedLines_) {
      if (!memory.hasRoom()) return;
      colours_.store(ownLine(finishedLines_));
    }
  }
  if (!memory.isIdle() || !done.isFree()) return;
  done.put({});
  phase_ = Phase::Over;
}

bool ImmediateRop::resolveLines() {
  if (isStopping()) {
    quads_.clear();
    arrivingQuad_ = {};
    return true;
  }
  std::uint32_t next = 0;
  while ((next = ownLine(finishedLines_ + quads_.size())) < imageLines_ &&
         pin(colours_, arrivingQuad_.colours, next, 0xf, true)) {
    quads_.push_back(std::exchange(arrivingQuad_, {}));
  }
  for (; !quads_.empty(); quads_.pop_front()) {
    const Lines& lines = quads_.front().colours;
    if (!areComplete(lines) || !memory.hasRoom() || !mayWrite()) return false;
    holdWriter(kLineWords);
    memory.writeLine(packet().image + std::uint64_t{ownLine(finishedLines_++)} * kLineBytes,
                     resolveLine(wordsOf(lines, 0)).data(), kWholeLine, Traffic::Colours);
    for (Line* line : lines) {
      line->dirty = 0;  // nobody needs the samples again
      colours_.unpin(*line);
    }
  }
  return next >= imageLines_;
}

}  // namespace warploom::graphics
