#include "tlm/memory/crossbar.hpp"

#include <algorithm>
#include <utility>

namespace warploom {
namespace {

using Kind = MemoryRequest::Kind;

// Address, command and byte enables travel on wires of their own.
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
      route_(std::move(route)),
      requests_(shape.inputs, shape.outputs),
      responses_(shape.outputs, shape.inputs) {
  inputs.init(shape.inputs, [&](const char* portName, std::size_t) {
    return new TargetPort<MemoryProtocol>(
        portName, *this,
        LinkShape::pipeline(shape.latency + shape.requestSynchroniser, shape.queue));
  });
  outputs.init(shape.outputs, [&](const char* portName, std::size_t) {
    return new InitiatorPort<MemoryProtocol>(
        portName, *this,
        LinkShape::pipeline(shape.latency + shape.responseSynchroniser, shape.queue));
  });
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
  const Cycle nextRequest = moveRequests(now);
  return std::min(nextRequest, moveResponses(now));
}

Cycle Crossbar::moveRequests(Cycle now) {
  Cycle next = kNever;
  unsigned bids = 0;
  for (unsigned input = 0, count = inputs.size(); input < count; ++input) {
    Cycle readyAt = std::max(inputs[input].nextRequestAt(), requests_.freeAt(input));
    if (readyAt <= now) {
      const unsigned output = route_(*inputs[input].peekRequest(now));
      readyAt = outputs[output].nextSendAt();
      if (readyAt <= now) {
        requests_.bid(input, output);
        ++bids;
        continue;
      }
    }
    next = std::min(next, readyAt);
  }
  requests_.grant([&](unsigned input, unsigned output) {
    MemoryRequest& request = *inputs[input].peekRequest(now);
    const unsigned cycles = countPacket(requestBytes(request));
    inputs[input].popRequest();
    request.route.push_back(input);
    outputs[output].send(request, tailDelay(clock(), now, cycles));
    next = std::min(next, std::max(inputs[input].nextRequestAt(), now + cycles));
    --bids;
    return now + cycles;
  });
  return bids > 0 ? now : next;
}

Cycle Crossbar::moveResponses(Cycle now) {
  Cycle next = kNever;
  unsigned bids = 0;
  for (unsigned output = 0, count = outputs.size(); output < count; ++output) {
    Cycle readyAt = std::max(outputs[output].nextResponseAt(), responses_.freeAt(output));
    if (readyAt <= now) {
      const unsigned input = outputs[output].peekResponse(now)->route.back();
      readyAt = inputs[input].nextRespondAt();
      if (readyAt <= now) {
        responses_.bid(output, input);
        ++bids;
        continue;
      }
    }
    next = std::min(next, readyAt);
  }
  responses_.grant([&](unsigned output, unsigned input) {
    MemoryRequest& request = *outputs[output].peekResponse(now);
    const unsigned cycles = countPacket(responseBytes(request));
    outputs[output].popResponse();
    request.route.pop_back();
    inputs[input].respond(request, tailDelay(clock(), now, cycles));
    next = std::min(next, std::max(outputs[output].nextResponseAt(), now + cycles));
    --bids;
    return now + cycles;
  });
  return bids > 0 ? now : next;
}

// Returns the cycles for which the packet holds its ports.
unsigned Crossbar::countPacket(unsigned dataBytes) {
  ++counters_[Counter::CrossbarPackets];
  counters_[Counter::CrossbarBytes] += dataBytes;
  return dataBytes <= portBytes_ ? 1 : divideRoundingUp(dataBytes, portBytes_);
}

}  // namespace warploom
