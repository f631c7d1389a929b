// From an SM to one of its private units. The unit answers BEGIN_REQ in one of three ways:
//   TLM_COMPLETED         the work is done; the delay says when its result may be used
//   TLM_UPDATED, END_REQ  BEGIN_RESP follows, in any order, with a delay of a cycle or more
//   TLM_ACCEPTED          likewise, but the unit takes nothing more until it has sent END_REQ
// Sources and accesses are valid during the call only; result rows until the response.
#pragma once

#include <span>
#include <tlm>

#include "tlm/base/cycle.hpp"
#include "tlm/isa/warp/access.hpp"

namespace warploom {

struct BulkJob;

struct WarpOperation {
  // No register waits for a Background operation, but its warp stays until it is over.
  enum class Purpose : std::uint8_t { Instruction, ConstantOperand, Fetch, Prefetch, Background };

  // The SM's tag.
  Purpose purpose = Purpose::Instruction;
  isa::Warp* warp = nullptr;
  const isa::Decoded* decoded = nullptr;  // not for a fetch
  unsigned operandDelay = 0;              // what its operands added to its latency
  unsigned job = 0;                       // for the Extension that sent it
  // The other part of an access to both a peer and global memory, until one has been answered.
  WarpOperation* twin = nullptr;

  Cycle issuedAt = 0;
  isa::LaneOperands operands;             // arithmetic
  std::span<const isa::Access> accesses;  // memory
  BulkJob* bulk = nullptr;                // the TMA; valid until the response

  // Set by the unit. Only arithmetic units forecast. A forecast decides what a stall is blamed on,
  // and never when an instruction issues.
  Cycle expectedAt = 0;       // a forecast of a late answer
  Cycle busyUntil = 0;        // with TLM_ACCEPTED, a forecast
  unsigned serialCycles = 0;  // the part of that which the lanes' addresses caused
  isa::Fault fault;           // comes with its place filled in

  void fail(const isa::Access& access, isa::FaultKind kind, unsigned lane) {
    if (fault) return;
    fault.kind = kind;
    fault.address = access.address[lane];
    fault.isWrite = access.opcode != isa::Opcode::Ld;
    if (purpose != Purpose::Fetch) fault.thread += lane;
  }
  // `failure` may be none. Its thread is a lane.
  void fail(const isa::Fault& failure) {
    if (failure && !fault) fault = warp->locate(failure, decoded->pc);
  }
};

struct OperationProtocol {
  using tlm_payload_type = WarpOperation;
  using tlm_phase_type = tlm::tlm_phase;
};

// What a module inherits to be such a unit. It adds nb_transport_fw.
class OperationTarget : public tlm::tlm_fw_transport_if<OperationProtocol> {
 public:
  tlm::tlm_target_socket<32, OperationProtocol> operations{"operations"};

 protected:
  OperationTarget() { operations.bind(*this); }

  void reply(WarpOperation& operation, tlm::tlm_phase phase, sc_core::sc_time delay) {
    operations->nb_transport_bw(operation, phase, delay);
  }

 private:
  // Fast mode does not use the units.
  void b_transport(WarpOperation& /*operation*/, sc_core::sc_time& /*delay*/) final {
    SC_REPORT_ERROR("/warploom/sm", "an SM's units take no blocking calls");
  }
  bool get_direct_mem_ptr(WarpOperation& /*operation*/, tlm::tlm_dmi& /*dmi*/) final {
    return false;
  }
  unsigned transport_dbg(WarpOperation& /*operation*/) final { return 0; }
};

}  // namespace warploom
