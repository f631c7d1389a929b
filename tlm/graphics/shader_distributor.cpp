#include "tlm/graphics/shader_distributor.hpp"

#include "tlm/base/crossing.hpp"

namespace warploom::graphics {

using Kind = WorkItem::Kind;

ShaderDistributor::ShaderDistributor(const sc_core::sc_module_name& name, Frame& frame)
    : Unit(name, frame),
      inputs("inputs", kFirstRop + config().memory.partitions,
             [this](const char* portName, std::size_t) {
               return new TargetPort<ShaderProtocol>(portName, *this, {});
             }),
      sms("sms", config().smCount(),
          [&](const char* portName, std::size_t) {
            return new InitiatorPort<WorkProtocol>(portName, *this, crossing(frame.chip));
          }),
      ropsDone("rops_done", config().memory.partitions,
               [this](const char* portName, std::size_t) {
                 return new StreamIn<Done>(portName, *this);
               }),
      done("done", *this),
      loads_(config()),
      answers_(inputs.size()),
      busySince_(sms.size()) {}

void ShaderDistributor::begin() {
  loads_.restartTurns();
  ropTurn_ = aborted_ = drained_ = 0;
}

void ShaderDistributor::work() {
  for (unsigned sm = 0; sm < sms.size(); ++sm) {
    while (due(sms[sm].nextResponseAt())) takeAnswer(sm);
  }
  if (isStopping() && drained_ == 0) broadcast(Kind::Abort, aborted_);

  dispatch(kGeometry);
  dispatch(kVertices);
  // Once a ROP's warp finds no room, the others' wait behind it.
  const std::size_t rops = ropsDone.size();
  for (std::size_t step = 0, first = ropTurn_; step < rops; ++step) {
    const std::size_t rop = (first + step) % rops;
    if (!due(inputs[kFirstRop + rop].nextRequestAt())) continue;
    if (!dispatch(kFirstRop + rop)) break;
    ropTurn_ = rop + 1;
  }

  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (answers_[input].empty() || !due(inputs[input].nextRespondAt())) continue;
    inputs[input].respond(*answers_[input].front());
    answers_[input].pop_front();
    noteMove();
  }
  finishFrame();
}

SmLoads::Demand ShaderDistributor::demandOf(const ShaderJob& job) const {
  return {job.launch->stage == isa::Stage::Fragment,
          job.launch->registersPerThread * config().sm.warpSize, job.bytes};
}

void ShaderDistributor::takeAnswer(unsigned sm) {
  auto& item = static_cast<Item&>(*sms[sm].peekResponse(now()));
  sms[sm].popResponse();
  if (item.fault) frame().fail(item.fault);
  if (item.kind == Kind::Shade) {
    const SmLoads::Demand demand = demandOf(*item.job);
    loads_.remove(sm, demand);
    if (loads_.warpsOn(sm, demand.isForPixels) == 0) {
      count(demand.isForPixels ? Counter::PixelSmCycles : Counter::VertexSmCycles,
            now() - busySince_[sm][demand.isForPixels ? 1 : 0]);
    }
    warpFinished(sm, *item.job);
    answers_[item.input].push_back(item.job);
  }
  items_.give(item);
  noteMove();
}

// False if the input has no warp, or that must wait.
bool ShaderDistributor::dispatch(unsigned input) {
  TargetPort<ShaderProtocol>& port = inputs[input];
  if (!due(port.nextRequestAt())) return false;
  ShaderJob& job = *port.peekRequest(now());
  if (isStopping()) {
    answers_[input].push_back(&job);
  } else {
    const SmLoads::Demand demand = demandOf(job);
    const std::optional<unsigned> sm =
        loads_.pick(demand, [this](unsigned each) { return due(sms[each].nextSendAt()); });
    if (!sm) return false;
    if (loads_.warpsOn(*sm, demand.isForPixels) == 0)
      busySince_[*sm][demand.isForPixels ? 1 : 0] = now();
    loads_.add(*sm, demand);

    Item& item = items_.take();
    item = {{.kind = Kind::Shade,
             .launch = job.launch,
             .block = {job.draw->number, static_cast<std::uint32_t>(job.launch->stage), 0},
             .lanes = job.lanes,
             .buffer = &job.buffer,
             .outputBytes = isFast() ? 0 : job.bytes.output,
             .fault = {}},
            &job,
            input};
    count(input == kGeometry   ? Counter::GeometryWarps
          : input == kVertices ? Counter::VertexWarps
                               : Counter::PixelWarps);
    warpStarted(*sm, job);
    // The inputs hold the SM's port for as long as they take to enter.
    const Cycle cycles = isFast() ? 0 : (job.bytes.input - 1) / config().spa.portBytes;
    sms[*sm].send(item, frame().chip.shader.edge(cycles));
  }
  port.popRequest();
  noteMove();
  return true;
}

bool ShaderDistributor::broadcast(Kind kind, std::size_t& told) {
  for (; told < sms.size(); ++told) {
    if (!due(sms[told].nextSendAt())) return false;
    Item& item = items_.take();
    item = {};
    item.kind = kind;
    sms[told].send(item);
    noteMove();
  }
  return true;
}

void ShaderDistributor::finishFrame() {
  for (StreamIn<Done>& rop : ropsDone) {
    if (rop.front() == nullptr) return;
  }
  if (!broadcast(Kind::Drain, drained_) || items_.inUse() != 0 || !done.isFree()) return;
  for (StreamIn<Done>& rop : ropsDone) rop.take();
  done.put({});
}

}  // namespace warploom::graphics
