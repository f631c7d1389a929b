#pragma once

#include "tlm/base/engine.hpp"
#include "tlm/graphics/stream.hpp"

namespace warploom::graphics {

// Starts the units on a frame, and keeps the command processor's call until they are done.
class RenderEngine : public Engine<RenderJob> {
 public:
  TargetPort<StreamProtocol<Done>> done;
  sc_core::sc_in<bool> abort;

  // Both fire after every unit has done its work for the instant.
  Probe<RenderJob> frameStarted;
  Probe<RenderJob> frameFinished;

  RenderEngine(const sc_core::sc_module_name& name, Frame& frame)
      : Engine(name, frame.chip), done("done", *this, {}), abort("abort"), frame_(frame) {}

  void b_transport(RenderJob& job, sc_core::sc_time& /*delay*/) override {
    wait(sc_core::SC_ZERO_TIME);
    frameStarted(job);
    frame_.begin(job);
    runOnEdges(abort.operator->());
    frame_.end();
    frameFinished(job);
  }

 private:
  Cycle advance(Cycle now) override {
    if (isAborted(now)) frame_.abort();
    if (done.peekRequest(now) == nullptr) return done.nextRequestAt();
    done.popRequest();
    return finish();
  }

  Frame& frame_;
};

}  // namespace warploom::graphics
