#include "tlm/isa/lanes/row_moves.hpp"

#include <array>
#include <bit>

#include "tlm/isa/lanes/families.hpp"
#include "tlm/isa/lanes/vector/wide.hpp"

WARPLOOM_BEGIN_PATH
namespace warploom::isa::WARPLOOM_PATH {
namespace {

constexpr unsigned kWholeChunk = (1U << kChunkLanes) - 1;

template <std::size_t... kLane>
WARPLOOM_INLINE Words laneNumbers(std::index_sequence<kLane...>) {
  return Words{kLane...};
}

WARPLOOM_INLINE LaneMask lanesWhere(Flags flags, unsigned firstLane) {
  return LaneMask{bitsFromFlags(flags)} << firstLane;
}

void fill(std::uint32_t* row, std::uint32_t value, unsigned lanes) {
  for (unsigned lane = 0; lane < lanes; lane += kChunkLanes) store(row + lane, splat<Words>(value));
}

AddressSurvey survey(const LaneAddresses& from, unsigned elementBytes, std::uint32_t rangeBytes,
                     std::uint64_t* addresses) {
  const LaneAddresses operand = from;
  const unsigned leader = std::countr_zero(operand.mask);
  const std::uint64_t leaders = operand.of(leader);
  const auto leadersLow = static_cast<std::uint32_t>(leaders);
  const auto leadersHigh = static_cast<std::uint32_t>(leaders >> 32);
  const std::uint32_t signOfOffset = 0U - (operand.offset >> 31);
  Words strided = (laneNumbers(EveryLane{}) - leader) << std::countr_zero(elementBytes);

  LaneMask misaligned = 0, outside = 0, elsewhere = 0, unequal = 0, unstrided = 0, far = 0;
  for (unsigned lane = 0; lane < operand.lanes; lane += kChunkLanes) {
    WordPair address{load(operand.base + lane) + operand.offset, {}};
    if (operand.isWide) {
      const auto carry = as<Words>(address.low < operand.offset);
      address.high = load(operand.base + operand.lanes + lane) + signOfOffset - carry;
      elsewhere |= lanesWhere(address.high != leadersHigh, lane);
    }
    const Wide joined = join(address);
    std::memcpy(addresses + lane, &joined.first, sizeof joined.first);
    std::memcpy(addresses + lane + kChunkLanes / 2, &joined.second, sizeof joined.second);

    const Words distance = address.low - leadersLow;
    misaligned |= lanesWhere((address.low & (elementBytes - 1)) != 0, lane);
    outside |= lanesWhere(address.low >= (rangeBytes & ~(elementBytes - 1)), lane);
    unequal |= lanesWhere(distance != 0, lane);
    unstrided |= lanesWhere(distance != strided, lane);
    far |= lanesWhere(distance >= kNearBytes, lane);
    strided += kChunkLanes * elementBytes;
  }

  const auto none = [&](LaneMask lanes) { return (lanes & operand.mask) == 0; };
  const bool mayWrap = leadersLow > ~0U - kMaxLanes * elementBytes - kNearBytes;
  const Layout layout = !none(elsewhere) || mayWrap     ? Layout::Unknown
                        : none(unequal)                 ? Layout::Uniform
                        : none(unstrided)               ? Layout::UnitStride
                        : none(far) && elementBytes > 2 ? Layout::Near
                                                        : Layout::Unknown;
  return {layout, none(misaligned), none(outside)};
}

// Hosts gather slowly, and the words of neighbouring lanes mostly lie within one vector's reach.
WARPLOOM_INLINE void loadChunk(const Window& window, Words places, LaneMask mask,
                               std::uint32_t* row) {
  const unsigned active = mask & kWholeChunk;
  const Words distances = places - places[0];
  if (std::uint64_t{places[0]} + sizeof(Words) > window.size || places[0] % 4 != 0 ||
      (bitsFromFlags(distances >= sizeof(Words)) & active) != 0) {
    if (active != 0) store(row, gatherWords(window.bytes, places, active, load(row)));
    return;
  }
  Words near;
  std::memcpy(&near, window.bytes + places[0], sizeof near);
  const Words words = permute(near, distances >> 2);
  store(row, active == kWholeChunk ? words : flagsFromBits(active) ? words : load(row));
}

WARPLOOM_INLINE void storeChunk(const Window& window, Words places, LaneMask mask, Words words) {
  const unsigned active = mask & kWholeChunk;
  if (bitsFromFlags(places - places[0] == laneNumbers(EveryLane{}) * 4) == kWholeChunk &&
      active == kWholeChunk) {
    std::memcpy(window.bytes + places[0], &words, sizeof words);
  } else if (active != 0) {
    scatterWords(window.bytes, places, active, words);
  }
}

void gather(const Window& from, const std::uint64_t* addresses, unsigned lanes, LaneMask mask,
            std::uint32_t* row) {
  const Window window = from;
  for (unsigned lane = 0; lane < lanes; lane += kChunkLanes) {
    Wide wide;
    std::memcpy(&wide.first, addresses + lane, sizeof wide.first);
    std::memcpy(&wide.second, addresses + lane + kChunkLanes / 2, sizeof wide.second);
    loadChunk(window, split(wide).low, mask >> lane, row + lane);
  }
}

// What to add to a lane's base for its place in the window.
WARPLOOM_INLINE std::uint32_t shiftInto(const Window& window, const LaneAddresses& operand) {
  return operand.offset - static_cast<std::uint32_t>(window.first);
}

// The lower halves wrap, so the upper ones must agree with a lane that is known to be inside.
WARPLOOM_INLINE bool areInside(const Window& window, const LaneAddresses& operand) {
  const unsigned leader = std::countr_zero(operand.mask);
  const bool mayWrap = operand.isWide || window.first >> 31 != 0;
  if (mayWrap && operand.of(leader) - window.first >= window.size) return false;
  const std::uint32_t shift = shiftInto(window, operand);
  LaneMask outside = 0;
  for (unsigned lane = 0; lane < operand.lanes; lane += kChunkLanes) {
    const Words base = load(operand.base + lane);
    const Words place = base + shift;
    // The rotation makes a misaligned place a very distant word.
    Words word = place >> 2 | place << 30;
    if (operand.isWide) {
      const std::uint32_t* high = operand.base + operand.lanes;
      word |=
          as<Words>(load(high + lane) != high[leader]) | ((base ^ operand.base[leader]) & 1U << 31);
    }
    outside |= lanesWhere(word >= window.size / 4, lane);
  }
  return (outside & operand.mask) == 0;
}

// The commonest case, and the quickest to prove: every lane is active, and has a word within one
// vector from its chunk's first lane's.
template <unsigned kLanes>
WARPLOOM_INLINE bool loadNearWords(const Window& window, const LaneAddresses& operand,
                                   std::uint32_t* row) {
  if (operand.mask != firstLanes(kLanes) || window.size < sizeof(Words)) return false;
  std::array<std::uint64_t, kLanes / kChunkLanes> places;
  Words strays{};
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < kLanes; lane += kChunkLanes) {
    const std::uint64_t place = places[lane / kChunkLanes] = operand.of(lane) - window.first;
    if (place % 4 != 0 || place > window.size - sizeof(Words)) return false;
    strays |= (load(operand.base + lane) - operand.base[lane]) & ~std::uint32_t{sizeof(Words) - 4};
    if (!operand.isWide) continue;
    if (operand.base[lane] > ~std::uint32_t{sizeof(Words)}) return false;
    strays |= load(operand.base + kLanes + lane) ^ operand.base[kLanes + lane];
  }
  if (bitsFromFlags(strays != 0) != 0) return false;
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < kLanes; lane += kChunkLanes) {
    Words near;
    std::memcpy(&near, window.bytes + places[lane / kChunkLanes], sizeof near);
    store(row + lane, permute(near, (load(operand.base + lane) - operand.base[lane]) >> 2));
  }
  return true;
}

