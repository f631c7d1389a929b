#include "tlm/memory/mmu.hpp"

#include <algorithm>

namespace warploom {
namespace {

// Covers the cycle that a freed place takes to be filled.
constexpr unsigned kBuffer = 2;
constexpr sc_dt::uint64 kLastAddress = ~sc_dt::uint64{0};

TlbShape secondLevel(const Config::Mmu& mmu, unsigned entries) {
  return {.entries = entries, .ways = mmu.l2Ways, .entryBytes = mmu.entryBytes};
}

}  // namespace

Mmu::Mmu(const sc_core::sc_module_name& name, const Chip& chip, unsigned shaderClients,
         unsigned coreClients)
    : Clocked(name, chip.core),
      inputs("inputs"),
      outputs("outputs"),
      tables("tables", *this, LinkShape::pipeline(1, kBuffer)),
      chip_(chip),
      videoBytes_(chip.config.videoMemoryBytes()),
      busyClients_(shaderClients + coreClients),
      l2_(secondLevel(chip.config.mmu, chip.config.mmu.l2Entries)),
      textureL2_(secondLevel(chip.config.mmu, chip.config.mmu.textureL2Entries)),
      walker_(shaderClients + coreClients, chip.config.mmu.tableEntries,
              [this](unsigned client, const Page* page) { finishWalk(clients_[client], page); }),
      untimed_(videoBytes_, stale_) {
  const Config& config = chip.config;
  inputs.init(shaderClients + coreClients, [&](const char* portName, std::size_t index) {
    const unsigned crossing =
        index < shaderClients ? config.spa.linkLatency + config.clock.synchroniserCycles : 0;
    return new TargetPort<MemoryProtocol>(
        portName, *this, LinkShape::pipeline(config.mmu.latency + crossing, kBuffer));
  });
  outputs.init(inputs.size(), [&](const char* portName, std::size_t index) {
    const unsigned link = index < shaderClients ? config.spa.linkLatency : 0;
    return new InitiatorPort<MemoryProtocol>(portName, *this,
                                             LinkShape::pipeline(1 + link, kBuffer));
  });
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const Tlb tlb({.entries = config.mmu.tlbEntries, .entryBytes = config.mmu.entryBytes});
    const unsigned linkBytes = i < shaderClients ? config.spa.linkBytes : MemoryRequest::kMaxBytes;
    clients_.push_back({inputs[i], outputs[i], tlb, linkBytes});
    inputs[i].announceIn(busyClients_, i);
    outputs[i].announceIn(busyClients_, i);
  }
  for (Client& client : clients_) forwardUntimedCalls(client);
}

void Mmu::forwardUntimedCalls(Client& client) {
  client.input.onBlocking = [this, &client](MemoryRequest& request, sc_core::sc_time& delay) {
    untimed_.transport(client.output, request, delay);
  };
  client.input.onDebug = [this, &client](MemoryRequest& request) {
    return untimed_.debug(client.output, request);
  };
  client.input.onDmi = [this, &client](MemoryRequest& request, tlm::tlm_dmi& dmi) {
    return chip_.mode == Mode::Fast && untimed_.grantDmi(client.output, request, dmi);
  };
  // Any virtual address might lead into the physical range.
  client.output.onInvalidateDmi = [&client](sc_dt::uint64, sc_dt::uint64) {
    client.input->invalidate_direct_mem_ptr(0, kLastAddress);
  };
}

// The timed side changes on the next edge, whichever process runs first on this one.
void Mmu::setPageTableRoot(std::uint64_t address) {
  untimed_.setRoot(address);
  stale_.clear();
  revokeDmi();
  invalidations_.push({clock().now() + 1, address});
  wakeOnNextEdge();
}

void Mmu::invalidateTlbs() {
  setPageTableRoot(untimed_.root());
}

void Mmu::auditTlbs() {
  stale_.clear();
  untimed_.audit(tables, untimed_.tlb());
  // Those who hold a grant must ask again, or their use of it would go unseen.
  if (!stale_.isEmpty()) revokeDmi();
  if (!invalidations_.empty()) return;
  for (const Client& client : clients_) untimed_.audit(tables, client.tlb);
  untimed_.audit(tables, l2_);
  untimed_.audit(tables, textureL2_);
}

void Mmu::revokeDmi() {
  for (auto& input : inputs) {
    // Before the end of elaboration, sockets are not bound yet and nothing has been granted.
    if (input.size() > 0) input->invalidate_direct_mem_ptr(0, kLastAddress);
  }
}

