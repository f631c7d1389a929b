#pragma once

#include "tlm/isa/warp/access.hpp"

namespace warploom {

struct BankPasses {
  unsigned needed = 0;
  unsigned conflicts = 0;  // those beyond one for each word of each group that has active lanes
};

// Tesla's rule. As many lanes as there are banks form a group. A pass serves one word to all lanes
// of the group that want it, and one lane in every other bank. Wide accesses go word by word, and
// an atomic takes a pass to read and one to write for each lane of a bank.
BankPasses countBankPasses(const isa::Access& access, unsigned banks);

}  // namespace warploom
