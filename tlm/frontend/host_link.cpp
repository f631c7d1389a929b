#include "tlm/frontend/host_link.hpp"

#include <algorithm>
#include <functional>
#include <mutex>

#include "tlm/base/crossing.hpp"

namespace warploom {
namespace {

using Kind = MemoryRequest::Kind;

}  // namespace

HostLink::HostLink(const sc_core::sc_module_name& name, const Chip& chip, unsigned clientCount)
    : Clocked(name, chip.link),
      clients("clients"),
      dma("dma", *this, LinkShape{}),
      chip_(chip),
      toHost_(chip.config),
      toDevice_(chip.config),
      inbound_(clientCount) {
  clients.init(clientCount, [&](const char* portName, std::size_t) {
    auto* port = new TargetPort<MemoryProtocol>(portName, *this, crossing(chip));
    port->onBlocking = std::bind_front(&HostLink::performBlocking, this);
    port->onDmi = std::bind_front(&HostLink::grantDmi, this);
    port->onDebug = std::bind_front(&HostLink::performDebug, this);
    return port;
  });
  dma.onInvalidateDmi = [this](sc_dt::uint64 first, sc_dt::uint64 last) {
    for (auto& client : clients) client->invalidate_direct_mem_ptr(first, last);
  };
}

void HostLink::cross(LinkDirection& direction, unsigned synchroniser, unsigned dataBytes) {
  const Cycle start = clock().now() + 1 + synchroniser;
  wait(clock().until(start));
  wait(sc_core::SC_ZERO_TIME);  // DMA on the same edge always goes first
  wait(clock().until(direction.carry(start, dataBytes)));
}

Cycle HostLink::tick(Cycle now) {
  takeResponses(now);
  const Cycle nextAnswer = answerClients(now);
  const Cycle nextRequest = takeRequests(now);
  const Cycle nextSend = sendToHost(now);
  return earliest(nextAnswer, nextRequest, nextSend, dma.nextResponseAt());
}

Cycle HostLink::takeRequests(Cycle now) {
  Cycle next = kNever;
  for (unsigned client = 0; client < clients.size() && tagsInUse_ < kTags; ++client) {
    if (MemoryRequest* request = clients[client].peekRequest(now)) {
      const unsigned dataBytes = request->kind == Kind::Read ? 0 : request->bytes;
      counters_[Counter::LinkBytesToHost] += dataBytes;
      outbound_.push({toHost_.carry(now, dataBytes), request, client});
      ++tagsInUse_;
      clients[client].popRequest();
    }
    next = std::min(next, clients[client].nextRequestAt());
  }
  return tagsInUse_ < kTags ? next : kNever;
}

Cycle HostLink::sendToHost(Cycle now) {
  if (dma.canSend(now) && !writeBacks_.empty()) {
    dma.send(*writeBacks_.front());
    writeBacks_.pop();
  } else if (dma.canSend(now) && !outbound_.empty() && outbound_.front().arrivesAt <= now &&
             !mustWait(*outbound_.front().request)) {
    Access& access = accesses_.take();
    access.begin(*outbound_.front().request);
    access.client = outbound_.front().client;
    outbound_.pop();
    atHost_.push_back(&access);
    reachedHost(access.request());
    dma.send(access);
  }
  if (!writeBacks_.empty()) return dma.nextSendAt();
  if (outbound_.empty() || mustWait(*outbound_.front().request)) return kNever;
  return std::max(outbound_.front().arrivesAt, dma.nextSendAt());
}

// The host may answer in any order, so only reads of one line may be there together.
bool HostLink::mustWait(const MemoryRequest& request) const {
  return std::any_of(atHost_.begin(), atHost_.end(), [&](const Access* access) {
    const MemoryRequest& earlier = access->request();
    return (earlier.address ^ request.address) < MemoryRequest::kMaxBytes &&
           (earlier.kind != Kind::Read || request.kind != Kind::Read);
  });
}

void HostLink::takeResponses(Cycle now) {
  while (auto* access = static_cast<Access*>(dma.peekResponse(now))) {
    dma.popResponse();
    if (access->advance()) {
      writeBacks_.push(access);
      continue;
    }
    // Writes are posted: word of one's end takes the flight time, but no room on the wire.
    MemoryRequest& request = access->request();
    Cycle arrivesAt = now + toDevice_.latency();
    if (request.kind != Kind::Write) {
      arrivesAt = toDevice_.carry(now, request.bytes);
      counters_[Counter::LinkBytesToDevice] += request.bytes;
    }
    inbound_[access->client].push({arrivesAt, &request, access->client});
    std::erase(atHost_, access);
    access->release();
  }
}

Cycle HostLink::answerClients(Cycle now) {
  Cycle next = kNever;
  for (unsigned client = 0; client < clients.size(); ++client) {
    Wire& wire = inbound_[client];
    if (!wire.empty() && wire.front().arrivesAt <= now && clients[client].canRespond(now)) {
      clients[client].respond(*wire.front().request);
      wire.pop();
      --tagsInUse_;
    }
    if (wire.empty()) continue;
    next = std::min(next, std::max(wire.front().arrivesAt, clients[client].nextRespondAt()));
  }
  return next;
}

// The host may wait, and nothing of ours may come between an atomic's read and its write.
void HostLink::performBlocking(MemoryRequest& request, sc_core::sc_time& delay) {
  const std::lock_guard lock(blockingCalls_);
  Access& transfer = accesses_.take();
  transfer.begin(request);
  delay += latency();
  do {
    dma->b_transport(transfer, delay);
  } while (transfer.advance());
  delay += latency();
  transfer.release();
}

bool HostLink::grantDmi(MemoryRequest& request, tlm::tlm_dmi& dmi) {
  if (chip_.mode != Mode::Fast) return false;
  DmaTransfer transfer;
  transfer.begin(request);
  return dma->get_direct_mem_ptr(transfer, dmi);
}

unsigned HostLink::performDebug(MemoryRequest& request) {
  DmaTransfer transfer;
  transfer.begin(request);
  // Debug transport has neither atomics nor byte enables.
  if (request.kind == Kind::Atomic || transfer.get_byte_enable_ptr() != nullptr) return 0;
  return dma->transport_dbg(transfer);
}

}  // namespace warploom
