#include "tlm/spa/tma.hpp"

#include <algorithm>
#include <utility>

namespace warploom {
namespace {

using Kind = MemoryRequest::Kind;

constexpr unsigned kSectorBytes = 32;
// A map's alignment keeps each of its parts within a line.
constexpr unsigned kMapPartBytes = isa::TensorMap::kAlignment;
constexpr unsigned kMapParts = isa::TensorMap::kBytes / kMapPartBytes;

}  // namespace

Tma::Tma(const sc_core::sc_module_name& name, const Chip& chip, Counters& counters)
    : Clocked(name, chip.shader),
      memory("memory", *this, {}),
      config_(chip.config.bulk),
      counters_(counters) {
  if (chip.config.features.clusters)
    peers = std::make_unique<InitiatorPort<MemoryProtocol>>("peers", *this, LinkShape{});
}

tlm::tlm_sync_enum Tma::nb_transport_fw(WarpOperation& operation, tlm::tlm_phase& phase,
                                        sc_core::sc_time& /*delay*/) {
  if (!state_) state_ = std::make_unique<State>(config_.descriptors);
  Job& job = state_->jobs.take() = {.operation = &operation, .isQueued = true};
  state_->queue.push_back(&job);
  queued(state_->queue.size());
  wakeAt(std::max(nextStepAt(), operation.issuedAt + 1));

  if (state_->queue.size() == config_.queue) {
    withheld_ = &operation;
    return tlm::TLM_ACCEPTED;
  }
  operation.busyUntil = operation.issuedAt + 1;
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

Cycle Tma::tick(Cycle now) {
  if (MemoryRequest* response = memory.peekResponse(now)) {
    memory.popResponse();
    receive(static_cast<Transaction&>(*response), now);
  }
  const bool hasPeers = peers && state_;
  if (hasPeers) exchangeWithPeers(now);
  if (nextStepAt() <= now) step(*state_->queue.front(), now);
  return earliest(nextStepAt(), memory.nextResponseAt(), hasPeers ? nextExchangeAt() : kNever);
}

Cycle Tma::nextStepAt() const {
  if (!state_ || state_->queue.empty() || awaitsMap_ || inFlight_ >= config_.requests)
    return kNever;
  return latest(stepsFrom_, memory.nextSendAt(),
                state_->queue.front()->operation->issuedAt + config_.latency);
}

// It makes one request at most.
void Tma::step(Job& job, Cycle now) {
  const WarpOperation& operation = *job.operation;
  const std::vector<isa::BulkCopy>& copies = operation.bulk->copies;
  stepsFrom_ = now + 1;
  if (fetching_ == nullptr && pieces_.areOver() && !operation.fault) beginCopy(job);

  if (fetching_ != nullptr) {
    const unsigned offset = askedParts_ * kMapPartBytes;
    Transaction& transaction = newTransaction(
        job, copies.front(), {fetching_->address + offset, offset, kMapPartBytes}, Kind::Read);
    transaction.map = fetching_;
    send(transaction);
    if (++askedParts_ != kMapParts) return;
    fetching_ = nullptr;
  } else if (!pieces_.areOver() && !operation.fault) {
    movePiece(job, now);
  }
  if (operation.fault || (pieces_.areOver() && job.begunCopies == copies.size())) dequeue(job, now);
}

void Tma::beginCopy(Job& job) {
  isa::BulkCopy& copy = job.operation->bulk->copies[job.begunCopies];
  if (copy.lacksMap() && !findMap(job, copy)) return;
  ++job.begunCopies;
  hasRefetched_ = false;
  if (job.operation->fault || copy.lacksMap()) return;
  pieces_ = isa::CopyPieces(copy);
  if (copy.transfer == isa::Transfer::Prefetch) return;
  ++counters_[Counter::BulkCopies];
  counters_[Counter::BulkBytes] += copy.bytes;
}

// False if the copy must wait for it. A prefetch of a map goes on as soon as it has asked.
bool Tma::findMap(Job& job, isa::BulkCopy& copy) {
  const isa::Block& block = *job.operation->warp->block;
  const bool isHint = copy.prefetchesMap();
  MapCache::Entry* entry = state_->maps.find(block.launch->serial, copy.address);
  if (job.operation->decoded->instruction.modifiers.isVolatile &&
      !std::exchange(hasRefetched_, true) && entry != nullptr) {
    std::exchange(entry, nullptr)->launch = 0;
  }
  if (entry == nullptr) {
    fetching_ = state_->maps.add(block.launch->serial, copy.address);
    awaitsMap_ = fetching_ == nullptr;
    if (awaitsMap_) return false;
    fetching_->missingParts = kMapParts;
    askedParts_ = 0;
    return isHint;
  }
  if (isHint) return true;
  awaitsMap_ = entry->missingParts != 0;
  if (awaitsMap_) return false;
  job.operation->fail(entry->fault != isa::FaultKind::None
                          ? copy.faultAt(entry->fault, copy.address)
                          : copy.takeMap(entry->bytes, block));
  return true;
}

void Tma::movePiece(Job& job, Cycle now) {
  const isa::BulkCopy& copy = job.operation->bulk->copies[job.begunCopies - 1];
  isa::Block& block = *job.operation->warp->block;
  const isa::CopyPiece piece = pieces_.next();
  stepsFrom_ = now + divideRoundingUp(piece.bytes, config_.bytes);
  if (piece.isOutside) {
    if (copy.isLoad()) land(job, copy, piece, nullptr);
    return;
  }
  if (copy.transfer == isa::Transfer::BetweenBlocks)
    return land(job, copy, piece, isa::sharedBytesAt(block, piece.address, piece.bytes));
  if (!copy.isStore()) return send(newTransaction(job, copy, piece, Kind::Read));

  Transaction& transaction = newTransaction(
      job, copy, piece, copy.transfer == isa::Transfer::Reduce ? Kind::Atomic : Kind::Write);
  const unsigned start = piece.address - transaction.address;
  copy.readShared(block, piece, &transaction.data[start]);
  transaction.enables.fill(0);
  std::fill_n(&transaction.enables[start], piece.bytes, MemoryRequest::kEnabled);
  transaction.atomic = copy.atomic;
  transaction.type = isa::typeOf(copy.format);
  send(transaction);
}

Tma::Transaction& Tma::newTransaction(Job& job, const isa::BulkCopy& copy,
                                      const isa::CopyPiece& piece, Kind kind) {
  Transaction& transaction = state_->transactions.take();
  const unsigned before = piece.address % kSectorBytes;
  transaction.reset(kind, piece.address - before,
                    divideRoundingUp(before + piece.bytes, kSectorBytes) * kSectorBytes);
  transaction.job = &job;
  transaction.copy = &copy;
  transaction.piece = piece;
  transaction.map = nullptr;
  return transaction;
}

void Tma::send(Transaction& transaction) {
  ++transaction.job->unanswered;
  ++inFlight_;
  sent(transaction, *transaction.job->operation);
  memory.send(transaction);
}

void Tma::dequeue(Job& job, Cycle now) {
  pieces_ = {};
  hasRefetched_ = false;
  job.isQueued = false;
  state_->queue.pop_front();
  queued(state_->queue.size());
  if (withheld_ != nullptr)
    reply(*std::exchange(withheld_, nullptr), tlm::END_REQ, clock().until(now + 1));
  if (WarpOperation* reading = job.operation->bulk->reading)
    reply(*reading, tlm::BEGIN_RESP, clock().until(now + 1));
  answerIfDone(job, now);
}

void Tma::receive(Transaction& transaction, Cycle now) {
  Job& job = *transaction.job;
  const isa::BulkCopy& copy = *transaction.copy;
  const isa::CopyPiece& piece = transaction.piece;
  const std::uint8_t* data = &transaction.data[piece.address % kSectorBytes];
  if (MapCache::Entry* map = transaction.map) {
    std::copy_n(data, piece.bytes, &map->bytes[piece.offset]);
    if (transaction.fault != isa::FaultKind::None) map->fault = transaction.fault;
    if (--map->missingParts == 0) awaitsMap_ = false;
  } else if (transaction.fault == isa::FaultKind::None) {
    if (copy.isLoad()) land(job, copy, piece, data);
  } else if (copy.transfer != isa::Transfer::Prefetch) {
    job.operation->fail(copy.faultAt(transaction.fault, piece.address, copy.isStore()));
  }
  state_->transactions.give(transaction);
  noteAnswer(job, now);
}

void Tma::noteAnswer(Job& job, Cycle now) {
  --inFlight_;
  --job.unanswered;
  stepsFrom_ = std::max(stepsFrom_, now);
  answerIfDone(job, now);
}

void Tma::answerIfDone(Job& job, Cycle now) {
  if (job.isQueued || job.unanswered != 0) return;
  reply(*job.operation, tlm::BEGIN_RESP, clock().until(now + 1));
  state_->jobs.give(job);
}

}  // namespace warploom
