// The TMA's copies into the shared memory of other blocks.
#include <algorithm>

#include "tlm/spa/tma.hpp"

namespace warploom {

// `data` is null for a piece outside its tensor. Each peer gets a message of its own.
void Tma::land(Job& job, const isa::BulkCopy& copy, const isa::CopyPiece& piece,
               const std::uint8_t* data) {
  isa::Block& block = *job.operation->warp->block;
  if (copy.landsHere) copy.writeShared(block, piece, data);
  for (const unsigned rank : isa::BitsOf(copy.peers)) {
    Delivery& delivery = state_->deliveries.take();
    delivery.addressTo(*block.cluster, rank, ClusterMessage::Errand::Piece,
                       MemoryRequest::Kind::Write, piece.bytes);
    delivery.job = &job;
    delivery.copy = &copy;
    delivery.piece = piece;
    if (data != nullptr) std::copy_n(data, piece.bytes, delivery.data.begin());
    state_->undelivered.push_back(&delivery);
    counters_[Counter::RemoteSharedBytes] += piece.bytes;
    ++job.unanswered;
    ++inFlight_;
  }
}

void Tma::exchangeWithPeers(Cycle now) {
  if (MemoryRequest* response = peers->peekResponse(now)) {
    peers->popResponse();
    auto& delivery = static_cast<Delivery&>(*response);
    Job& job = *delivery.job;
    job.operation->fail(delivery.failure);
    state_->deliveries.give(delivery);
    noteAnswer(job, now);
  }
  if (!state_->undelivered.empty() && peers->canSend(now)) {
    peers->send(*state_->undelivered.front());
    state_->undelivered.pop_front();
  }
}

Cycle Tma::nextExchangeAt() const {
  return std::min(peers->nextResponseAt(),
                  state_->undelivered.empty() ? kNever : peers->nextSendAt());
}

}  // namespace warploom
