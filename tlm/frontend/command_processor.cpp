#include "tlm/frontend/command_processor.hpp"

#include <algorithm>
#include <utility>

namespace warploom {
namespace {

constexpr std::size_t kPrefetchWords = 128;
constexpr unsigned kWordBytes = sizeof(std::uint32_t);
// The kernel probes' observers run on this process's stack.
constexpr std::size_t kStackBytes = 1 << 20;

WlFaultKind kindOf(isa::FaultKind kind) {
  switch (kind) {
    case isa::FaultKind::None: return WL_FAULT_NONE;
    case isa::FaultKind::Unmapped: return WL_FAULT_UNMAPPED;
    case isa::FaultKind::WriteProtected: return WL_FAULT_WRITE_PROTECTED;
    case isa::FaultKind::Misaligned: return WL_FAULT_MISALIGNED;
    case isa::FaultKind::SharedOutOfRange: return WL_FAULT_SHARED_OUT_OF_RANGE;
    case isa::FaultKind::LocalOutOfRange: return WL_FAULT_LOCAL_OUT_OF_RANGE;
    case isa::FaultKind::ConstantOutOfRange: return WL_FAULT_CONSTANT_OUT_OF_RANGE;
    case isa::FaultKind::IllegalInstruction: return WL_FAULT_ILLEGAL_INSTRUCTION;
    case isa::FaultKind::Trap: return WL_FAULT_TRAP;
    case isa::FaultKind::BusError: break;
  }
  return WL_FAULT_BUS_ERROR;
}

Place placeOf(std::uint64_t address, std::uint32_t space) {
  return {address, space == WL_SPACE_BUS ? Place::Space::Bus : Place::Space::Virtual};
}

}  // namespace

CommandProcessor::CommandProcessor(const sc_core::sc_module_name& name, const Chip& chip,
                                   RegisterFile& registers)
    : sc_module(name),
      ring("ring"),
      copy("copy"),
      compute("compute"),
      mmu("mmu"),
      abort("abort"),
      chip_(chip),
      registers_(registers) {
  SC_METHOD(driveAbort);
  sensitive << registers.changed();
  SC_THREAD(run);
  sensitive << registers.changed() << abort;
  set_stack_size(kStackBytes);
}

void CommandProcessor::driveAbort() {
  const bool run = (registers_[WL_REG_CONTROL] & WL_CONTROL_RUN) != 0;
  const bool running = (registers_[WL_REG_STATUS] & WL_STATUS_RUNNING) != 0;
  abort.write(running && (!run || abort.read()));
}

void CommandProcessor::run() {
  for (;;) {
    while ((registers_[WL_REG_CONTROL] & WL_CONTROL_RUN) == 0 || abort.read()) wait();
    start();
    while (!abort.read()) {
      if (hasWork()) {
        step();
        working(0);
      } else {
        wait();
      }
    }
    registers_.set(WL_REG_STATUS, 0);
  }
}

void CommandProcessor::start() {
  ringAddress_ = registers_.wide(WL_REG_RING_LOW, WL_REG_RING_HIGH);
  ringWords_ = registers_[WL_REG_RING_WORDS];
  get_ = fetchAt_ = opcode_ = 0;
  fetched_.clear();
  halted_ = false;
  mmu->setPageTableRoot(registers_.wide(WL_REG_PAGE_TABLE_LOW, WL_REG_PAGE_TABLE_HIGH));
  describeFault(WL_FAULT_NONE, {});
  registers_.set(WL_REG_RING_GET, 0);
  registers_.set(WL_REG_STATUS, WL_STATUS_RUNNING);
}

bool CommandProcessor::hasWork() const {
  return !halted_ && (!fetched_.empty() || fetchAt_ != registers_[WL_REG_RING_PUT]);
}

void CommandProcessor::step() {
  opcode_ = 0;
  if (!fetch(1)) return;
  opcode_ = wlHeaderOpcode(fetched_[0]);
  working(opcode_);
  const std::uint32_t words = wlHeaderWords(fetched_[0]);
  std::optional<Packet> packet;
  if (words <= kMaxPacketWords) {
    if (!fetch(1 + words)) return;
    packetRead({0, addressOf(get_), std::span(fetched_).first(1 + words)});
    packet = decodePacket(opcode_, std::span(fetched_).subspan(1, words));
  }
  wait(chip_.core.until(chip_.core.now() + chip_.config.frontend.packetCycles));
  if (!packet) return halt(WL_FAULT_BAD_PACKET, {.address = addressOf(get_)});

  std::visit([this](const auto& each) { execute(each); }, *packet);
  if (!halted_ && !abort.read()) retire(1 + words);
}

bool CommandProcessor::fetch(std::size_t words) {
  while (fetched_.size() < words && !halted_) {
    const std::uint32_t put = registers_[WL_REG_RING_PUT];
    if (put >= ringWords_ || ringAddress_ % kWordBytes != 0) {
      halt(WL_FAULT_BAD_RING, {.address = ringAddress_});
    } else if (put == fetchAt_) {
      halt(WL_FAULT_BAD_PACKET, {.address = addressOf(get_)});  // it runs past the doorbell
    } else {
      const std::size_t have = fetched_.size();
      const std::size_t count = std::min<std::size_t>(
          (put > fetchAt_ ? put : ringWords_) - fetchAt_, std::max(words - have, kPrefetchWords));
      fetched_.resize(have + count);
      Burst burst{.place = {addressOf(fetchAt_), Place::Space::Bus},
                  .data = {reinterpret_cast<std::uint8_t*>(&fetched_[have]), count * kWordBytes}};
      call(ring, burst);
      if (burst.fault != isa::FaultKind::None) {
        halt(kindOf(burst.fault), {.address = burst.place.address});
      }
      fetchAt_ = (fetchAt_ + count) % ringWords_;
    }
  }
  return !halted_;
}

void CommandProcessor::retire(std::size_t words) {
  fetched_.erase(fetched_.begin(), fetched_.begin() + words);
  get_ = (get_ + words) % ringWords_;
  registers_.set(WL_REG_RING_GET, get_);
  ++counters_[Counter::Packets];
}

void CommandProcessor::execute(const WlCopyPacket& packet) {
  runCopy({.to = placeOf(packet.to, packet.toSpace),
           .from = placeOf(packet.from, packet.fromSpace),
           .bytes = packet.bytes});
}

void CommandProcessor::execute(const WlFillPacket& packet) {
  runCopy({.to = {packet.to}, .bytes = packet.bytes, .pattern = packet.pattern});
}

void CommandProcessor::execute(const isa::Launch& launch) {
  runCompute({.launch = launch});
}

void CommandProcessor::execute(const WlInvalidatePacket& packet) {
  using Kind = ComputeJob::Kind;
  if ((packet.caches & WL_INVALIDATE_TLBS) != 0) mmu->invalidateTlbs();
  if ((packet.caches & WL_INVALIDATE_INSTRUCTIONS) != 0) runCompute({Kind::InvalidateInstructions});
  if ((packet.caches & WL_INVALIDATE_DATA) != 0) runCompute({Kind::InvalidateData});
}

void CommandProcessor::execute(const WlTimestampPacket& packet) {
  const std::uint64_t nanoseconds =
      sc_core::sc_time_stamp().value() / sc_core::sc_time(1, sc_core::SC_NS).value();
  runCopy({.to = {packet.to}, .bytes = sizeof nanoseconds, .pattern = nanoseconds});
}

void CommandProcessor::execute(const WlFencePacket& packet) {
  registers_.set(WL_REG_FENCE, packet.value);
  registers_.raise(WL_REG_INTERRUPT_STATUS, WL_INTERRUPT_FENCE);
}

template <class Job>
void CommandProcessor::call(EnginePort<Job>& port, Job& job) {
  sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
  port->b_transport(job, delay);
  if (delay != sc_core::SC_ZERO_TIME) wait(delay);
}

void CommandProcessor::runCopy(CopyJob job) {
  call(copy, job);
  if (job.fault) halt(kindOf(job.fault.kind), job.fault);
}

void CommandProcessor::runCompute(ComputeJob job) {
  call(compute, job);
  if (job.refusal != WL_FAULT_NONE) halt(job.refusal, {.address = addressOf(get_)});
  if (job.fault) halt(kindOf(job.fault.kind), job.fault);
}

void CommandProcessor::halt(WlFaultKind kind, const isa::Fault& where) {
  halted_ = true;
  describeFault(kind, where);
  registers_.raise(WL_REG_INTERRUPT_STATUS, WL_INTERRUPT_FAULT);
}

void CommandProcessor::describeFault(WlFaultKind kind, const isa::Fault& where) {
  registers_.set(WL_REG_FAULT_KIND, kind);
  registers_.set(WL_REG_FAULT_PACKET, opcode_);
  registers_.set(WL_REG_FAULT_ADDRESS_LOW, where.address);
  registers_.set(WL_REG_FAULT_ADDRESS_HIGH, where.address >> 32);
  registers_.set(WL_REG_FAULT_WRITE, where.isWrite ? 1 : 0);
  registers_.set(WL_REG_FAULT_PC, where.pc);
  registers_.set(WL_REG_FAULT_SM, where.sm);
  registers_.set(WL_REG_FAULT_BLOCK_X, where.block.x);
  registers_.set(WL_REG_FAULT_BLOCK_Y, where.block.y);
  registers_.set(WL_REG_FAULT_BLOCK_Z, where.block.z);
  registers_.set(WL_REG_FAULT_THREAD, where.thread);
}

std::uint64_t CommandProcessor::addressOf(std::uint32_t index) const {
  return ringAddress_ + std::uint64_t{index} * kWordBytes;
}

}  // namespace warploom
