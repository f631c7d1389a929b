// What lanes work out together, from votes and shuffles. `members` is a mask of lanes, which may
// differ from lane to lane: disjoint groups then work at once. Inactive members are left out.
#pragma once

#include <functional>

#include "toolchain/expand/emitter.hpp"

namespace warploom::toolchain::expand {

// Masks have 32 bits, so a wider warp counts the lanes of each half from 0.
Scalar laneInMask(Emitter& emit);
Scalar fromLane(Emitter& emit, const Scalar& value, const Scalar& lane);

ir::Operand ballot(Emitter& emit, const ir::Operand& condition);
Scalar activeAmong(Emitter& emit, const Scalar& members);

// All (And), any (Or) or uniform (Xor).
ir::Operand vote(Emitter& emit, isa::Logic logic, const ir::Operand& condition,
                 const Scalar& members = ~0U);

// The members whose value equals this lane's.
Scalar membersAlike(Emitter& emit, const Scalar& value, const Scalar& members);
ir::Operand allAlike(Emitter& emit, const Scalar& value, const Scalar& members);

using Combine = std::function<Scalar(const Scalar&, const Scalar&)>;
Scalar reduceMembers(Emitter& emit, const Scalar& value, const Scalar& members,
                     const Combine& combine);

}  // namespace warploom::toolchain::expand
