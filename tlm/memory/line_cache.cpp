#include "tlm/memory/line_cache.hpp"

#include <algorithm>

namespace warploom {

LineCache::LineCache(const sc_core::sc_module_name& name, const ClockDomain& clock,
                     const Role& role)
    : Clocked(name, clock),
      inputs("inputs"),
      memory("memory", *this, LinkShape::pipeline(1 + role.responseSynchroniser, 1)),
      role_(role),
      tags_(role.shape, basename(), role.policies),
      data_(role.shape),
      fills_(role.shape),
      answers_(role.clients) {
  inputs.init(role.clients, [&](const char* portName, std::size_t) {
    return new TargetPort<MemoryProtocol>(
        portName, *this, LinkShape::pipeline(1 + role.linkLatency + role.requestSynchroniser, 1));
  });
}

Cycle LineCache::tick(Cycle now) {
  if (MemoryRequest* response = memory.peekResponse(now)) {
    memory.popResponse();
    fills_.receive(*response, [&](Fill& fill) { completeFill(fill, now); });
  }
  if (freeAt_ <= now && fills_.hasRoom()) takeRequest(now);
  if (fills_.hasRead() && memory.canSend(now)) memory.send(fills_.takeRead());
  for (unsigned input = 0; input < answers_.size(); ++input) {
    if (answers_[input].nextAt() <= now && inputs[input].canRespond(now))
      inputs[input].respond(answers_[input].take());
  }
  return nextWorkAt();
}

Cycle LineCache::nextWorkAt() const {
  Cycle next = std::min(memory.nextResponseAt(), fills_.hasRead() ? memory.nextSendAt() : kNever);
  for (unsigned input = 0; input < answers_.size(); ++input) {
    if (fills_.hasRoom()) next = std::min(next, std::max(freeAt_, inputs[input].nextRequestAt()));
    next = std::min(next, std::max(answers_[input].nextAt(), inputs[input].nextRespondAt()));
  }
  return next;
}

void LineCache::takeRequest(Cycle now) {
  for (unsigned turn = 1; turn <= inputs.size(); ++turn) {
    const unsigned input = (lastServed_ + turn) % inputs.size();
    if (MemoryRequest* request = inputs[input].peekRequest(now)) {
      inputs[input].popRequest();
      lookUp({request, input}, now);
      lastServed_ = input;
      return;
    }
  }
}

void LineCache::lookUp(const Waiter& waiter, Cycle now) {
  const std::uint64_t line = waiter.request->address / role_.shape.lineBytes;
  const std::optional<unsigned> place = tags_.find(line);
  Fill* underWay = fills_.find(line);
  const bool isHit = place || underWay != nullptr;
  ++counters_[isHit ? role_.hits : role_.misses];
  lookedUp(*waiter.request, isHit);
  if (place) {
    answer(waiter, data_.at(*place), now);
  } else {
    (isHit ? *underWay : fills_.start(line)).waiters.push_back(waiter);
  }
}

void LineCache::completeFill(Fill& fill, Cycle now) {
  if (fill.fault == isa::FaultKind::None) {
    std::ranges::copy(fill.data, data_.at(tags_.insert(fill.line)));
  }
  for (const Waiter& waiter : fill.waiters) {
    waiter.request->fault = fill.fault;
    answer(waiter, fill.data.data(), now);
  }
  fill.waiters.clear();
}

// Reading the bytes out keeps the cache from its next look-up.
void LineCache::answer(const Waiter& waiter, const std::uint8_t* line, Cycle now) {
  const LineCacheConfig& shape = role_.shape;
  MemoryRequest& request = *waiter.request;
  std::copy_n(line + request.address % shape.lineBytes, request.bytes, request.data.begin());
  freeAt_ = std::max(freeAt_, now) + divideRoundingUp(request.bytes, shape.portBytes);
  answers_[waiter.input].push(request, freeAt_ + shape.latency + role_.linkLatency);
}

}  // namespace warploom
