#include "tlm/spa/coalescer.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <stdexcept>
#include <string>

namespace warploom {
namespace {

using isa::Access;
using isa::BitsOf;
using isa::LaneMask;
using isa::Layout;

constexpr unsigned kHalfWarp = 16;
constexpr unsigned kLargest = 128;
constexpr std::uint64_t kGoldenRatio = 0x9e37'79b9'7f4a'7c15;

std::uint64_t alignDown(std::uint64_t address, unsigned bytes) {
  return address & ~std::uint64_t{bytes - 1};
}

// Uniform or UnitStride only if the active lanes are also the first ones. It finds these two where
// the access does not know its layout, as in local memory.
Layout layoutOfFirstLanes(const Access& access) {
  if (access.mask == 0 || (access.mask & (access.mask + 1)) != 0) return Layout::Unknown;
  if (access.mask == 1) return Layout::Uniform;
  if (access.layout != Layout::Unknown) return access.layout;
  const unsigned lanes = std::countr_one(access.mask);
  const std::uint64_t step = access.address[1] - access.address[0];
  if (step != 0 && step != isa::bytesOf(access.type)) return Layout::Unknown;
  std::uint64_t deviation = 0;
  for (std::size_t lane = 1; lane < lanes; ++lane)
    deviation |= access.address[lane] - access.address[lane - 1] - step;
  if (deviation != 0) return Layout::Unknown;
  return step == 0 ? Layout::Uniform : Layout::UnitStride;
}

class ByHalfWarps : public Coalescer {
  void serve(const Access& access, unsigned /*sectorBytes*/,
             std::vector<Segment>& segments) const final {
    for (unsigned first = 0; first < access.lanes; first += kHalfWarp) {
      const LaneMask lanes = access.mask & (isa::firstLanes(kHalfWarp) << first);
      if (lanes != 0) serveHalf(access, lanes, segments);
    }
  }
  virtual void serveHalf(const Access& access, LaneMask lanes,
                         std::vector<Segment>& segments) const = 0;
};

// Compute capability 1.0 and 1.1: thread k touches word k of an aligned segment, or every thread
// gets a transaction of its own.
class InOrder final : public ByHalfWarps {
  void serveHalf(const Access& access, LaneMask lanes,
                 std::vector<Segment>& segments) const override {
    const unsigned word = isa::bytesOf(access.type);
    const unsigned span = word * kHalfWarp;
    const std::uint64_t base = alignDown(access.address[isa::lowestBit(lanes)], span);
    bool inOrder = word >= 4;
    for (const unsigned lane : BitsOf(lanes))
      inOrder &= access.address[lane] == base + lane % kHalfWarp * word;

    if (!inOrder) {
      for (const unsigned lane : BitsOf(lanes)) {
        segments.push_back({alignDown(access.address[lane], kSmallest), kSmallest, isa::bit(lane)});
      }
      return;
    }
    const unsigned bytes = std::min(span, kLargest);
    const unsigned firstLane = isa::lowestBit(lanes) / kHalfWarp * kHalfWarp;
    for (unsigned offset = 0; offset < span; offset += bytes) {
      const LaneMask served =
          lanes & (isa::firstLanes(bytes / word) << (firstLane + offset / word));
      if (served != 0) segments.push_back({base + offset, bytes, served});
    }
  }
};

// Compute capability 1.2 and 1.3: one transaction for each segment touched, halved while only one
// half of it is used.
class Segments final : public ByHalfWarps {
  void serveHalf(const Access& access, LaneMask lanes,
                 std::vector<Segment>& segments) const override {
    const unsigned widest = std::min(kSmallest * isa::bytesOf(access.type), kLargest);
    while (lanes != 0) {
      const std::uint64_t leader = access.address[isa::lowestBit(lanes)];
      LaneMask served = 0;
      std::uint64_t differing = 0;
      for (const unsigned lane : BitsOf(lanes)) {
        const std::uint64_t difference = access.address[lane] ^ leader;
        if (difference >= widest) continue;
        served |= isa::bit(lane);
        differing |= difference;
      }
      unsigned bytes = widest;
      while (bytes > kSmallest && differing < bytes / 2) bytes /= 2;
      segments.push_back({alignDown(leader, bytes), bytes, served});
      lanes &= ~served;
    }
  }
};

// Compute capability 2.x and later: one transaction for each run of sectors touched in a line.
// On 2.x, wide words are served by half-warps or quarter-warps, so that each part asks for 128
// bytes.
class ByLines final : public Coalescer {
 public:
  explicit ByLines(bool splitsWideWords) : splitsWideWords_(splitsWideWords) {}

 private:
  struct Line {
    std::uint64_t address;
    std::array<LaneMask, kLargest / kSmallest> lanesOfSector;
  };

  void serve(const Access& access, unsigned sectorBytes,
             std::vector<Segment>& segments) const override {
    const unsigned word = isa::bytesOf(access.type);
    const unsigned together = splitsWideWords_ && word > 4 ? kLargest / word : access.lanes;
    const Layout layout = layoutOfFirstLanes(access);
    for (unsigned first = 0; first < access.lanes; first += together) {
      const LaneMask lanes = access.mask & (isa::firstLanes(together) << first);
      if (lanes == 0) continue;
      if (layout == Layout::Uniform) {
        segments.push_back({alignDown(access.address[0], sectorBytes), sectorBytes, lanes, word});
      } else if (layout == Layout::UnitStride) {
        serveDense(access, lanes, sectorBytes, segments);
      } else {
        serveScattered(access, lanes, sectorBytes, segments);
      }
    }
  }

