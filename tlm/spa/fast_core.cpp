#include "tlm/spa/fast_core.hpp"

#include "tlm/spa/transaction.hpp"

namespace warploom {

FastCore::FastCore(const sc_core::sc_module_name& name, const Config& config, Clocked& sm,
                   SmState& state, isa::AstcBlocks* astc)
    : sc_module(name),
      memory("memory"),
      interpreter_(state.residents, state.instructions, *this, astc),
      sm_(sm),
      state_(state),
      cyclesPerInstruction_(divideRoundingUp(config.sm.warpSize, config.sm.spLanes)),
      workArrived_("work_arrived") {
  memory.register_invalidate_direct_mem_ptr(this, &FastCore::dropGrants);
  SC_THREAD(run);
}

void FastCore::run() {
  for (;;) {
    wait(workArrived_);
    localCycle_ = std::max(localCycle_, sm_.clock().now() + 1);
    sc_core::sc_time quantumEnd;
    // Blocks may arrive while the thread catches up with its own time, so it then looks again.
    for (bool isAhead = false;;) {
      // Fixed beforehand, since time also passes while a target waits.
      if (!isAhead)
        quantumEnd = sc_core::sc_time_stamp() + tlm::tlm_global_quantum::instance().get();
      const bool ran = runRound();
      if (!ran && !isAhead) break;
      isAhead = ran && sm_.clock().edge(localCycle_) < quantumEnd;
      if (!isAhead) synchronise();
    }
  }
}

// Gives each warp that can run one slice.
bool FastCore::runRound() {
  bool ran = false;
  for (const unsigned slot : isa::BitsOf(state_.residents.running())) {
    isa::Warp& warp = state_.residents[slot];
    if (!state_.faults.empty() || !isa::Interpreter::canRun(warp)) continue;
    ran = true;
    ahead_ |= isa::bit(slot);
    const isa::Fault fault =
        executing.isAttached()
            ? interpreter_.runSlice(warp, localCycle_, cyclesPerInstruction_, std::cref(executing))
            : interpreter_.runSlice(warp, localCycle_, cyclesPerInstruction_);
    if (fault) state_.raise(fault);
  }
  return ran;
}

void FastCore::synchronise() {
  wait(sm_.clock().until(localCycle_));
  wait(sc_core::SC_ZERO_TIME);  // the SM's work on this edge comes first
  ahead_ = 0;
  if (!state_.faults.empty() || state_.residents.occupied() != state_.residents.running())
    sm_.wakeOnNextEdge();
}

isa::Fault FastCore::perform(const isa::Access& access) {
  const bool writes = access.opcode != isa::Opcode::Ld;
  isa::Window window;
  const auto locate = [&](std::uint64_t address) -> std::uint8_t* {
    if (address - window.first >= window.size) window = windowAt(address, writes);
    return window.size != 0 ? window.bytes + (address - window.first) : nullptr;
  };
  for (isa::LaneMask left = access.mask; (left = isa::performLanes(access, left, locate)) != 0;
       left &= left - 1) {
    const unsigned lane = isa::lowestBit(left);
    if (const isa::FaultKind fault = transport(access, lane); fault != isa::FaultKind::None)
      return access.faultAt(fault, lane);
  }
  return {};
}

isa::Window FastCore::windowAt(std::uint64_t address, bool forWriting) {
  Grants& grants = forWriting ? writeGrants_ : readGrants_;
  for (const isa::Window& window : grants.latest) {
    if (address - window.first < window.size) return window;
  }
  if (grants.pages.empty()) grants.pages.resize(kKnownPages);
  const std::uint64_t number = address >> kPageShift;
  Grants::Page& page = grants.pages[number % kKnownPages];
  if (page.number != number) page = {number, findGrant(number, forWriting)};
  return page.window;
}

isa::Window FastCore::findGrant(std::uint64_t page, bool forWriting) {
  Grants& grants = forWriting ? writeGrants_ : readGrants_;
  const std::uint64_t first = page << kPageShift;
  request_.reset(forWriting ? MemoryRequest::Kind::Write : MemoryRequest::Kind::Read, first, 4);
  tlm::tlm_dmi dmi;
  const bool granted = memory->get_direct_mem_ptr(request_, dmi) && dmi.is_read_allowed() &&
                       (!forWriting || dmi.is_write_allowed()) &&
                       dmi.get_start_address() <= first &&
                       dmi.get_end_address() >= first + kPageBytes - 1;
  if (!granted) return {};

  // Its whole pages, within one aligned stretch that a window can span.
  const std::uint64_t start = std::max<std::uint64_t>(
      first - first % isa::Window::kMaxBytes,
      divideRoundingUp<std::uint64_t>(dmi.get_start_address(), kPageBytes) * kPageBytes);
  const std::uint64_t last =
      std::min<std::uint64_t>(first | (isa::Window::kMaxBytes - 1), dmi.get_end_address());
  const auto size = static_cast<std::uint32_t>((last - start + 1) / kPageBytes * kPageBytes);
  return grants.latest[grants.requests++ % grants.latest.size()] = {
             dmi.get_dmi_ptr() + (start - dmi.get_start_address()), start, size};
}

isa::FaultKind FastCore::transport(const isa::Access& access, unsigned lane) {
  const Segment segment{access.address[lane], isa::bytesOf(access.type), isa::bit(lane)};
  writeRequest(access, segment, request_);
  sc_core::sc_time delay = sm_.clock().until(localCycle_);
  memory->b_transport(request_, delay);
  localCycle_ = std::max(localCycle_, sm_.clock().edgeAfter(sc_core::sc_time_stamp() + delay));
  if (request_.fault == isa::FaultKind::None) readResponse(access, segment, request_);
  return request_.fault;
}

void FastCore::dropGrants(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) {
  for (Grants* grants : {&readGrants_, &writeGrants_}) {
    grants->pages.clear();
    grants->latest = {};
  }
}

}  // namespace warploom
