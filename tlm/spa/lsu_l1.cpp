// The LSU's way through the L1. Transactions are looked up in order, and as early as possible; the
// port only decides when their results count.
#include <algorithm>

#include "tlm/spa/lsu.hpp"

namespace warploom {

using Outcome = Lsu::LookUp::Outcome;

void Lsu::invalidateData() {
  if (!l1_) return;
  step(clock().now());
  l1_->invalidate();
}

// Fast mode writes past the cache, so none of its lines may outlive a block that ran in that mode.
void Lsu::leaveForSharedMemory(unsigned bytes) {
  if (!l1_) return;
  step(clock().now());
  l1_->borrow(chip_.config.shared.bytes - bytes);
  if (chip_.mode == Mode::Fast) l1_->invalidate();
}

bool Lsu::usesL1(const WarpOperation& operation) const {
  if (!l1_ || operation.accesses.front().opcode == isa::Opcode::Atom) return false;
  const isa::Modifiers& modifiers = operation.decoded->instruction.modifiers;
  return !modifiers.isVolatile && !modifiers.skipsL1;
}

Cycle Lsu::nextLookUpAt() const {
  return waiting_.empty() || isOutOfMshrs_ ? kNever : waiting_.front().from;
}

void Lsu::lookUpWaiting(Cycle now) {
  while (nextLookUpAt() <= now) {
    Transaction& transaction = *waiting_.front().transaction;
    Job& job = *transaction.job;
    if (hits(job, *transaction.access, transaction.segment, now)) {
      transactions_.give(transaction);
      leaveQueue(job, now);
      answer(job, now + 1);
    } else if (!passOn(transaction, now)) {
      return;
    }
    waiting_.pop();
  }
}

bool Lsu::hits(Job& job, const isa::Access& access, const Segment& segment, Cycle now) {
  if (!job.usesL1 || access.opcode != isa::Opcode::Ld || !l1_->hits(access, segment)) return false;
  ++counters_[Counter::L1Hits];
  job.readyAt =
      std::max(job.readyAt, takeTurn(Outcome::Hit, job, segment, now) + chip_.config.l1.latency);
  return true;
}

// For what does not hit. False if it must wait.
bool Lsu::passOn(Transaction& transaction, Cycle now) {
  const Job& job = *transaction.job;
  if (!job.usesL1) {
    l1_->drop(transaction.segment);
  } else if (transaction.kind == MemoryRequest::Kind::Write) {
    l1_->write(transaction.segment, transaction,
               transaction.access->space == isa::OperandKind::Local);
  } else {
    return passOnMiss(transaction, now);
  }
  const Outcome outcome = job.usesL1 ? Outcome::Store : Outcome::Bypass;
  unsent_.push({&transaction, takeTurn(outcome, job, transaction.segment, now) + 1});
  return true;
}

bool Lsu::passOnMiss(Transaction& transaction, Cycle now) {
  Job& job = *transaction.job;
  Segment& segment = transaction.segment;
  const std::optional<L1Cache::Miss> miss = l1_->miss(&job, *transaction.access, segment);
  isOutOfMshrs_ = !miss;
  if (!miss) return false;
  job.unanswered += miss->waits - 1;

  L1Cache::Fill* fill = miss->fill;
  ++counters_[fill != nullptr ? Counter::L1Misses : Counter::L1Merges];
  const Cycle turn = takeTurn(fill != nullptr ? Outcome::Miss : Outcome::Merge, job, segment, now);
  job.readyAt = std::max(job.readyAt, turn + chip_.config.l1.latency);
  if (fill == nullptr) {
    transactions_.give(transaction);
    leaveQueue(job, now);
    return true;
  }
  transaction.fill = fill;
  transaction.address = segment.address = fill->address;
  transaction.bytes = segment.bytes = fill->bytes;
  unsent_.push({&transaction, turn + 1});
  openFills(l1_->openFills());
  return true;
}

// The tags take one transaction a cycle, however small.
Cycle Lsu::takeTurn(Outcome outcome, const Job& job, const Segment& segment, Cycle now) {
  const Cycle turn = std::max(now, l1Port_.freeAt());
  l1Port_.take(std::max(segment.bytes, chip_.config.l1.portBytes), now);
  lookedUp({outcome, segment.address, turn}, *job.operation);
  return turn;
}

}  // namespace warploom
