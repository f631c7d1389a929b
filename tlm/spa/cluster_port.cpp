#include "tlm/spa/cluster_port.hpp"

#include <algorithm>
#include <cstring>

namespace warploom {
namespace {

using Errand = ClusterMessage::Errand;
using Kind = MemoryRequest::Kind;
using isa::Opcode;

// With so many messages unsent, no instruction that may add to them issues.
constexpr std::size_t kBacklog = 8;

bool isStore(const WarpOperation& operation) {
  return operation.decoded->instruction.opcode == Opcode::St;
}

// By a fault, which is yet to be reported and must not be overtaken by its consequences.
bool wasStopped(const isa::Cluster& cluster, unsigned rank) {
  const isa::Block* block = cluster.blocks.at(rank);
  return block != nullptr && block->running == 0 && (cluster.exited & isa::bit(rank)) == 0;
}

}  // namespace

ClusterPort::ClusterPort(Clocked& sm, const Config& config, SmState& state, Dispatcher& dispatcher)
    : out("to_peers", sm, {}),
      in("from_peers", sm, {}),
      sm_(sm),
      config_(config.shared),
      state_(state),
      dispatcher_(dispatcher),
      rule_(bankRuleCalled(config.shared.conflicts)) {}

// The lanes at one peer share a message, as far as it has room.
void ClusterPort::sendAccess(WarpOperation& operation, const isa::Access& access,
                             isa::LaneMask lanes) {
  Job& job = newJob(operation);
  job.access = access;
  const unsigned size = isa::bytesOf(access.type);
  const unsigned most = std::min(ClusterMessage::kMostLanes, MemoryRequest::kMaxBytes / size);
  const Kind kind = access.opcode == Opcode::Ld   ? Kind::Read
                    : access.opcode == Opcode::St ? Kind::Write
                                                  : Kind::Atomic;
  for (; lanes != 0; lanes &= ~unsent_.back()->lanes) {
    const unsigned rank = isa::rankIn(access.address[isa::lowestBit(lanes)]);
    Request& request = newRequest(job, rank, Errand::Lanes, kind);
    request.type = access.type;
    request.atomic = access.atomic;
    for (const unsigned lane : isa::BitsOf(lanes)) {
      if (isa::rankIn(access.address[lane]) != rank || request.bytes == most * size) continue;
      const auto pack = [&](const std::uint32_t* rows, MemoryRequest::Bytes& into) {
        isa::storeLanes(access, rows, isa::bit(lane),
                        [&](std::uint64_t) { return &into[request.bytes]; });
      };
      if (kind != Kind::Read) pack(access.data, request.data);
      if (kind == Kind::Atomic && access.atomic == isa::Atomic::Cas)
        pack(access.swap, request.swap);
      request.offsets[request.bytes / size] = isa::offsetInBlock(access.address[lane]);
      request.lanes |= isa::bit(lane);
      request.bytes += size;
    }
    state_.counters[Counter::RemoteSharedBytes] += request.bytes;
  }
  holdBackIssue(operation.issuedAt);
}

void ClusterPort::sendChanges(WarpOperation& operation, isa::LaneMask lanes) {
  Job& job = newJob(operation);
  for (const unsigned lane : isa::BitsOf(lanes)) {
    const auto change = isa::MbarrierChange::of(*operation.decoded, *operation.warp, lane);
    Request& request = newRequest(job, isa::rankIn(change.address), Errand::Mbarrier, Kind::Write);
    request.change = change;
    request.lanes = isa::bit(lane);
  }
  holdBackIssue(operation.issuedAt);
}

// Unlike a store to global memory, one to a peer keeps its warp, and so the cluster, in being.
ClusterPort::Job& ClusterPort::newJob(WarpOperation& operation) {
  if (isStore(operation)) ++dispatcher_.backgroundOf(operation.warp->slot);
  Job& job = jobs_.take();
  job.operation = &operation;
  job.unanswered = 0;
  return job;
}

ClusterPort::Request& ClusterPort::newRequest(Job& job, unsigned rank, Errand errand, Kind kind) {
  Request& request = requests_.take();
  request.addressTo(*job.operation->warp->block->cluster, rank, errand, kind, 0);
  request.lanes = 0;
  request.job = &job;
  ++job.unanswered;
  unsent_.push_back(&request);
  return request;
}

void ClusterPort::holdBackIssue(Cycle now) {
  if (unsent_.size() >= kBacklog && dispatcher_.shared.freeAt() <= now)
    dispatcher_.occupy(dispatcher_.shared, now + 1, Counter::CyclesSharedBusy);
}

isa::Block* ClusterPort::advance(Cycle now) {
  if (MemoryRequest* response = out.peekResponse(now)) {
    out.popResponse();
    receive(static_cast<Request&>(*response), now);
  }
  if (!unsent_.empty() && out.canSend(now)) {
    out.send(*unsent_.front());
    unsent_.pop_front();
  }
  isa::Block* woken = nullptr;
  if (MemoryRequest* request = in.canRespond(now) ? in.peekRequest(now) : nullptr) {
    in.popRequest();
    woken = serve(static_cast<ClusterMessage&>(*request), now);
  }
  holdBackIssue(now);
  return woken;
}

Cycle ClusterPort::nextEventAt() const {
  if (unsent_.size() >= kBacklog) return 0;
  return earliest(out.nextResponseAt(), unsent_.empty() ? kNever : out.nextSendAt(),
                  std::max(in.nextRequestAt(), in.nextRespondAt()));
}

// The latency of the banks is added here, since the peer has no place to keep its responses.
void ClusterPort::receive(Request& request, Cycle now) {
  Job& job = *request.job;
  WarpOperation& operation = *job.operation;
  if (request.failure) {
    operation.fail(request.failure);
  } else if (request.kind != Kind::Write) {
    const unsigned size = isa::bytesOf(request.type);
    isa::loadLanes(job.access, request.lanes,
                   [&, next = request.data.data()](std::uint64_t) mutable {
                     return std::exchange(next, next + size);
                   });
  }
  requests_.give(request);
  if (--job.unanswered != 0) return;
  if (isStore(operation)) --dispatcher_.backgroundOf(operation.warp->slot);
  dispatcher_.answerAt(operation, now + std::max(config_.latency + operation.operandDelay, 1U));
  jobs_.give(job);
}

// It takes the banks' next turn, ahead of any instruction that wants them.
isa::Block* ClusterPort::serve(ClusterMessage& message, Cycle now) {
  isa::MbarrierUpdate update;
  unsigned passes = 1;
  if (message.errand == Errand::Lanes) {
    passes = serveLanes(message);
  } else if (message.errand == Errand::Mbarrier) {
    passes = 2;
    update = message.change.applyIn(*message.cluster);
    update.fault.thread = isa::lowestBit(message.lanes);
  } else {
    update = isa::landInPeer(*message.cluster, message.rank, *message.copy, message.piece,
                             message.data.data());
  }
  if (update.fault) message.failure = update.fault;
  if (wasStopped(*message.cluster, message.rank)) message.failure = {};
  isa::Block* woken = update.endsPhase ? message.cluster->blocks.at(message.rank) : nullptr;

  const Cycle doneAt = std::max(now, dispatcher_.shared.freeAt()) + passes * config_.passCycles;
  dispatcher_.occupy(dispatcher_.shared, doneAt, Counter::CyclesSharedBusy);
  in.respond(message, doneAt <= now + 1 ? sc_core::SC_ZERO_TIME : sm_.clock().until(doneAt - 1));
  return woken;
}

// Returns the passes of the banks.
unsigned ClusterPort::serveLanes(ClusterMessage& message) {
  isa::Block* block = isa::runningBlock(*message.cluster, message.rank);
  if (block == nullptr) {
    message.failure = {.kind = isa::FaultKind::SharedOutOfRange,
                       .address = isa::addressInRank(message.rank, message.offsets[0]),
                       .isWrite = message.kind != Kind::Read,
                       .thread = isa::lowestBit(message.lanes)};
    return 1;
  }
  const unsigned size = isa::bytesOf(message.type);
  for (unsigned at = 0; const unsigned lane : isa::BitsOf(message.lanes)) {
    served_.address[lane] = message.offsets[at / size];
    std::uint8_t* place = &block->shared[served_.address[lane]];
    if (message.kind == Kind::Read) {
      std::memcpy(&message.data[at], place, size);
    } else if (message.kind == Kind::Write) {
      std::memcpy(place, &message.data[at], size);
    } else {
      const auto valueAt = [size](const std::uint8_t* bytes) {
        std::uint64_t value = 0;
        std::memcpy(&value, bytes, size);
        return value;
      };
      const std::uint64_t updated =
          isa::applyAtomic(message.atomic, message.type, valueAt(place), valueAt(&message.data[at]),
                           valueAt(&message.swap[at]));
      std::memcpy(&message.data[at], place, size);
      std::memcpy(place, &updated, size);
    }
    at += size;
  }
  served_.opcode = message.kind == Kind::Read    ? Opcode::Ld
                   : message.kind == Kind::Write ? Opcode::St
                                                 : Opcode::Atom;
  served_.type = message.type;
  served_.mask = message.lanes;
  served_.lanes = state_.residents[0].lanes;
  return std::max(rule_(served_, config_.banks).needed, 1U);
}

}  // namespace warploom
