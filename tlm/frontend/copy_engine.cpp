#include "tlm/frontend/copy_engine.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "tlm/base/crossing.hpp"

namespace warploom {
namespace {

using Kind = MemoryRequest::Kind;

// How far a copy in fast mode gets before it lets the simulation, and so an abort, catch up.
constexpr std::uint64_t kUntimedStretchBytes = 1 << 18;

// `bytes` lies `offset` into the range that the pattern fills.
void fill(std::span<std::uint8_t> bytes, std::uint64_t pattern, std::uint64_t offset) {
  std::size_t done = std::min(bytes.size(), sizeof pattern);
  for (std::size_t i = 0; i < done; ++i) bytes[i] = pattern >> (offset + i) % sizeof pattern * 8;
  for (; done < bytes.size(); done *= 2) {
    std::memcpy(&bytes[done], bytes.data(), std::min(done, bytes.size() - done));
  }
}

}  // namespace

CopyEngine::CopyEngine(const sc_core::sc_module_name& name, const Chip& chip)
    : Engine(name, chip),
      memory("memory", *this, LinkShape{}),
      host("host", *this, crossing(chip)),
      abort("abort"),
      buffer_(chip.config.frontend.copyRequests + 1) {}

void CopyEngine::b_transport(CopyJob& job, sc_core::sc_time& delay) {
  job_ = &job;
  copyStarted(job, sc_core::sc_time_stamp() + delay);
  if (chip().mode == Mode::Fast) {
    runUntimed(delay);
  } else {
    read_ = written_ = 0;
    buffer_.restart(job.from.address);
    runOnEdges(abort.operator->());
  }
  copyFinished(job, sc_core::sc_time_stamp() + delay);
}

void CopyEngine::aim(Piece& piece, Kind kind, std::uint64_t offset, unsigned bytes) const {
  ((kind == Kind::Write ? job_->to : job_->from) + offset).aim(piece, kind, bytes);
  piece.offset = offset;
}

// Of several faults in flight, the one nearest to the start of the range is reported.
void CopyEngine::account(const Piece& piece) {
  const bool isWrite = piece.kind == Kind::Write;
  if (piece.fault == isa::FaultKind::None) {
    if (isWrite) counters_[Counter::CopiedBytes] += piece.bytes;
  } else if (!job_->fault || piece.offset < faultOffset_) {
    faultOffset_ = piece.offset;
    job_->fault = {.kind = piece.fault,
                   .address = (isWrite ? job_->to : job_->from).address + piece.offset,
                   .isWrite = isWrite};
  }
}

Cycle CopyEngine::advance(Cycle now) {
  takeResponses(memory, now);
  takeResponses(host, now);

  Cycle nextSend = kNever;
  if (!job_->fault && !isAborted(now) && written_ < job_->bytes) {
    Port& destination = portFor(job_->to);
    Port& source = portFor(job_->from);
    if (wantsToWrite() && destination.canSend(now)) sendWrite();
    if (wantsToRead() && source.canSend(now)) sendRead();
    if (wantsToWrite()) nextSend = destination.nextSendAt();
    if (wantsToRead()) nextSend = std::min(nextSend, source.nextSendAt());
  } else if (pieces_.inUse() == 0) {
    return finish();
  }
  return earliest(nextSend, memory.nextResponseAt(), host.nextResponseAt());
}

void CopyEngine::takeResponses(Port& port, Cycle now) {
  while (auto* piece = static_cast<Piece*>(port.peekResponse(now))) {
    account(*piece);
    if (piece->kind == Kind::Read) buffer_.put(piece->offset, {piece->data.data(), piece->bytes});
    port.popResponse();
    pieces_.give(*piece);
  }
}

bool CopyEngine::wantsToRead() const {
  return !job_->pattern && read_ < job_->bytes &&
         pieces_.inUse() < chip().config.frontend.copyRequests && buffer_.hasRoomFor(read_);
}

bool CopyEngine::wantsToWrite() const {
  return written_ < job_->bytes && pieces_.inUse() < chip().config.frontend.copyRequests &&
         (job_->pattern || buffer_.holds(nextWriteBytes()));
}

unsigned CopyEngine::nextWriteBytes() const {
  return (job_->to + written_).reach(job_->bytes - written_);
}

void CopyEngine::sendRead() {
  Piece& piece = pieces_.take();
  aim(piece, Kind::Read, read_, (job_->from + read_).reach(job_->bytes - read_));
  read_ += piece.bytes;
  portFor(job_->from).send(piece);
}

void CopyEngine::sendWrite() {
  Piece& piece = pieces_.take();
  aim(piece, Kind::Write, written_, nextWriteBytes());
  const std::span bytes(piece.data.data(), piece.bytes);
  if (job_->pattern) {
    fill(bytes, *job_->pattern, written_);
  } else {
    buffer_.take(bytes);
  }
  written_ += piece.bytes;
  portFor(job_->to).send(piece);
}

// Time passes as if nothing held the engine back: a line for each cycle.
void CopyEngine::runUntimed(sc_core::sc_time& delay) {
  const auto timeFor = [&](std::uint64_t bytes) {
    return clock().edge(divideRoundingUp<std::uint64_t>(bytes, MemoryRequest::kMaxBytes));
  };
  std::uint64_t offset = 0;
  std::uint64_t charged = 0;
  while (offset < job_->bytes && !job_->fault && !abort.read()) {
    if (offset - charged >= kUntimedStretchBytes) {
      wait(std::exchange(delay, sc_core::SC_ZERO_TIME) + timeFor(offset) - timeFor(charged));
      charged = offset;
      continue;
    }
    const std::uint64_t moved = moveDirectly(offset);
    offset += moved != 0 ? moved : moveByTransport(offset, delay);
  }
  delay += timeFor(offset) - timeFor(charged);
}

std::span<std::uint8_t> CopyEngine::direct(Place place, Kind kind, std::uint64_t wanted) {
  MemoryRequest request;
  place.aim(request, kind, 1);
  tlm::tlm_dmi dmi;
  if (!portFor(place)->get_direct_mem_ptr(request, dmi)) return {};
  if (!(kind == Kind::Write ? dmi.is_write_allowed() : dmi.is_read_allowed())) return {};
  return {dmi.get_dmi_ptr() + (place.address - dmi.get_start_address()),
          std::min<std::uint64_t>(wanted - 1, dmi.get_end_address() - place.address) + 1};
}

std::uint64_t CopyEngine::moveDirectly(std::uint64_t offset) {
  std::span to = direct(job_->to + offset, Kind::Write, job_->bytes - offset);
  if (to.empty()) return 0;
  if (job_->pattern) {
    fill(to, *job_->pattern, offset);
  } else {
    const std::span from = direct(job_->from + offset, Kind::Read, to.size());
    if (from.empty()) return 0;
    to = to.first(from.size());
    std::memmove(to.data(), from.data(), to.size());
  }
  counters_[Counter::CopiedBytes] += to.size();
  return to.size();
}

unsigned CopyEngine::moveByTransport(std::uint64_t offset, sc_core::sc_time& delay) {
  unsigned bytes = (job_->to + offset).reach(job_->bytes - offset);
  Piece piece;
  if (job_->pattern) {
    fill({piece.data.data(), bytes}, *job_->pattern, offset);
  } else {
    bytes = (job_->from + offset).reach(bytes);
    aim(piece, Kind::Read, offset, bytes);
    portFor(job_->from)->b_transport(piece, delay);
    account(piece);
    if (job_->fault) return bytes;
  }
  aim(piece, Kind::Write, offset, bytes);
  portFor(job_->to)->b_transport(piece, delay);
  account(piece);
  return bytes;
}

}  // namespace warploom
