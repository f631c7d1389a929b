#include "tlm/isa/warp/exchange.hpp"

#include "tlm/isa/warp/execute.hpp"

namespace warploom::isa {

LaneMask membersOf(const Decoded& decoded, const Warp& warp, unsigned lane) {
  constexpr unsigned kMaskLanes = 32;  // a wider warp has a mask for each half
  if (!decoded.isArithmetic()) return ~LaneMask{0};
  const unsigned position = decoded.instruction.opcode == Opcode::Shfls ? 2 : 1;
  const std::uint32_t members = ~decoded.sources[position].in(warp)[lane];
  return LaneMask{members} << (lane & kMaskLanes);
}

void exchangeBetweenPaths(std::span<const Participant> participants, Warp& warp) {
  std::array<Row, 3> sources;
  Row results;
  LaneOperands all{.result = results.words.data(), .lanes = warp.lanes};
  for (const auto [instruction, lanes] : participants) {
    LaneOperands own;
    gatherOperands(*instruction, warp, lanes, 0, own);
    for (std::size_t position = 0; position < sources.size(); ++position) {
      for (const unsigned lane : BitsOf(lanes))
        sources[position].words[lane] = own.source[position][lane];
      all.source[position] = sources[position].words.data();
      all.predicate[position] |= own.predicate[position] & lanes;
    }
    all.mask |= lanes;
  }
  for (const auto [instruction, lanes] : participants) {
    LaneOperands own = all;
    instruction->function(instruction->instruction, own);
    for (const unsigned lane : BitsOf(lanes))
      instruction->resultIn(warp)[lane] = results.words[lane];
    own.mask = lanes;
    writePredicate(*instruction, warp, own);
  }
}

}  // namespace warploom::isa
