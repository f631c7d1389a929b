#include "tlm/frontend/command_processor.hpp"

#include <utility>

#include "tlm/frontend/launch_check.hpp"

namespace warploom {
namespace {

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
    case isa::FaultKind::BadTexture: return WL_FAULT_BAD_TEXTURE;
    case isa::FaultKind::BadTensorMap: return WL_FAULT_BAD_TENSOR_MAP;
    case isa::FaultKind::BadMbarrier: return WL_FAULT_BAD_MBARRIER;
    case isa::FaultKind::BadCopy: return WL_FAULT_BAD_COPY;
    case isa::FaultKind::BusError: break;
  }
  return WL_FAULT_BUS_ERROR;
}

// The platform's resolution may be coarser than a nanosecond.
std::uint64_t nanosecondsOf(const sc_core::sc_time& time) {
  return __uint128_t{time.value()} * 1'000'000 / sc_core::sc_time(1, sc_core::SC_MS).value();
}

Place placeOf(std::uint64_t address, std::uint32_t space) {
  return {address, space == WL_SPACE_BUS ? Place::Space::Bus : Place::Space::Virtual};
}

}  // namespace

CommandProcessor::CommandProcessor(const sc_core::sc_module_name& name, const Chip& chip,
                                   RegisterFile& registers, Mistakes& mistakes,
                                   CacheChecker::Peek peek)
    : sc_module(name),
      ring("ring"),
      window("window"),
      copy("copy"),
      compute("compute"),
      graphics("graphics"),
      mmu("mmu"),
      reset("reset"),
      abortCopy("abort_copy"),
      abortFrame("abort_frame"),
      chip_(chip),
      registers_(registers),
      copyQueue_("copy_queue", chip.core, 1, std::bind_front(&CommandProcessor::perform, this),
                 std::bind_front(&CommandProcessor::release, this)),
      computeQueue_("compute_queue", chip.core, chip.config.frontend.kernels,
                    std::bind_front(&CommandProcessor::perform, this),
                    std::bind_front(&CommandProcessor::release, this)),
      followed_("followed"),
      released_("released"),
      stopped_("stopped"),
      peek_(std::move(peek)) {
  for (unsigned i = 0; i < channelsOf(chip.config); ++i)
    channels_.emplace_back(i, registers, mistakes);
  SC_METHOD(takeResetPin);
  sensitive << reset;
  SC_METHOD(followRegisters);
  sensitive << registers.changed() << released_;
  SC_THREAD(run);
  sensitive << followed_ << reset;
}

void CommandProcessor::takeResetPin() {
  if (reset.read()) registers_.beginReset();
}

// A reset clears every RUN, and so aborts as the host would.
void CommandProcessor::followRegisters() {
  for (Channel& channel : channels_) {
    if (channel.follow()) mmu->setPageTableRoot(registers_.wide(WL_REG_PAGE_TABLE_LOW));
  }
  abortCopy.write(copyQueue_.followStops());
  const bool isStopped = computeQueue_.followStops();
  abortFrame.write(isStopped);
  if (isStopped) stopped_.notify(sc_core::SC_ZERO_TIME);
  followed_.notify(sc_core::SC_ZERO_TIME);
}

void CommandProcessor::run() {
  for (;;) {
    wait();
    while (Channel* channel = nextChannel()) step(*channel);
    if (registers_.isInReset() && enginesAreIdle()) carryOutReset();
  }
}

void CommandProcessor::carryOutReset() {
  invalidate(WL_INVALIDATE_INSTRUCTIONS | WL_INVALIDATE_DATA);
  turn_ = 0;
  while (reset.read()) wait();
  registers_.endReset();
}

Channel* CommandProcessor::nextChannel() {
  const Config::Frontend& config = chip_.config.frontend;
  if (!config.copyOverlap && !(config.kernels > 1 ? copyQueue_.isIdle() : enginesAreIdle()))
    return nullptr;
  for (unsigned tried = 0; tried < channels_.size() && !registers_.isInReset(); ++tried) {
    Channel& channel = channels_[(turn_ + tried) % channels_.size()];
    if (!channel.hasWork()) continue;
    turn_ = channel.index() + 1;
    return &channel;
  }
  return nullptr;
}

void CommandProcessor::step(Channel& channel) {
  channel.setServed(true);
  if (std::optional<Packet> packet = takePacket(channel)) {
    EngineQueue* queue = queueFor(*packet);
    if (queue == nullptr) {
      perform(channel, *packet);
    } else if (queue != &copyQueue_ || chip_.config.frontend.copyOverlap ||
               waitForKernels(channel)) {
      return queue->push(channel, std::move(*packet));
    }
  }
  release(channel);
}

