#include "tlm/spa/l1_cache.hpp"

#include <cstring>

#include "tlm/spa/transaction.hpp"

namespace warploom {
namespace {

constexpr unsigned kMaskBytes = 32;  // for one bit of a SectorMask

SectorMask maskOf(unsigned offset, unsigned bytes) {
  return ((1U << bytes / kMaskBytes) - 1) << offset / kMaskBytes;
}

isa::LaneMask lanesIn(const isa::Access& access, isa::LaneMask lanes, SectorMask sectors) {
  isa::LaneMask inside = 0;
  for (const unsigned lane : isa::BitsOf(lanes)) {
    const unsigned sector = access.address[lane] % kBlockBytes / kMaskBytes;
    inside |= isa::LaneMask{(sectors >> sector) & 1U} << lane;
  }
  return inside;
}

}  // namespace

L1Cache::L1Cache(const Config& config)
    : config_(config),
      updatesOnStores_(config.l1.stores == "update"),
      shape_(static_cast<const CacheConfig&>(config.l1)),
      fills_(config.l1.misses) {}

SectorMask L1Cache::sectorsOf(const Segment& segment) const {
  const unsigned within = config_.l1.sectorBytes - 1;
  const unsigned offset = segment.address % kBlockBytes;
  const unsigned first = offset & ~within;
  return maskOf(first, ((offset + segment.bytes + within) & ~within) - first);
}

bool L1Cache::hits(const isa::Access& access, const Segment& segment) {
  if (!store_) return false;
  const L1Store::Block held = store_->use(segment.address / kBlockBytes);
  if ((sectorsOf(segment) & ~held.sectors()) != 0) return false;
  readSegment(access, segment, held.bytes + segment.address % kBlockBytes);
  return true;
}

std::optional<L1Cache::Miss> L1Cache::miss(LsuJob* job, const isa::Access& access,
                                           const Segment& segment) {
  const std::uint64_t block = segment.address / kBlockBytes;
  const L1Store::Block held = peek(block);
  const SectorMask wanted = sectorsOf(segment);
  const SectorMask absent = wanted & ~held.sectors();
  SectorMask unasked = absent;
  for (Fill* fill = fills_.first(block); fill != nullptr; fill = fills_.next(*fill)) {
    if ((freshOf(*fill) & absent) == 0) continue;
    if (fill->readers.size() == config_.l1.merges) return std::nullopt;
    unasked &= ~freshOf(*fill);
  }
  if (unasked != 0 && fills_.size() == shape_.misses) return std::nullopt;

  const auto lanesOf = [&](SectorMask sectors) {
    return sectors == wanted ? segment.lanes : lanesIn(access, segment.lanes, sectors);
  };
  if (absent != wanted)
    readSegment(access, {block * kBlockBytes, kBlockBytes, lanesOf(wanted & ~absent)}, held.bytes);
  Miss miss{.fill = unasked != 0 ? &openFill(block, unasked) : nullptr};
  for (Fill* fill = fills_.first(block); fill != nullptr; fill = fills_.next(*fill)) {
    const SectorMask coming = freshOf(*fill) & absent;
    if (coming == 0) continue;
    fill->readers.push_back({job, &access, lanesOf(coming)});
    ++miss.waits;
  }
  return miss;
}

// A read has no gaps, so it may bring sectors that nobody takes.
L1Cache::Fill& L1Cache::openFill(std::uint64_t block, SectorMask sectors) {
  const unsigned first = isa::lowestBit(sectors);
  Fill& fill = fillPool_.take();
  fill.address = block * kBlockBytes + first * kMaskBytes;
  fill.bytes = (std::bit_width(sectors) - first) * kMaskBytes;
  fill.readers.clear();
  fill.block = block;
  fill.fresh = sectors;
  fill.epoch = epoch_;
  fills_.add(fill);
  return fill;
}

void L1Cache::complete(Fill& fill, const std::uint8_t* bytes) {
  if (const SectorMask fresh = freshOf(fill); fresh != 0 && bytes != nullptr) {
    const L1Store::Block held = place(fill.block);
    for (const unsigned sector : isa::BitsOf(fresh)) {
      const unsigned offset = sector * kMaskBytes;
      std::memcpy(held.bytes + offset, bytes + (offset - fill.address % kBlockBytes), kMaskBytes);
    }
    *held.present |= fresh;
  }
  fills_.remove(fill);
  fillPool_.give(fill);
}

// Local memory is written to be read back, and by nobody else, so it always stays.
void L1Cache::write(const Segment& segment, const MemoryRequest& store, bool isLocal) {
  if (!updatesOnStores_ && !isLocal) return drop(segment);
  const std::uint64_t block = segment.address / kBlockBytes;
  const SectorMask sectors = sectorsOf(segment);
  outdateFills(block, sectors);

  const bool allocates = isLocal && segment.usefulBytes == isa::countBits(sectors) * kMaskBytes;
  const L1Store::Block held = allocates ? place(block) : peek(block);
  if (held.present == nullptr) return;
  copyEnabled(held.bytes + segment.address % kBlockBytes, store.data.data(), store.enables.data(),
              segment.bytes);
  if (allocates) *held.present |= sectors;
}

void L1Cache::drop(const Segment& segment) {
  const std::uint64_t block = segment.address / kBlockBytes;
  const SectorMask sectors = sectorsOf(segment);
  outdateFills(block, sectors);
  if (const L1Store::Block held = peek(block); held.present != nullptr) *held.present &= ~sectors;
}

void L1Cache::outdateFills(std::uint64_t block, SectorMask sectors) {
  for (Fill* fill = fills_.first(block); fill != nullptr; fill = fills_.next(*fill))
    fill->fresh &= ~sectors;
}

L1Store::Block L1Cache::place(std::uint64_t block) {
  if (!store_) store_.emplace(shape_, config_.policies.get());
  return store_->place(block);
}

void L1Cache::invalidate() {
  ++epoch_;
  if (store_) store_->clear();
}

void L1Cache::borrow(unsigned bytes) {
  const unsigned size = config_.l1.bytes + bytes - bytes % (shape_.lineBytes * shape_.ways);
  if (size == shape_.bytes) return;
  shape_.bytes = size;
  store_.reset();
  invalidate();
}

}  // namespace warploom
