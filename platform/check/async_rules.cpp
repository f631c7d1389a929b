#include "platform/check/async_rules.hpp"

#include "platform/check/bounds.hpp"
#include "tlm/isa/async/mbarrier.hpp"
#include "tlm/isa/async/shared_space.hpp"

namespace warploom::check {
namespace {

using isa::Group;
using isa::Mbarrier;
using isa::Opcode;
using Action = RaceDetector::Action;
using State = ShadowMemory::State;
using enum isa::OperandKind;

// Of at most a word. Gaps travel with the bytes.
void copyShadow(ShadowMemory& to, std::uint64_t address, const ShadowMemory::Value& value,
                unsigned bytes) {
  to.set(address, bytes, State::Stored);
  for (unsigned i = 0; i < bytes && !value.isDefined; ++i) {
    if ((value.undefinedBits >> 8 * i & 0xff) != 0) to.set(address + i, 1, State::Unset);
  }
}

Piece sharedWord(unsigned lane, std::uint32_t address) {
  return {.lane = lane, .address = {Shared, isa::offsetInBlock(address)}, .bytes = 4};
}

}  // namespace

AsyncRules::AsyncRules(const Step& step, const Records& records)
    : step_(step),
      records_(records),
      races_(step, records.order, records.inFlight, records.atlas, records.findings) {}

void AsyncRules::apply() {
  if (step_.instruction.opcode == Opcode::Mbar) return useMbarrier();
  if (step_.instruction.opcode == Opcode::Cpa) return copyLanes();
  if (step_.instruction.modifiers.transfer == isa::Transfer::Prefetch) return;
  for (const unsigned lane : isa::BitsOf(step_.mask)) copyBulk(lane);
}

void AsyncRules::useMbarrier() {
  const bool starts = step_.instruction.modifiers.mbarrier == Mbarrier::Initialise;
  const bool tests = isa::isTest(step_.instruction);
  Bounds bounds(step_, {.writes = !tests, .isFirstAddress = true}, records_.atlas,
                records_.findings);
  for (isa::LaneMask left = step_.mask, lanes = 0; left != 0; left &= ~lanes) {
    const unsigned first = isa::lowestBit(left);
    const std::uint32_t address = isa::mbarrierOf(step_.decoded, step_.warp, first);
    lanes = isa::lanesAtFirstMbarrier(step_.decoded, step_.warp, left);
    const Piece word = sharedWord(first, address);
    if (isa::sharedBytesAt(step_.block(), address, isa::MbarrierState::kBytes) == nullptr ||
        !bounds.admitRange(first, word.address, isa::MbarrierState::kBytes)) {
      continue;
    }
    // Its uses must follow its initialisation, as reads follow a write.
    races_.addAs(starts ? Action::Write : Action::Read, word, step_.source(1, first));
    if (starts) records_.shared.set(word.address.value, isa::MbarrierState::kBytes, State::Stored);
    if (!tests) {
      for (const unsigned lane : isa::BitsOf(lanes))
        records_.mbarriers.update(step_, lane, address, records_.order, records_.inFlight);
    } else if (const auto passing =
                   lanes & ~isa::lanesKeptWaiting(step_.decoded, step_.warp, lanes)) {
      records_.mbarriers.pass(step_, passing, address, records_.order);
    }
  }
}

void AsyncRules::copyLanes() {
  const unsigned bytes = isa::bytesOf(step_.instruction.modifiers.type);
  const InFlight::Handle operation = records_.inFlight.start(step_, "cp.async", Group::Copies);
  Bounds destinations(step_, {.writes = true, .isFirstAddress = true}, records_.atlas,
                      records_.findings);
  Bounds sources(step_, Bounds::Range{}, records_.atlas, records_.findings);
  for (const unsigned lane : isa::BitsOf(step_.mask)) {
    const std::uint32_t to = isa::offsetInBlock(step_.source(1, lane));
    const Address from = step_.addressOf(0, lane);
    const unsigned wanted = step_.source(2, lane);
    if (to % bytes != 0 || wanted > bytes || !destinations.admitRange(lane, {Shared, to}, bytes))
      continue;
    const bool reads =
        wanted != 0 && from.value % bytes == 0 && sources.admitRange(lane, from, wanted);
    allocation_ = sources.allocation();
    // Zeros end what is read, within a word or from the next one on.
    const unsigned read = reads ? wanted : 0;
    const unsigned padded = (read + 3) / 4 * 4;
    load(operation, lane, to, read, from.value);
    load(operation, lane, to + padded, bytes - padded, std::nullopt);
    if (read != padded) records_.shared.set(to + read, padded - read, State::Stored);
  }
}

void AsyncRules::copyBulk(unsigned lane) {
  isa::BulkCopy copy;
  if (copy.start(step_.decoded, step_.warp, lane) || !findMap(copy)) return;
  const bool loads = copy.isLoad();
  InFlight& inFlight = records_.inFlight;
  const char* name = copy.isTensor ? "tensor copy" : "bulk copy";
  const auto operation =
      inFlight.start(step_, name, loads ? std::nullopt : std::optional(Group::BulkReads));
  const auto writing = loads ? nullptr : inFlight.start(step_, name, Group::Bulk);

  const unsigned extent = copy.map ? copy.map->rows() * copy.map->pitch() : copy.bytes;
  Bounds(step_, {.writes = loads, .isFirstAddress = loads}, records_.atlas, records_.findings)
      .admitRange(lane, {Shared, isa::offsetInBlock(copy.shared)}, extent);
  const bool staysOnChip = copy.transfer == isa::Transfer::BetweenBlocks;
  for (const unsigned rank : isa::BitsOf(copy.peers))
    records_.fillPeer(isa::addressInRank(rank, copy.shared), extent);
  if (staysOnChip && copy.landsHere) records_.shared.set(copy.shared, extent, State::Stored);
  if (staysOnChip) return;

  Bounds bounds(step_, {.writes = !loads, .isFirstAddress = !loads && !copy.isTensor},
                records_.atlas, records_.findings);
  bool isInside = copy.isTensor || copy.bytes == 0 ||
                  bounds.admitRange(lane, {Global, copy.address}, copy.bytes);
  for (isa::CopyPieces pieces(copy); !pieces.areOver();) {
    const isa::CopyPiece piece = pieces.next();
    isInside = isInside &&
               (piece.isOutside || bounds.admitRange(lane, {Global, piece.address}, piece.bytes));
    allocation_ = isInside ? bounds.allocation() : nullptr;
    copy.forEachPart(piece, [&](std::uint32_t place, unsigned done, unsigned bytes) {
      const std::uint64_t address = piece.address + done;
      if (!copy.landsHere) return;
      if (loads) {
        load(operation, lane, isa::offsetInBlock(place), bytes,
             piece.isOutside ? std::nullopt : std::optional(address));
      } else if (!piece.isOutside) {
        store(operation, lane, address, bytes, isa::offsetInBlock(place));
      }
    });
    if (!loads && !piece.isOutside)
      inFlight.addGlobal(piece.address, piece.bytes,
                         {writing, 0, static_cast<std::uint8_t>(lane), true});
  }
  if (loads && copy.landsHere)
    records_.mbarriers.attach(step_, copy.mbarrier, operation, copy.bytes, records_.order);
}

bool AsyncRules::findMap(isa::BulkCopy& copy) const {
  constexpr unsigned kHalf = isa::TensorMap::kAlignment;  // which never crosses a line
  isa::TensorMap::Bytes packed{};
  const auto peek = [&](unsigned offset) {
    return records_.peek(step_.block().sm, copy.address + offset,
                         std::span(packed).subspan(offset, kHalf));
  };
  return !copy.lacksMap() || (peek(0) && peek(kHalf) && !copy.takeMap(packed, step_.block()));
}

// Only a fill starts within a word, which the part before it has then marked.
void AsyncRules::load(const InFlight::Handle& operation, unsigned lane, std::uint32_t to,
                      unsigned bytes, std::optional<std::uint64_t> from) {
  const bool mayHaveGaps = from && allocation_ != nullptr && allocation_->startsUnset();
  if (!mayHaveGaps) records_.shared.set(to, bytes, State::Stored);
  for (unsigned done = (4 - to % 4) % 4; done < bytes; done += 4) {
    const InFlight::Use use{operation, static_cast<std::uint32_t>(from ? *from + done : 0),
                            static_cast<std::uint8_t>(lane), true};
    races_.addAsynchronously(sharedWord(lane, to + done), use);
    const unsigned length = std::min(4U, bytes - done);
    if (mayHaveGaps)
      copyShadow(records_.shared, to + done, records_.global.read(*from + done, length), length);
  }
}

void AsyncRules::store(const InFlight::Handle& operation, unsigned lane, std::uint64_t to,
                       unsigned bytes, std::uint32_t from) {
  const bool initialises = allocation_ != nullptr && allocation_->startsUnset() &&
                           step_.instruction.modifiers.transfer == isa::Transfer::Store;
  for (unsigned done = 0; done < bytes; done += 4) {
    races_.addAsynchronously(sharedWord(lane, from + done),
                             {operation, 0, static_cast<std::uint8_t>(lane), false});
    const unsigned length = std::min(4U, bytes - done);
    if (initialises)
      copyShadow(records_.global, to + done, records_.shared.read(from + done, length), length);
  }
}

}  // namespace warploom::check