// False if the channel is stopped first.
bool CommandProcessor::waitForKernels(const Channel& channel) {
  while (!computeQueue_.isIdle() && !channel.isStopping()) wait();
  return !channel.isStopping();
}

std::optional<Packet> CommandProcessor::takePacket(Channel& channel) {
  const std::span words = channel.fetchPacket([this](Burst& burst) { call(ring, burst); });
  if (words.empty()) return std::nullopt;
  underWay_.push_back(&channel);
  working(channel.opcode());
  packetRead({channel.index(), channel.packetAddress(), words});
  wait(chip_.core.until(chip_.core.now() + chip_.config.frontend.packetCycles));
  if (channel.isStopping()) return std::nullopt;
  if (registers_.strikes(WL_INJECT_HANG)) {
    while (!registers_.isInReset()) wait();
    return std::nullopt;
  }
  return decodePacket(words);
}

// Null for a packet that this process sees through itself.
EngineQueue* CommandProcessor::queueFor(const Packet& packet) {
  if (const auto* fields = std::get_if<WlInvalidatePacket>(&packet)) {
    return (fields->caches & ~WL_INVALIDATE_TLBS) != 0 ? &computeQueue_ : nullptr;
  }
  if (std::holds_alternative<isa::Launch>(packet) || std::holds_alternative<WlRenderPacket>(packet))
    return &computeQueue_;
  if (std::holds_alternative<WlTimestampPacket>(packet)) {
    const bool isFree = chip_.config.frontend.copyOverlap ? copyQueue_.isIdle() : enginesAreIdle();
    return isFree ? &copyQueue_ : nullptr;
  }
  const bool copies =
      std::holds_alternative<WlCopyPacket>(packet) || std::holds_alternative<WlFillPacket>(packet);
  return copies ? &copyQueue_ : nullptr;
}

void CommandProcessor::release(Channel& channel) {
  channel.setServed(false);
  std::erase(underWay_, &channel);
  working(underWay_.empty() ? 0 : underWay_.back()->opcode());
  released_.notify(sc_core::SC_ZERO_TIME);
}

void CommandProcessor::perform(Channel& channel, const Packet& packet) {
  if (std::exchange(tablesMayHaveChanged_, false)) mmu->auditTlbs();
  std::visit([&](const auto& each) { execute(channel, each); }, packet);
  if (const auto address = mmu->takeStaleUse()) {
    channel.explain(Mistake::StaleTlb,
                    "a TLB gave the old translation of " + hexText(*address) +
                        ", whose page-table entry has changed; INVALIDATE the TLBs after a change");
  }
  if (channel.retire()) ++counters_[Counter::Packets];
}

void CommandProcessor::execute(Channel& channel, const Malformed& packet) {
  channel.explain(Mistake::MalformedPacket, packet.reason);
  channel.halt(WL_FAULT_BAD_PACKET, {.address = channel.packetAddress()});
}

void CommandProcessor::execute(Channel& channel, const WlCopyPacket& packet) {
  const bool toHost = packet.toSpace == WL_SPACE_BUS;
  if ((toHost || packet.fromSpace == WL_SPACE_BUS) && registers_.strikes(WL_INJECT_DMA_ERROR)) {
    channel.halt(WL_FAULT_BUS_ERROR,
                 {.address = toHost ? packet.to : packet.from, .isWrite = toHost});
    return;
  }
  runCopy(channel, {.to = placeOf(packet.to, packet.toSpace),
                    .from = placeOf(packet.from, packet.fromSpace),
                    .bytes = packet.bytes});
}

void CommandProcessor::execute(Channel& channel, const WlFillPacket& packet) {
  runCopy(channel, {.to = {packet.to}, .bytes = packet.bytes, .pattern = packet.pattern});
}

void CommandProcessor::execute(Channel& channel, const isa::Launch& launch) {
  const Channel::Preamble preamble = std::exchange(channel.preamble, {});
  ComputeJob job{.launch = launch,
                 .isStopped = [&channel] { return channel.isStopping(); },
                 .stops = &stopped_};
  job.launch.channel = channel.index();
  const Refusal refusal = checkLaunch(chip_.config, preamble.options, job.launch);
  if (refusal.kind != WL_FAULT_NONE) {
    if (refusal.reason != nullptr) channel.explain(Mistake::MalformedPacket, refusal.reason);
    channel.halt(refusal.kind, {.address = channel.packetAddress()});
    return;
  }
  // What other channels have changed since this one's invalidate is no concern of this launch.
  if (preamble.hasInvalidatedData && chip_.config.frontend.kernels > 1) constants_.clear();
  checkCaches(channel, launch);
  call(compute, job);
  if (job.fault) channel.halt(kindOf(job.fault.kind), job.fault);
}

