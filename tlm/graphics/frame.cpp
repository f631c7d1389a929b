#include "tlm/graphics/frame.hpp"

#include "tlm/graphics/unit.hpp"

namespace warploom::graphics {

void Frame::begin(RenderJob& job) {
  job_ = &job;
  stopsAt_ = kNever;
  draws.clear();
  for (Unit* unit : units_) unit->start();
}

void Frame::end() {
  for (Unit* unit : units_) unit->end();
  job_ = nullptr;
}

void Frame::fail(const isa::Fault& fault) {
  stop({.packet = job_->packet, .fault = fault});
}

void Frame::refuse(WlFaultKind kind, std::uint64_t address, const char* reason) {
  stop({.packet = job_->packet, .fault = {.address = address}, .refusal = kind, .reason = reason});
}

void Frame::abort() {
  stop({.packet = job_->packet, .isAborted = true});
}

// Among the causes of one edge, the order of the units' processes must not decide.
void Frame::stop(const RenderJob& outcome) {
  const auto rank = [](const RenderJob& job) {
    return std::tuple(job.isAborted, job.refusal, job.fault.address, job.fault.kind);
  };
  const Cycle next = chip.core.now() + 1;
  if (stopsAt_ < next || (stopsAt_ == next && rank(*job_) <= rank(outcome))) return;
  *job_ = outcome;
  stopsAt_ = next;
  for (Unit* unit : units_) unit->wakeAt(stopsAt_);
}

}  // namespace warploom::graphics