  static void serveDense(const Access& access, LaneMask lanes, unsigned sectorBytes,
                         std::vector<Segment>& segments) {
    const unsigned wordShift = isa::lowestBit(isa::bytesOf(access.type));
    const unsigned endLane = std::bit_width(lanes);
    for (unsigned lane = isa::lowestBit(lanes); lane < endLane;) {
      const std::uint64_t address = access.address[lane];
      const unsigned room = kLargest - address % kLargest;
      const unsigned count = std::min(endLane - lane, room >> wordShift);
      const unsigned useful = count << wordShift;
      const std::uint64_t start = alignDown(address, sectorBytes);
      const unsigned bytes = alignDown(address + useful + sectorBytes - 1, sectorBytes) - start;
      segments.push_back({start, bytes, isa::firstLanes(count) << lane, useful, true});
      lane += count;
    }
  }

  static void serveScattered(const Access& access, LaneMask lanes, unsigned sectorBytes,
                             std::vector<Segment>& segments) {
    const unsigned sectorShift = isa::lowestBit(sectorBytes);
    boost::container::static_vector<Line, isa::kMaxLanes> lines;
    std::array<std::uint64_t, 4> seen{};  // a filter, which spares most new lines the search
    while (lanes != 0) {
      // Neighbours mostly share a sector, and go together.
      const std::uint64_t leader = access.address[isa::lowestBit(lanes)];
      const LaneMask before = lanes;
      do {
        lanes &= lanes - 1;
      } while (lanes != 0 && (access.address[isa::lowestBit(lanes)] ^ leader) < sectorBytes);

      const std::uint64_t address = alignDown(leader, kLargest);
      const auto hash = static_cast<std::uint8_t>(address * kGoldenRatio >> 56);
      auto line = (seen[hash / 64] & isa::bit(hash % 64)) == 0
                      ? lines.rend()
                      : std::find_if(lines.rbegin(), lines.rend(),
                                     [=](const Line& each) { return each.address == address; });
      if (line == lines.rend()) {
        lines.push_back({address, {}});
        line = lines.rbegin();
        seen[hash / 64] |= isa::bit(hash % 64);
      }
      line->lanesOfSector[leader % kLargest >> sectorShift] |= before & ~lanes;
    }
    for (const Line& line : lines) {
      bool continuesRun = false;
      std::uint64_t address = line.address;
      for (const LaneMask served : line.lanesOfSector) {
        if (served != 0) {
          if (!continuesRun) segments.push_back({address});
          segments.back().bytes += sectorBytes;
          segments.back().lanes |= served;
        }
        continuesRun = served != 0;
        address += sectorBytes;
      }
    }
  }

  bool splitsWideWords_;
};

unsigned countUsefulBytes(const Access& access, const Segment& segment) {
  if ((segment.lanes & (segment.lanes - 1)) == 0) return isa::bytesOf(access.type);
  std::uint64_t lowStarts = 0, highStarts = 0;
  for (const unsigned lane : BitsOf(segment.lanes)) {
    const std::uint64_t offset = access.address[lane] - segment.address;
    lowStarts |= offset < 64 ? isa::bit(offset % 64) : 0;
    highStarts |= offset < 64 ? 0 : isa::bit(offset % 64);
  }
  return (isa::countBits(lowStarts) + isa::countBits(highStarts)) * isa::bytesOf(access.type);
}

// Lanes that repeat an earlier lane's word move to a further transaction, which is split in turn.
void separateCollisions(const Access& access, std::vector<Segment>& segments) {
  for (std::size_t i = 0; i < segments.size(); ++i) {
    Segment rest{segments[i].address, segments[i].bytes};
    std::uint64_t takenWords = 0;
    for (const unsigned lane : BitsOf(segments[i].lanes)) {
      const std::uint64_t word = isa::bit((access.address[lane] - rest.address) / 4);
      if ((takenWords & word) != 0) rest.lanes |= isa::bit(lane);
      takenWords |= word;
    }
    segments[i].lanes &= ~rest.lanes;
    if (rest.lanes != 0) segments.push_back(rest);
  }
}

}  // namespace

void Coalescer::coalesce(const Access& access, std::vector<Segment>& segments,
                         unsigned sectorBytes) const {
  segments.clear();
  serve(access, sectorBytes, segments);
  if (access.opcode == isa::Opcode::Atom) separateCollisions(access, segments);
  for (Segment& segment : segments) {
    if (segment.usefulBytes == 0) segment.usefulBytes = countUsefulBytes(access, segment);
  }
}

std::unique_ptr<Coalescer> makeCoalescer(std::string_view name) {
  if (name == "in_order") return std::make_unique<InOrder>();
  if (name == "segments") return std::make_unique<Segments>();
  if (name == "lines" || name == "sectors") return std::make_unique<ByLines>(name == "lines");
  throw std::invalid_argument("no coalescing rule is called " + std::string(name));
}

}  // namespace warploom