void CommandProcessor::execute(Channel& channel, const WlRenderPacket& packet) {
  if (packet.localBytes > chip_.config.limits.localBytes)
    return execute(channel, Malformed{"localBytes is too large"});
  RenderJob job{.packet = packet};
  call(graphics, job);
  ComputeJob note{.kind = ComputeJob::Kind::NoteFrame};
  call(compute, note);
  if (job.reason != nullptr) {
    channel.explain(Mistake::MalformedPacket,
                    "in the draw at " + hexText(job.fault.address) + ", " + job.reason);
  }
  if (job.hasFailed()) channel.halt(job.fault ? kindOf(job.fault.kind) : job.refusal, job.fault);
}

void CommandProcessor::checkCaches(Channel& channel, const isa::Launch& launch) {
  const std::uint64_t codeBytes = std::uint64_t{launch.codeWords} * isa::kWordBytes;
  if (const auto address = code_.use(launch.codeAddress, codeBytes, peek_)) {
    channel.explain(Mistake::StaleInstructions,
                    "the code at " + hexText(*address) +
                        " has changed since it last ran; INVALIDATE the instruction caches first");
  }
  if (const auto address = constants_.use(launch.constantsAddress, launch.constantsBytes, peek_)) {
    channel.explain(Mistake::StaleData,
                    "constant memory at " + hexText(*address) +
                        " has changed since the last launch; INVALIDATE the data caches first");
  }
}

void CommandProcessor::execute(Channel& channel, const WlInvalidatePacket& packet) {
  channel.preamble.hasInvalidatedData |= (packet.caches & WL_INVALIDATE_DATA) != 0;
  invalidate(packet.caches);
}

void CommandProcessor::invalidate(std::uint32_t caches) {
  const auto empty = [&](ComputeJob::Kind kind, CacheChecker& checker) {
    ComputeJob job{.kind = kind};
    call(compute, job);
    checker.clear();
  };
  if ((caches & WL_INVALIDATE_TLBS) != 0) mmu->invalidateTlbs();
  if ((caches & WL_INVALIDATE_INSTRUCTIONS) != 0) {
    empty(ComputeJob::Kind::InvalidateInstructions, code_);
  }
  if ((caches & WL_INVALIDATE_DATA) != 0) empty(ComputeJob::Kind::InvalidateData, constants_);
}

void CommandProcessor::execute(Channel& channel, const WlTimestampPacket& packet) {
  std::uint64_t nanoseconds = nanosecondsOf(sc_core::sc_time_stamp());
  if (copyQueue_.isServing(channel)) {
    runCopy(channel, {.to = {packet.to}, .bytes = sizeof nanoseconds, .pattern = nanoseconds});
    return;
  }
  // Waiting for another channel's copy would hold up the kernel that is being timed.
  Burst burst{.kind = MemoryRequest::Kind::Write,
              .place = {packet.to},
              .data = {reinterpret_cast<std::uint8_t*>(&nanoseconds), sizeof nanoseconds}};
  call(window, burst);
  if (burst.fault != isa::FaultKind::None) {
    channel.halt(kindOf(burst.fault), {.address = packet.to, .isWrite = true});
  }
}

void CommandProcessor::execute(Channel& channel, const WlFencePacket& packet) {
  channel.reachFence(packet.value);
}

void CommandProcessor::execute(Channel& channel, const WlWaitPacket& packet) {
  if (packet.channel < channels_.size()) return channel.await(packet);
  execute(channel, Malformed{"there is no channel " + std::to_string(packet.channel)});
}

void CommandProcessor::execute(Channel& channel, const WlOptionsPacket& packet) {
  channel.preamble.options = packet;
}

template <class Job>
void CommandProcessor::call(EnginePort<Job>& port, Job& job) {
  sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
  port->b_transport(job, delay);
  if (delay != sc_core::SC_ZERO_TIME) wait(delay);
}

void CommandProcessor::runCopy(Channel& channel, CopyJob job) {
  call(copy, job);
  if (job.fault) channel.halt(kindOf(job.fault.kind), job.fault);
}

}  // namespace warploom
