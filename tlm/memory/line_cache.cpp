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
      answers_(role.clients) {
  inputs.init(role.clients, [&](const char* portName, std::size_t) {
    return new TargetPort<MemoryProtocol>(
        portName, *this, LinkShape::pipeline(1 + role.linkLatency + role.requestSynchroniser, 1));
  });
}

Cycle LineCache::tick(Cycle now) {
  if (MemoryRequest* response = memory.peekResponse(now)) {
    memory.popResponse();
    receive(static_cast<Read&>(*response), now);
  }
  if (freeAt_ <= now && hasRoom()) takeRequest(now);
  if (!unsent_.empty() && memory.canSend(now)) {
    memory.send(*unsent_.front());
    unsent_.pop();
  }
  for (unsigned input = 0; input < answers_.size(); ++input) {
    Ring<Answer>& answers = answers_[input];
    if (answers.empty() || answers.front().at > now || !inputs[input].canRespond(now)) continue;
    inputs[input].respond(*answers.front().request);
    answers.pop();
  }
  return nextWorkAt();
}

Cycle LineCache::nextWorkAt() const {
  Cycle next = std::min(memory.nextResponseAt(), unsent_.empty() ? kNever : memory.nextSendAt());
  for (unsigned input = 0; input < answers_.size(); ++input) {
    if (hasRoom()) next = std::min(next, std::max(freeAt_, inputs[input].nextRequestAt()));
    if (!answers_[input].empty())
      next = std::min(next, std::max(answers_[input].front().at, inputs[input].nextRespondAt()));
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
  const auto underWay = std::ranges::find(fills_, line, &Fill::line);
  const bool isHit = place || underWay != fills_.end();
  ++counters_[isHit ? role_.hits : role_.misses];
  lookedUp(*waiter.request, isHit);
  if (place) {
    answer(waiter, data_.at(*place), now);
  } else {
    (isHit ? **underWay : startFill(line)).waiters.push_back(waiter);
  }
}

LineCache::Fill& LineCache::startFill(std::uint64_t line) {
  const unsigned lineBytes = role_.shape.lineBytes;
  Fill& fill = fillPool_.take();
  fill.line = line;
  fill.arrivedBytes = 0;
  fill.fault = isa::FaultKind::None;
  fill.data.resize(lineBytes);
  fill.waiters.clear();
  fills_.push_back(&fill);
  for (unsigned offset = 0; offset < lineBytes; offset += MemoryRequest::kMaxBytes) {
    Read& read = readPool_.take();
    read.reset(MemoryRequest::Kind::Read, line * lineBytes + offset, MemoryRequest::kMaxBytes);
    read.fill = &fill;
    read.offset = offset;
    unsent_.push(&read);
  }
  return fill;
}

void LineCache::receive(Read& read, Cycle now) {
  Fill& fill = *read.fill;
  std::copy_n(read.data.begin(), read.bytes, fill.data.begin() + read.offset);
  if (read.fault != isa::FaultKind::None) fill.fault = read.fault;
  fill.arrivedBytes += read.bytes;
  readPool_.give(read);
  if (fill.arrivedBytes < fill.data.size()) return;

  if (fill.fault == isa::FaultKind::None) {
    std::ranges::copy(fill.data, data_.at(tags_.insert(fill.line)));
  }
  for (const Waiter& waiter : fill.waiters) {
    waiter.request->fault = fill.fault;
    answer(waiter, fill.data.data(), now);
  }
  std::erase(fills_, &fill);
  fillPool_.give(fill);
}

// Reading the bytes out keeps the cache from its next look-up.
void LineCache::answer(const Waiter& waiter, const std::uint8_t* line, Cycle now) {
  const LineCacheConfig& shape = role_.shape;
  MemoryRequest& request = *waiter.request;
  std::copy_n(line + request.address % shape.lineBytes, request.bytes, request.data.begin());
  freeAt_ = std::max(freeAt_, now) + divideRoundingUp(request.bytes, shape.portBytes);
  answers_[waiter.input].push({&request, freeAt_ + shape.latency + role_.linkLatency});
}

}  // namespace warploom
