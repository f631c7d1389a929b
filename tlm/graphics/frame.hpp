#pragma once

#include <deque>

#include "tlm/base/chip.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/cycle.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/base/render_job.hpp"
#include "tlm/graphics/primitives.hpp"
#include "tlm/graphics/shape.hpp"

namespace warploom::graphics {

class Unit;

// The state that the pipeline's units share: the packet, and the draws as far as they have been
// read. On a chip, each unit has its own copy of the part that it needs.
class Frame {
 public:
  explicit Frame(const Chip& gpuChip) : chip(gpuChip) {}

  void enrol(Unit& unit) { units_.push_back(&unit); }
  void begin(RenderJob& job);
  void end();

  [[nodiscard]] bool isUnderWay() const { return job_ != nullptr; }
  [[nodiscard]] const WlRenderPacket& packet() const { return job_->packet; }

  // From the next edge on, the units drop their work and let the end of the frame through. The
  // first cause is the one reported.
  void fail(const isa::Fault& fault);
  void refuse(WlFaultKind kind, std::uint64_t address, const char* reason = nullptr);
  void abort();
  [[nodiscard]] bool isStopping(Cycle now) const { return stopsAt_ <= now; }

  const Chip& chip;
  std::deque<Draw> draws;
  Pool<PrimitiveBatch> batches;
  Pool<Shape> shapes;
  Counters counters;
  // A quad's lower left pixel, and a bit for each of its pixels that is shaded as a fragment.
  Probe<unsigned, unsigned, unsigned> quadShaded;

 private:
  void stop(const RenderJob& outcome);

  std::vector<Unit*> units_;
  RenderJob* job_ = nullptr;
  Cycle stopsAt_ = kNever;
};

}  // namespace warploom::graphics
