#include "tlm/memory/l2_cache.hpp"

#include <algorithm>

#include "tlm/base/prefetch.hpp"
#include "tlm/memory/access_order.hpp"

namespace warploom {
namespace {

using Kind = MemoryRequest::Kind;

constexpr unsigned kSectorBytes = L2Cache::kSectorBytes;

// Widens to whole sectors.
ByteMask sectorsOf(ByteMask bytes) {
  if (bytes == 0 || bytes == kWholeBlock) return bytes;
  ByteMask sectors = 0;
  for (unsigned first = 0; first < kBlockBytes; first += kSectorBytes) {
    const ByteMask sector = bytesFrom(first, kSectorBytes);
    if ((bytes & sector) != 0) sectors |= sector;
  }
  return sectors;
}

unsigned countSectors(ByteMask bytes) {
  unsigned count = 0;
#pragma GCC unroll 4
  for (unsigned first = 0; first < kBlockBytes; first += kSectorBytes)
    count += static_cast<std::uint32_t>(bytes >> first) != 0;
  return count;
}

unsigned offsetOf(const MemoryRequest& request) {
  return request.address % kBlockBytes;
}

bool isOfFrame(Traffic traffic) {
  return traffic == Traffic::Colours || traffic == Traffic::Depths || traffic == Traffic::Bins;
}

}  // namespace

L2Cache::L2Cache(const Config& config)
    : shape_(config.l2),
      atomicCycles_(config.memory.atomicCycles),
      store_(config),
      misses_(config.l2.misses) {}

bool L2Cache::accept(MemoryRequest& request, Cycle now) {
  const Waiter waiter{&request, Footprint(request, request.address).bytes};
  Block* block = store_.use(request.address);
  Miss* miss = missAt(request.address);
  ByteMask present = block != nullptr ? block->known : 0;
  if (miss != nullptr) present = miss->known | miss->asked;
  const ByteMask lacking = request.kind == Kind::Write ? 0 : waiter.bytes & ~present;

  if (lacking != 0 && miss == nullptr) {
    isOutOfMisses_ = misses_.size() == shape_.misses;
    if (isOutOfMisses_) return false;
    miss = &openMiss(request.address, block);
  }
  count(waiter, present);
  if (miss == nullptr) {
    serve(waiter, block, now);
  } else {
    miss->waiters.push_back(waiter);
    fetch(*miss, request, sectorsOf(lacking));
  }
  return true;
}

// A write hits a sector of which anything is here, and the others need all their bytes.
void L2Cache::count(const Waiter& waiter, ByteMask present) {
  if (waiter.request->kind == Kind::Write) present = sectorsOf(present);
  const unsigned missed = countSectors(waiter.bytes & ~present);
  counters_[Counter::L2Misses] += missed;
  counters_[Counter::L2Hits] += countSectors(waiter.bytes) - missed;
  lookedUp(*waiter.request, missed == 0);
}

L2Cache::Miss* L2Cache::missAt(std::uint64_t address) const {
  return misses_.first(address / kBlockBytes);
}

L2Cache::Miss& L2Cache::openMiss(std::uint64_t address, const Block* block) {
  Miss& miss = missPool_.take();
  miss.known = miss.asked = 0;
  miss.hasFailed = false;
  miss.waiters.clear();
  if (block != nullptr) miss.take(block->data, 0, block->known);
  miss.block = address / kBlockBytes;
  misses_.add(miss);
  return miss;
}

void L2Cache::fetch(Miss& miss, MemoryRequest& cause, ByteMask sectors) {
  miss.asked |= sectors;
  forEachRun(sectors, [&](unsigned first, unsigned bytes) {
    unsent_.push(&makeTransfer(Kind::Read, cause.address - offsetOf(cause) + first, bytes, &cause));
    ++miss.fills;
  });
}

void L2Cache::fill(const Transfer& transfer, Cycle now) {
  prefetch<3 * kHostLineBytes>(transfer.cause);
  Miss& miss = *missAt(transfer.address);
  prefetch(miss);
  prefetch<1>(miss.waiters.data());
  miss.take(transfer.data, offsetOf(transfer), transfer.mask & ~miss.known);
  miss.hasFailed |= transfer.fault != isa::FaultKind::None;
  if (--miss.fills > 0) return;

  if (miss.hasFailed) {
    for (const Waiter& waiter : miss.waiters) {
      waiter.request->fault = isa::FaultKind::BusError;
      answer(*waiter.request, now);
    }
  } else {
    Block* block = store_.peek(transfer.address);
    if (block == nullptr) block = &place(transfer.address);
    block->take(miss.data, 0, miss.known);
    for (const Waiter& waiter : miss.waiters) serve(waiter, block, now);
  }
  misses_.remove(miss);
  missPool_.give(miss);
  isOutOfMisses_ = false;
}

// The block, if there is one, has every byte that the request reads.
void L2Cache::serve(const Waiter& waiter, Block* block, Cycle now) {
  MemoryRequest& request = *waiter.request;
  const unsigned offset = offsetOf(request);
  const bool goesThrough =
      shape_.framesWriteThrough && request.kind == Kind::Write && isOfFrame(request.traffic);
  const bool allocates = !goesThrough || request.traffic == Traffic::Bins;
  if (block == nullptr && allocates) block = &place(request.address);

  if (goesThrough) {
    if (block != nullptr) {
      block->take(request.data, offset, waiter.bytes);
      block->dirty &= ~waiter.bytes;
    }
    Transfer& transfer = makeTransfer(Kind::Write, request.address, request.bytes, &request);
    transfer.data = request.data;
    transfer.enables = request.enables;
    unsent_.push(&transfer);
    return;
  }
  if (request.kind == Kind::Read) {
    block->give(request.data, offset, waiter.bytes);
  } else if (request.kind == Kind::Write) {
    block->take(request.data, offset, waiter.bytes);
    block->dirty |= waiter.bytes;
  } else {
    MemoryRequest::Bytes memory{};
    block->give(memory, offset, waiter.bytes);
    now = aluFreeAt_ = std::max(aluFreeAt_, now) + applyAtomics(request, memory) * atomicCycles_;
    block->take(memory, offset, waiter.bytes);
    block->dirty |= waiter.bytes;
  }
  answer(request, now);
}

// Answers leave in this order, so the ALU holds up what is behind an atomic.
void L2Cache::answer(MemoryRequest& request, Cycle readyAt) {
  answers_.push(request, readyAt + shape_.latency);
}

L2Cache::Block& L2Cache::place(std::uint64_t address) {
  return store_.place(address, [this](const Block& victim) { writeBack(victim); });
}

void L2Cache::writeBack(const Block& block, const Writer& atOnce) {
  forEachRun(sectorsOf(block.dirty), [&](unsigned offset, unsigned bytes) {
    Transfer& transfer = makeTransfer(Kind::Write, block.address + offset, bytes, nullptr);
    transfer.mask &= block.dirty;
    block.give(transfer.data, offset, transfer.mask);
    transfer.enables.fill(0);
    forEachRun(transfer.mask, [&](unsigned first, unsigned count) {
      std::fill_n(&transfer.enables[first - offset], count, MemoryRequest::kEnabled);
    });
    if (atOnce && atOnce(transfer)) return transfers_.give(transfer);
    unsent_.push(&transfer);
    writeBacks_.push_back(&transfer);
  });
}

L2Cache::Transfer& L2Cache::makeTransfer(Kind kind, std::uint64_t address, unsigned bytes,
                                         MemoryRequest* cause) {
  Transfer& transfer = transfers_.take();
  transfer.reset(kind, address, bytes);
  transfer.isPhysical = true;
  transfer.cause = cause;
  transfer.mask = bytesFrom(offsetOf(transfer), bytes);
  if (cause != nullptr) {
    transfer.isForTexture = cause->isForTexture;
    transfer.traffic = cause->traffic;
  }
  return transfer;
}

L2Cache::Transfer& L2Cache::takeTransfer() {
  Transfer& transfer = *unsent_.front();
  unsent_.pop();
  transfer.isOutdated = false;
  return transfer;
}

void L2Cache::complete(Transfer& transfer, Cycle now) {
  if (transfer.kind == Kind::Read) {
    fill(transfer, now);
  } else if (transfer.cause != nullptr) {
    transfer.cause->fault = transfer.fault;
    answer(*transfer.cause, now);
  } else {
    writeBacks_.erase(std::ranges::find(writeBacks_, &transfer));
  }
  transfers_.give(transfer);
}

PartialBlock L2Cache::newerBytes(std::uint64_t address) {
  PartialBlock newer;
  for (const Transfer* transfer : writeBacks_) {
    if (transfer->address / kBlockBytes != address / kBlockBytes) continue;
    newer.take(transfer->data, offsetOf(*transfer), transfer->mask);
  }
  if (const Block* block = store_.peek(address)) newer.take(block->data, 0, block->known);
  return newer;
}

void L2Cache::update(std::uint64_t address, const MemoryRequest::Bytes& data, ByteMask mask) {
  PartialBlock written;
  written.take(data, address % kBlockBytes, mask);
  for (Transfer* transfer : writeBacks_) {
    if (transfer->address / kBlockBytes != address / kBlockBytes) continue;
    written.give(transfer->data, offsetOf(*transfer), transfer->mask);
    transfer->isOutdated |= (transfer->mask & mask) != 0;
  }
  if (Block* block = store_.peek(address)) block->take(written.data, 0, mask & block->known);
  if (Miss* miss = missAt(address)) miss->take(written.data, 0, mask);
}

void L2Cache::overtakeWriteBacks(const Writer& write) {
  for (Transfer* transfer : writeBacks_) {
    write(*transfer);
    transfer->mask = 0;
    transfer->enables.fill(0);
  }
}

void L2Cache::empty(const Writer& write) {
  const Writer writeLast = [&](MemoryRequest& request) {
    update(request.address, request.data, Footprint(request, request.address).bytes);
    return write(request);
  };
  store_.clear([&](const Block& block) { writeBack(block, writeLast); });
}

}  // namespace warploom