[[gnu::noinline]] bool loadAnyWords(const Window& within, const LaneAddresses& from,
                                    std::uint32_t* row) {
  const Window window = within;
  const LaneAddresses operand = from;
  if (!areInside(window, operand)) return false;
  const std::uint32_t shift = shiftInto(window, operand);
  for (unsigned lane = 0; lane < operand.lanes; lane += kChunkLanes)
    loadChunk(window, load(operand.base + lane) + shift, operand.mask >> lane, row + lane);
  return true;
}

bool loadWords(const Window& window, const LaneAddresses& operand, std::uint32_t* row) {
  return (operand.lanes == kUsualLanes && loadNearWords<kUsualLanes>(window, operand, row)) ||
         loadAnyWords(window, operand, row);
}

bool storeWords(const Window& within, const LaneAddresses& to, const std::uint32_t* row) {
  const Window window = within;
  const LaneAddresses operand = to;
  if (!areInside(window, operand)) return false;
  const std::uint32_t shift = shiftInto(window, operand);
  for (unsigned lane = 0; lane < operand.lanes; lane += kChunkLanes)
    storeChunk(window, load(operand.base + lane) + shift, operand.mask >> lane, load(row + lane));
  return true;
}

}  // namespace
}  // namespace warploom::isa::WARPLOOM_PATH
WARPLOOM_END_PATH

namespace warploom::isa::WARPLOOM_PATH {

const RowMoves kRowMoves{fill, survey, gather, loadWords, storeWords};

}  // namespace warploom::isa::WARPLOOM_PATH