void Mmu::invalidateTimed(std::uint64_t root) {
  root_ = root;
  walker_.reset();
  l2_.clear();
  textureL2_.clear();
  for (Client& client : clients_) {
    client.tlb.clear();
    if (client.stage == Stage::Walking) client.stage = Stage::Missed;
  }
}

Cycle Mmu::tick(Cycle now) {
  for (; !invalidations_.empty() && invalidations_.front().at <= now; invalidations_.pop()) {
    invalidateTimed(invalidations_.front().root);
  }
  if (MemoryRequest* read = tables.peekResponse(now)) {
    tables.popResponse();
    walker_.complete(*read);
  }

  Cycle next = invalidations_.empty() ? kNever : invalidations_.front().at;
  busyClients_.keepIf([&](unsigned index) {
    Client& client = clients_[index];
    Cycle workAt = nextWorkAt(client);
    if (workAt <= now) {
      serve(client, now);
      workAt = nextWorkAt(client);
    }
    next = std::min(next, workAt);
    return client.input.nextRequestAt() != kNever || client.output.nextResponseAt() != kNever;
  });

  if (walker_.hasRead() && tables.canSend(now)) tables.send(walker_.takeRead());
  if (walker_.hasRead()) next = std::min(next, tables.nextSendAt());
  return std::min(next, tables.nextResponseAt());
}

Cycle Mmu::nextWorkAt(const Client& client) {
  const Cycle responseAt = std::max(client.output.nextResponseAt(), client.input.nextRespondAt());
  switch (client.stage) {
    case Stage::Arriving: return std::min(responseAt, client.input.nextRequestAt());
    case Stage::Missed: return std::min(responseAt, client.searchedAt);
    case Stage::Translated: return std::min(responseAt, client.output.nextSendAt());
    case Stage::Faulted: return client.input.nextRespondAt();
    case Stage::Walking: break;
  }
  return responseAt;
}

void Mmu::serve(Client& client, Cycle now) {
  if (client.stage == Stage::Arriving && client.input.nextRequestAt() <= now) {
    client.front = client.input.peekRequest(now);
    lookUp(client, now);
  }
  if (client.stage == Stage::Missed && client.searchedAt <= now) lookUpSecondLevel(client);
  if (client.stage == Stage::Translated && client.output.canSend(now)) {
    client.stage = Stage::Arriving;
    client.input.popRequest();
    client.output.send(*client.front);
  }
  if (!client.input.canRespond(now)) return;
  if (client.stage == Stage::Faulted) {
    client.stage = Stage::Arriving;
    client.input.popRequest();
    client.input.respond(*client.front);
  } else if (MemoryRequest* response = client.output.peekResponse(now)) {
    client.output.popResponse();
    // The client sees the response once its last part has come, and the link is busy until then.
    const bool isLong =
        response->kind != MemoryRequest::Kind::Write && response->bytes > client.linkBytes;
    client.input.respond(*response,
                         isLong ? clock().until(now + (response->bytes - 1) / client.linkBytes)
                                : sc_core::SC_ZERO_TIME);
  }
}

void Mmu::lookUp(Client& client, Cycle now) {
  MemoryRequest& request = *client.front;
  if (!screen(request, videoBytes_)) {
    client.stage = Stage::Faulted;
  } else if (request.isPhysical) {
    client.stage = Stage::Translated;
  } else if (const Page* page = client.tlb.find(request.address)) {
    ++counters_[Counter::TlbHits];
    stale_.noteHit(*page, request.address);
    conclude(client, page);
  } else {
    ++counters_[Counter::TlbMisses];
    missed(request);
    client.stage = Stage::Missed;
    client.searchedAt = now + chip_.config.mmu.l2Latency;
  }
}

void Mmu::lookUpSecondLevel(Client& client) {
  const MemoryRequest& request = *client.front;
  if (const Page* page = secondLevelFor(request).find(request.address)) {
    stale_.noteHit(*page, request.address);
    client.tlb.insert(*page, request.address);
    conclude(client, page);
    return;
  }
  ++counters_[Counter::PageWalks];
  walked(request);
  client.stage = Stage::Walking;
  walker_.start(&client - clients_.data(), PageWalk(request.address, root_, videoBytes_));
}

void Mmu::finishWalk(Client& client, const Page* page) {
  if (page != nullptr) {
    secondLevelFor(*client.front).insert(*page, client.front->address);
    client.tlb.insert(*page, client.front->address);
  }
  conclude(client, page);
}

void Mmu::conclude(Client& client, const Page* page) {
  client.stage = translate(*client.front, page) ? Stage::Translated : Stage::Faulted;
}

}  // namespace warploom
