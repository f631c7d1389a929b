#include "tlm/memory/partition.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <utility>

#include "tlm/base/prefetch.hpp"

namespace warploom {
namespace {

using Kind = MemoryRequest::Kind;

// The crossbar has the real buffer; this covers the cycle that a freed place takes to be filled.
constexpr unsigned kInputBuffer = 2;

}  // namespace

Partition::Partition(const sc_core::sc_module_name& name, const Chip& chip)
    : Clocked(name, chip.core),
      socket("socket", *this,
             LinkShape::pipeline(chip.config.memory.partitionLatency, kInputBuffer)),
      // Every admitted request has a place for its response, so the DRAM is never held back.
      dram("dram", *this,
           {chip.config.memory.partitionLatency + chip.config.clock.synchroniserCycles,
            chip.config.memory.partitionRequests}),
      chip_(chip),
      capacity_(chip.config.memory.partitionRequests),
      writeBytes_(chip.config.memory.writeBytes),
      atomicCycles_(chip.config.memory.atomicCycles),
      stripes_(chip.config.memory),
      textures_(chip.config),
      l2Port_(chip.config.l2.portBytes) {
  socket.onBlocking = [this](MemoryRequest& request, sc_core::sc_time& delay) {
    transportBlocking(request, delay);
  };
  socket.onDebug = [this](MemoryRequest& request) { return transportDebug(request); };
  if (chip.config.l2.bytes != 0) l2_.emplace(chip.config);
}

Counters Partition::counters() const {
  Counters total = textures_.counters();
  if (l2_) total += l2_->counters();
  return total;
}

void Partition::emptyL2() {
  if (!l2_) return;
  const auto write = [this](MemoryRequest& request) { return debugDram(request) == request.bytes; };
  // Those who get DMI would not see a write-back, and it would undo their writes.
  if (socket.onDmi) l2_->overtakeWriteBacks(write);
  l2_->empty(write);
  if (l2_->hasTransfer()) wakeOnNextEdge();
}

Cycle Partition::tick(Cycle now) {
  if (!computing_.empty() && computing_.front()->computedAt <= now) {
    ready_.push(computing_.front());
    computing_.pop();
  }
  if (nextDramResponseAt() <= now) takeResponse(now);
  if (textures_.nextAnswerAt() <= now && socket.canRespond(now)) {
    --admitted_;
    socket.respond(textures_.takeAnswer());
  }
  if (l2_ && l2_->nextAnswerAt() <= now && socket.canRespond(now)) answer(l2_->takeAnswer(), now);
  if (refusedByL2_ != nullptr) {
    if (!l2_->isRefusing() && l2_->accept(*refusedByL2_, now)) refusedByL2_ = nullptr;
  } else if (nextAdmissionAt() <= now) {
    admit(now);
  }
  while (canStartTransfer()) {
    L2Cache::Transfer& transfer = l2_->takeTransfer();
    start(transfer, &transfer);
  }
  if (!ready_.empty() && dram.canSend(now)) {
    Payload& payload = payloadFor(*ready_.front());
    const Access& access = *payload.access;
    const bool hasCause = access.transfer != nullptr && access.transfer->cause != nullptr;
    forwarded(payload, hasCause ? *access.transfer->cause : *access.request);
    dram.send(payload);
    ready_.pop();
    if (!ready_.empty()) prefetch<1>(ready_.front()->request);
    if (ready_.size() > 1) prefetch<kHostLineBytes>(ready_[1]);
  }
  return nextWorkAt();
}

Cycle Partition::nextWorkAt() const {
  if (refusedByL2_ != nullptr && !l2_->isRefusing()) return 0;
  const Cycle answerAt = std::min(textures_.nextAnswerAt(), l2_ ? l2_->nextAnswerAt() : kNever);
  Cycle next =
      earliest(std::max(answerAt, socket.nextRespondAt()), nextDramResponseAt(), nextAdmissionAt());
  if (!ready_.empty()) next = std::min(next, dram.nextSendAt());
  if (!computing_.empty()) next = std::min(next, computing_.front()->computedAt);
  return next;
}

// What the L2 asked for does not go straight on to the crossbar.
inline Cycle Partition::nextDramResponseAt() const {
  const Cycle arrivesAt = dram.nextResponseAt();
  if (arrivesAt >= socket.nextRespondAt()) return arrivesAt;
  if (l2_ && static_cast<Payload*>(dram.peekResponse(arrivesAt))->access->transfer != nullptr) {
    return arrivesAt;
  }
  return socket.nextRespondAt();
}

bool Partition::hasRoom() const {
  if (admitted_ >= capacity_ || textures_.isRefusing()) return false;
  if (!l2_) return true;
  if (usesL2()) return refusedByL2_ == nullptr && !l2_->isRefusing();
  // A request that bypasses the L2 must not overtake its last write-backs.
  return !l2_->hasTransfer() && accessesUnderWay_ < capacity_;
}

// Stores take the ROP's path, which is narrower than the DRAM's.
inline Cycle Partition::nextAdmissionAt() const {
  const Cycle arrivesAt = socket.nextRequestAt();
  if (arrivesAt == kNever || !hasRoom()) return kNever;
  const Cycle portAt = std::max(arrivesAt, l2Port_.freeAt());
  return portAt >= ropFreeAt_ || socket.peekRequest(arrivesAt)->kind == Kind::Read ? portAt
                                                                                   : ropFreeAt_;
}

void Partition::admit(Cycle now) {
  using Outcome = TextureL2::Outcome;
  MemoryRequest& request = *socket.peekRequest(now);
  const Outcome outcome = textures_.serves(request)
                              ? textures_.lookUp(request, stripes_.localOf(request.address), now)
                              : Outcome::Miss;
  if (outcome == Outcome::Refused) return;
  socket.popRequest();
  ++admitted_;
  if (request.kind != Kind::Read) ropFreeAt_ = now + divideRoundingUp(request.bytes, writeBytes_);
  if (outcome == Outcome::Hit) return;
  if (!usesL2()) return start(request);
  l2Port_.take(request.bytes, now);
  if (!l2_->accept(request, now)) refusedByL2_ = &request;
}

void Partition::start(MemoryRequest& request, L2Cache::Transfer* transfer) {
  Access& access = accesses_.take();
  prepare(access, request);
  access.transfer = transfer;
  // A write-back's enables may be withdrawn on its way.
  if (transfer != nullptr && transfer->cause == nullptr) access.footprint.hasGaps = true;
  ++accessesUnderWay_;
  if (order_.enter(access)) ready_.push(&access);
}

void Partition::takeResponse(Cycle now) {
  auto& payload = static_cast<Payload&>(*dram.peekResponse(now));
  Access& access = *payload.access;
  MemoryRequest& request = *access.request;
  const bool succeeded = payload.is_response_ok();
  prefetch(request);
  dram.popResponse();
  payload.release();
  if (const Cycle nextAt = dram.nextResponseAt(); nextAt != kNever) {
    const auto* next = static_cast<Payload*>(dram.peekResponse(nextAt));
    prefetch(*next);
    prefetch<2 * kHostLineBytes>(next->access);
  }

  if (succeeded && request.kind == Kind::Atomic && !access.writesNext) {
    aluFreeAt_ = std::max(aluFreeAt_, now) + applyAtomics(request, access.modified) * atomicCycles_;
    access.computedAt = aluFreeAt_;
    access.writesNext = true;
    computing_.push(&access);
    return;
  }
  if (!succeeded) request.fault = isa::FaultKind::BusError;
  L2Cache::Transfer* transfer = access.transfer;
  if (transfer != nullptr && std::exchange(transfer->isOutdated, false)) {
    ready_.push(&access);
    return;
  }
  order_.leave(access,
               [this](AccessOrder::Entry& next) { ready_.push(&static_cast<Access&>(next)); });
  accesses_.give(access);
  --accessesUnderWay_;
  if (transfer == nullptr) return answer(request, now);
  if (!succeeded && transfer->cause == nullptr) {
    const std::string message = std::string(name()) +
                                ": the DRAM refused a write-back from the L2, at local address " +
                                std::to_string(stripes_.localOf(request.address));
    SC_REPORT_ERROR("/warploom/memory", message.c_str());
  }
  l2_->complete(*transfer, now);
}

void Partition::answer(MemoryRequest& request, Cycle now) {
  if (textures_.serves(request)) textures_.fill(request, stripes_.localOf(request.address), now);
  --admitted_;
  socket.respond(request);
}

void Partition::prepare(Access& access, MemoryRequest& request) const {
  access.request = &request;
  access.address = stripes_.localOf(request.address);
  access.footprint = Footprint(request, access.address);
  access.writesNext = request.kind == Kind::Write;
}

Partition::Payload& Partition::payloadFor(Access& access) {
  MemoryRequest& request = *access.request;
  MemoryRequest::Bytes& data = request.kind == Kind::Atomic ? access.modified : request.data;
  Payload& payload =
      payloads_.take(access.writesNext ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
                     access.address, data.data(), request.bytes);
  payload.access = &access;
  payload.note.counter = TrafficNote::counterFor(request);
  if (access.writesNext && access.footprint.hasGaps) {
    payload.set_byte_enable_ptr(request.enables.data());
    payload.set_byte_enable_length(request.bytes);
  }
  return payload;
}

// The DRAM may wait, and nothing may come between an atomic's read and its write.
void Partition::transportBlocking(MemoryRequest& request, sc_core::sc_time& delay) {
  const std::lock_guard lock(blockingCalls_);
  Access& access = accesses_.take();
  prepare(access, request);
  const auto transport = [&] {
    MemoryRequest::Bytes& data = request.kind == Kind::Atomic ? access.modified : request.data;
    // The L2 comes first, since a write-back may end while the DRAM waits.
    std::optional<PartialBlock> newer;
    if (l2_ && access.writesNext) l2_->update(request.address, data, access.footprint.bytes);
    if (l2_ && !access.writesNext) newer = l2_->newerBytes(request.address);
    Payload& payload = payloadFor(access);
    dram->b_transport(payload, delay);
    if (newer) newer->give(data, request.address % kBlockBytes, access.footprint.bytes);
    const bool succeeded = payload.is_response_ok();
    payload.release();
    if (!succeeded) request.fault = isa::FaultKind::BusError;
    return succeeded;
  };
  if (transport() && request.kind == Kind::Atomic) {
    applyAtomics(request, access.modified);
    access.writesNext = true;
    transport();
  }
  accesses_.give(access);
}

unsigned Partition::transportDebug(MemoryRequest& request) {
  const unsigned moved = debugDram(request);
  if (!l2_ || moved == 0) return moved;
  const unsigned offset = request.address % kBlockBytes;
  const ByteMask bytes = Footprint(request, request.address).bytes & bytesFrom(offset, moved);
  if (request.kind == Kind::Read) {
    l2_->newerBytes(request.address).give(request.data, offset, bytes);
  } else {
    l2_->update(request.address, request.data, bytes);
  }
  return moved;
}

// The DRAM's debug interface has no byte enables, so a write goes by runs of enabled bytes.
unsigned Partition::debugDram(MemoryRequest& request) {
  const auto transport = [&](tlm::tlm_command command, unsigned first, unsigned bytes) {
    Payload& payload = payloads_.take(command, stripes_.localOf(request.address) + first,
                                      &request.data[first], bytes);
    const unsigned moved = dram->transport_dbg(payload);
    payload.release();
    return moved;
  };
  if (request.kind == Kind::Read) return transport(tlm::TLM_READ_COMMAND, 0, request.bytes);
  if (request.kind == Kind::Atomic) return 0;
  for (unsigned first = 0; first < request.bytes;) {
    unsigned end = first;
    while (end < request.bytes && request.enables[end] == MemoryRequest::kEnabled) ++end;
    if (end > first && transport(tlm::TLM_WRITE_COMMAND, first, end - first) < end - first) {
      return first;
    }
    first = end + 1;
  }
  return request.bytes;
}

}  // namespace warploom
