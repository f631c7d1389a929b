#include "tlm/spa/lsu.hpp"

#include <algorithm>
#include <utility>

#include "tlm/base/prefetch.hpp"
#include "tlm/spa/transaction.hpp"

namespace warploom {

Lsu::Lsu(const sc_core::sc_module_name& name, const Chip& chip, Counters& counters)
    : Clocked(name, chip.shader),
      memory("memory", *this, {}),
      chip_(chip),
      config_(chip.config.lsu),
      counters_(counters),
      coalescer_(makeCoalescer(config_.coalescing)),
      addressCycles_(divideRoundingUp(chip.config.sm.warpSize, config_.lanes)),
      l1Port_(chip.config.l1.portBytes) {
  if (chip.config.l1.bytes != 0) l1_.emplace(chip.config);
}

Cycle Lsu::oldestAccess() const {
  Cycle oldest = kNever;
  for (const Job& job : jobs_.all()) {
    if (job.unanswered != 0) oldest = std::min(oldest, job.operation->issuedAt);
  }
  return oldest;
}

tlm::tlm_sync_enum Lsu::nb_transport_fw(WarpOperation& operation, tlm::tlm_phase& phase,
                                        sc_core::sc_time& delay) {
  const Cycle now = operation.issuedAt;
  // This edge's fills come first, whichever of the two modules the kernel ran first.
  if (l1_) step(now);

  Job& job = jobs_.take();
  job.operation = &operation;
  job.accesses.clear();
  job.usesL1 = usesL1(operation);
  job.unsent = job.unanswered = 1;  // so that it cannot end before all its transactions are made
  job.readyAt = 0;
  countAccess(operation.accesses.front());
  for (std::size_t part = 0; part < operation.accesses.size(); ++part) enqueue(job, part);
  operation.busyUntil = std::max(now + addressCycles_, l1Port_.freeAt());

  --job.unsent;
  if (--job.unanswered == 0) {
    delay = clock().until(std::max(job.readyAt, now + 1));
    jobs_.give(job);
    return tlm::TLM_COMPLETED;
  }
  wakeAt(std::max(now + 1, std::min(nextSendAt(), nextLookUpAt())));
  if (job.unsent != 0 && ++queuedJobs_ == config_.queue) {
    withheld_ = &operation;
    return tlm::TLM_ACCEPTED;
  }
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

Cycle Lsu::tick(Cycle now) {
  step(now);
  return earliest(nextSendAt(), nextLookUpAt(), memory.nextResponseAt());
}

void Lsu::step(Cycle now) {
  if (std::exchange(steppedAt_, now) == now) return;
  if (MemoryRequest* response = memory.peekResponse(now)) {
    memory.popResponse();
    receive(static_cast<Transaction&>(*response), now);
  }
  if (!waiting_.empty()) lookUpWaiting(now);
  if (nextSendAt() <= now) send(now);
}

void Lsu::enqueue(Job& job, std::size_t part) {
  const WarpOperation& operation = *job.operation;
  const isa::Access& access = operation.accesses[part];
  const Cycle now = operation.issuedAt;
  const bool isLoad = access.opcode == isa::Opcode::Ld;
  const Counter kind = isLoad                             ? Counter::LoadTransactions
                       : access.opcode == isa::Opcode::St ? Counter::StoreTransactions
                                                          : Counter::AtomicTransactions;
  coalescer_->coalesce(access, segments_,
                       isLoad && job.usesL1 ? chip_.config.l1.sectorBytes : Coalescer::kSmallest);
  // What runs in the background is never answered in the call.
  const bool isUrgent = operation.purpose != WarpOperation::Purpose::Background;
  for (const Segment& segment : segments_) {
    ++counters_[kind];
    counters_[Counter::RequestedBytes] += segment.usefulBytes;
    counters_[Counter::TransactionBytes] += segment.bytes;

    const bool isItsTurn = l1_ && isUrgent && waiting_.empty();
    if (isItsTurn && hits(job, access, segment, now)) continue;
    Transaction& transaction = makeTransaction(job, part, segment);
    if (isItsTurn && passOn(transaction, now)) continue;
    (l1_ ? waiting_ : unsent_).push({&transaction, now + 1});
  }
}

Lsu::Transaction& Lsu::makeTransaction(Job& job, std::size_t part, const Segment& segment) {
  const std::span<const isa::Access> accesses = job.operation->accesses;
  if (job.accesses.empty()) job.accesses.assign(accesses.begin(), accesses.end());
  Transaction& transaction = transactions_.take();
  writeRequest(accesses[part], segment, transaction);
  transaction.job = &job;
  transaction.access = &job.accesses[part];
  transaction.segment = segment;
  transaction.fill = nullptr;
  ++job.unsent;
  ++job.unanswered;
  return transaction;
}

void Lsu::countAccess(const isa::Access& access) {
  ++counters_[access.space == isa::OperandKind::Local ? Counter::LocalAccesses
              : access.opcode == isa::Opcode::Ld      ? Counter::GlobalLoads
              : access.opcode == isa::Opcode::St      ? Counter::GlobalStores
                                                      : Counter::GlobalAtomics];
}

Cycle Lsu::nextSendAt() const {
  if (unsent_.empty() || inFlight_ == config_.transactions) return kNever;
  return latest(sendsFrom_, memory.nextSendAt(), unsent_.front().from);
}

void Lsu::send(Cycle now) {
  Transaction& transaction = *unsent_.front().transaction;
  unsent_.pop();
  if (!unsent_.empty()) prefetch(*unsent_.front().transaction);
  ++inFlight_;
  sendsFrom_ = now + config_.transactionCycles;
  sent(transaction, *transaction.job->operation);
  memory.send(transaction);
  leaveQueue(*transaction.job, now);
}

void Lsu::leaveQueue(Job& job, Cycle now) {
  if (--job.unsent != 0) return;
  --queuedJobs_;
  if (withheld_ == nullptr) return;
  const Cycle freeAt = std::max(now + 1, withheld_->busyUntil);
  reply(*std::exchange(withheld_, nullptr), tlm::END_REQ, clock().until(freeAt));
}

void Lsu::receive(Transaction& transaction, Cycle now) {
  prefetch(transaction.data);
  prefetch<2 * kHostLineBytes>(transaction.access);
  prefetch<3 * kHostLineBytes>(transaction.job->operation);
  if (L1Cache::Fill* fill = transaction.fill) {
    for (const L1Cache::Reader& reader : fill->readers) deliver(transaction, reader, now);
    const bool arrived = transaction.fault == isa::FaultKind::None;
    l1_->complete(*fill, arrived ? transaction.data.data() : nullptr);
    openFills(l1_->openFills());
    isOutOfMshrs_ = false;
  } else {
    deliver(transaction, {transaction.job, transaction.access, transaction.segment.lanes}, now);
  }
  transactions_.give(transaction);
  --inFlight_;
  sendsFrom_ = std::max(sendsFrom_, now);
}

void Lsu::deliver(const Transaction& response, const L1Cache::Reader& reader, Cycle now) {
  const isa::Access& access = *reader.access;
  const bool isStore = access.opcode == isa::Opcode::St;
  if (response.fault != isa::FaultKind::None) {
    if (reader.lanes != 0)
      reader.job->operation->fail(access, response.fault, isa::lowestBit(reader.lanes));
  } else if (!isStore) {
    Segment segment = response.segment;
    segment.isDense &= reader.access == response.access && reader.lanes == segment.lanes;
    segment.lanes = reader.lanes;
    readSegment(access, segment, response.data.data());
  }
  answer(*reader.job, now + (isStore ? 1 : config_.latency));
}

void Lsu::answer(Job& job, Cycle readyAt) {
  job.readyAt = std::max(job.readyAt, readyAt);
  if (--job.unanswered != 0) return;
  reply(*job.operation, tlm::BEGIN_RESP, clock().until(job.readyAt));
  jobs_.give(job);
}

}  // namespace warploom
