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
  if (stop()) job_->fault = fault;
}

void Frame::refuse(WlFaultKind kind, std::uint64_t address, const char* reason) {
  if (!stop()) return;
  job_->refusal = kind;
  job_->fault.address = address;
  job_->reason = reason;
}

void Frame::abort() {
  if (stop()) job_->isAborted = true;
}

// False if it has a cause already.
bool Frame::stop() {
  if (stopsAt_ != kNever) return false;
  stopsAt_ = chip.core.now() + 1;
  for (Unit* unit : units_) unit->wakeAt(stopsAt_);
  return true;
}

}  // namespace warploom::graphics
