// From a work distributor to an SM, in four phases and in both modes. An SM takes items in order
// and without waiting for earlier ones, and answers each when it is done.
#pragma once

#include <tlm>

#include "tlm/isa/launch.hpp"

namespace warploom {

struct WorkItem {
  enum class Kind : std::uint8_t {
    Block,                   // done when its warps have ended; their stores may still be under way
    Drain,                   // done when the SM has no block and no access under way
    Abort,                   // ends every block at once; each is still answered
    InvalidateInstructions,  // these two only on a drained SM
    InvalidateData,
    Shade,  // one warp of a shader; otherwise like a Block
  };

  Kind kind = Kind::Block;
  const isa::Launch* launch = nullptr;  // Block; valid until the SM has been drained
  isa::Dim3 block;  // Block: its index in the grid. Shade: the draw's number in x

  // Shade. The buffer becomes the warp's shared memory, and comes back with the answer.
  unsigned lanes = 0;
  std::vector<std::uint8_t>* buffer = nullptr;
  unsigned outputBytes = 0;  // of the buffer

  // An SM that faults ends all its blocks, and any that it is given before the next Drain. The
  // answers to those and to the Drain carry the fault.
  isa::Fault fault;
};

struct WorkProtocol {
  using tlm_payload_type = WorkItem;
  using tlm_phase_type = tlm::tlm_phase;
};

using WorkInitiatorSocket = tlm::tlm_initiator_socket<32, WorkProtocol>;
using WorkTargetSocket = tlm::tlm_target_socket<32, WorkProtocol>;

}  // namespace warploom
