#include "tlm/memory/crossbar.hpp"

#include <algorithm>
#include <utility>

namespace warploom {
namespace {

using Kind = MemoryRequest::Kind;

// Address, command and byte enables are the header.
unsigned requestBytes(const MemoryRequest& request) {
  if (request.kind == Kind::Read) return 0;
  const bool hasSwap = request.kind == Kind::Atomic && request.atomic == isa::Atomic::Cas;
  return hasSwap ? 2 * request.bytes : request.bytes;
}

unsigned responseBytes(const MemoryRequest& request) {
  return request.kind == Kind::Write ? 0 : request.bytes;
}

// The receiver sees a packet once its last part has crossed. The annotation also keeps the sending
// port busy until then.
sc_core::sc_time tailDelay(const ClockDomain& clock, Cycle now, unsigned cycles) {
  return cycles == 1 ? sc_core::SC_ZERO_TIME : clock.until(now + cycles - 1);
}

}  // namespace

Crossbar::Crossbar(const sc_core::sc_module_name& name, const ClockDomain& clock,
                   const CrossbarShape& shape, Route route)
    : Clocked(name, clock),
      inputs("inputs"),
      outputs("outputs"),
      portBytes_(shape.portBytes),
      headerBytes_(shape.headerBytes),
      route_(std::move(route)),
      requests_(shape.inputs, shape.outputs, shape.queue),
      responses_(shape.outputs, shape.inputs, shape.queue),
      busyInputs_(shape.inputs),
      busyOutputs_(shape.outputs) {
  inputs.init(shape.inputs, [&](const char* portName, std::size_t) {
    return new TargetPort<MemoryProtocol>(
        portName, *this, LinkShape::pipeline(shape.latency + shape.requestSynchroniser, 1));
  });
  outputs.init(shape.outputs, [&](const char* portName, std::size_t) {
    return new InitiatorPort<MemoryProtocol>(
        portName, *this, LinkShape::pipeline(shape.latency + shape.responseSynchroniser, 1));
  });
  for (unsigned i = 0; i < shape.inputs; ++i) inputs[i].announceIn(busyInputs_, i);
  for (unsigned i = 0; i < shape.outputs; ++i) outputs[i].announceIn(busyOutputs_, i);
  forwardUntimedCalls();
}

void Crossbar::forwardUntimedCalls() {
  for (auto& input : inputs) {
    input.onBlocking = [this](MemoryRequest& request, sc_core::sc_time& delay) {
      outputs[route_(request)]->b_transport(request, delay);
    };
    input.onDebug = [this](MemoryRequest& request) {
      return outputs[route_(request)]->transport_dbg(request);
    };
    input.onDmi = [this](MemoryRequest& request, tlm::tlm_dmi& dmi) {
      return outputs[route_(request)]->get_direct_mem_ptr(request, dmi);
    };
  }
  for (auto& output : outputs) {
    output.onInvalidateDmi = [this](sc_dt::uint64 first, sc_dt::uint64 last) {
      for (auto& input : inputs) input->invalidate_direct_mem_ptr(first, last);
    };
  }
}

Cycle Crossbar::tick(Cycle now) {
  const bool hasRequests = !busyInputs_.isEmpty() || !requests_.isEmpty();
  const Cycle nextRequest = hasRequests ? moveRequests(now) : kNever;
  const bool hasResponses = !busyOutputs_.isEmpty() || !responses_.isEmpty();
  return hasResponses ? std::min(nextRequest, moveResponses(now)) : nextRequest;
}

Cycle Crossbar::moveRequests(Cycle now) {
  Cycle next = kNever;
  busyInputs_.keepIf([&](unsigned input) {
    auto& port = inputs[input];
    while (port.nextRequestAt() <= now && requests_.hasRoom(input)) {
      MemoryRequest& request = *port.peekRequest(now);
      port.popRequest();
      requests_.add(input, route_(request), request);
    }
    if (port.nextRequestAt() < next && requests_.hasRoom(input)) next = port.nextRequestAt();
    return port.nextRequestAt() != kNever;
  });
  const auto readyAt = [this](unsigned output) { return outputs[output].nextSendAt(); };
  const auto send = [&](unsigned input, unsigned output, MemoryRequest& request) {
    const unsigned cycles = countPacket(requestBytes(request));
    request.route.push_back(input);
    outputs[output].send(request, tailDelay(clock(), now, cycles));
    next = std::min(next, inputs[input].nextRequestAt());
    return now + cycles;
  };
  const Cycle nextMove = requests_.advance(now, readyAt, send);
  return std::min(next, nextMove);
}

Cycle Crossbar::moveResponses(Cycle now) {
  Cycle next = kNever;
  busyOutputs_.keepIf([&](unsigned output) {
    auto& port = outputs[output];
    while (port.nextResponseAt() <= now && responses_.hasRoom(output)) {
      MemoryRequest& request = *port.peekResponse(now);
      port.popResponse();
      responses_.add(output, request.route.back(), request);
    }
    if (port.nextResponseAt() < next && responses_.hasRoom(output)) next = port.nextResponseAt();
    return port.nextResponseAt() != kNever;
  });
  const auto readyAt = [this](unsigned input) { return inputs[input].nextRespondAt(); };
  const auto send = [&](unsigned output, unsigned input, MemoryRequest& request) {
    const unsigned cycles = countPacket(responseBytes(request));
    request.route.pop_back();
    inputs[input].respond(request, tailDelay(clock(), now, cycles));
    next = std::min(next, outputs[output].nextResponseAt());
    return now + cycles;
  };
  const Cycle nextMove = responses_.advance(now, readyAt, send);
  return std::min(next, nextMove);
}

// Returns the cycles for which the packet holds its ports.
unsigned Crossbar::countPacket(unsigned dataBytes) {
  ++counters_[Counter::CrossbarPackets];
  counters_[Counter::CrossbarBytes] += dataBytes;
  const unsigned bytes = headerBytes_ + dataBytes;
  return bytes <= portBytes_ ? 1 : divideRoundingUp(bytes, portBytes_);
}

}  // namespace warploom
