#include "tlm/spa/sm.hpp"

#include <algorithm>
#include <utility>

#include "tlm/spa/cluster_port.hpp"

namespace warploom {
namespace {

void enter(const isa::InstructionCounts& instructions, Counters& counters) {
  counters[Counter::WarpInstructions] = instructions.warpInstructions;
  counters[Counter::ThreadInstructions] = instructions.threadInstructions;
  counters[Counter::Fp32Operations] = instructions.fp32Operations;
  counters[Counter::Fp64Operations] = instructions.fp64Operations;
  counters[Counter::TensorOperations] = instructions.tensorOperations;
  counters[Counter::Branches] = instructions.branches;
  counters[Counter::DivergentBranches] = instructions.divergentBranches;
  counters[Counter::Barriers] = instructions.barriers;
}

}  // namespace

Sm::Sm(const sc_core::sc_module_name& name, const Chip& chip, unsigned index, Decoders& decoders,
       SpMaker* spMaker)
    : Clocked(name, chip.shader),
      work("work", *this, LinkShape::pipeline(1 + chip.config.clock.synchroniserCycles, 1)),
      shading("shading", *this, LinkShape::pipeline(1 + chip.config.clock.synchroniserCycles, 1)),
      memory("memory", kMemorySockets),
      textures("textures"),
      chip_(chip),
      decoder_(decoders.instructions),
      state_(chip.config, index),
      dispatcher_(*this, chip.config.sm),
      units_(chip, index, state_, dispatcher_, spMaker),
      pipeline_(chip.config, state_, dispatcher_, units_.lsu),
      fastCore_("fast_core", chip.config, *this, state_, decoders.astc.get()),
      tenants_(decoder_) {
  dispatcher_.textures.bind(textures);
  units_.lsu.memory.bind(memory[kData]);
  units_.constants.memory.bind(memory[kConstants]);
  units_.instructions.memory.bind(memory[kInstructions]);
  units_.tma.memory.bind(memory[kTma]);
  fastCore_.memory.bind(memory[kUntimed]);
  if (chip.config.features.clusters)
    clusterPort_ = std::make_unique<ClusterPort>(*this, chip.config, state_, dispatcher_);
  state_.clusterPort = clusterPort_.get();
}

Sm::~Sm() = default;

Counters Sm::counters() const {
  Counters counters = state_.counters;
  pipeline_.addUnsettledCycles(clock().now(), counters);
  enter(state_.instructions, counters);
  return counters;
}

Counters Sm::instructionCounters() const {
  Counters counters;
  enter(state_.instructions, counters);
  return counters;
}

std::vector<WarpView> Sm::warps() {
  std::vector<WarpView> views;
  for (const unsigned slot : isa::BitsOf(state_.residents.running())) {
    const isa::Warp& warp = state_.residents[slot];
    WarpView view{&warp, warp.block->program->find(warp.path.pc), std::nullopt};
    if (chip_.mode == Mode::Fast) {
      if (!isa::Interpreter::canRun(warp)) view.waitsFor = Counter::CyclesBarrier;
    } else if (const Wait wait = pipeline_.waitOf(slot); wait.until() > clock().now()) {
      view.waitsFor = wait.cause();
    }
    views.push_back(view);
  }
  return views;
}

void Sm::watchInstructions(const void* owner,
                           const Probe<isa::Warp, isa::Decoded>::Observer& watch) {
  pipeline_.issued.attach(watch, owner);
  fastCore_.executing.attach(watch, owner);
}

void Sm::stopWatching(const void* owner) {
  pipeline_.issued.detach(owner);
  fastCore_.executing.detach(owner);
}

bool Sm::peek(std::uint64_t address, std::span<std::uint8_t> bytes) {
  MemoryRequest read;
  read.reset(MemoryRequest::Kind::Read, address, bytes.size());
  if (fastCore_.memory->transport_dbg(read) != bytes.size()) return false;
  std::copy_n(read.data.begin(), bytes.size(), bytes.begin());
  return true;
}

Cycle Sm::tick(Cycle now) {
  pipeline_.beginCycle(now);
  if (std::min(work.nextRequestAt(), shading.nextRequestAt()) <= now) {
    distributor_ = work.nextRequestAt() <= now ? &work : &shading;
    WorkItem& item = *distributor_->peekRequest(now);
    distributor_->popRequest();
    take(item, now);
  }
  if (clusterPort_) serveClusters(now);
  pipeline_.issue(now);
  if (!state_.faults.empty()) actOnFaults(now);
  if ((checkedWarps_ & ~heldWarps()) != 0) retireBlocks(now);
  if (!drains_.empty())
    std::erase_if(drains_, [&](WorkItem* drain) { return finishDrain(*drain); });
  if (!answers_.empty() && distributor_->canRespond(now)) respond(now);
  const Cycle next = pipeline_.endCycle(now);
  return earliest(next, work.nextRequestAt(), shading.nextRequestAt(),
                  answers_.empty() ? kNever : distributor_->nextRespondAt(),
                  clusterPort_ ? nextClusterEventAt() : kNever);
}

// A shader's outputs hold the port for as long as they take to leave.
void Sm::respond(Cycle now) {
  WorkItem& item = *answers_.front();
  answers_.erase(answers_.begin());
  const unsigned cycles = divideRoundingUp(item.outputBytes, chip_.config.spa.portBytes);
  distributor_->respond(item,
                        cycles <= 1 ? sc_core::SC_ZERO_TIME : clock().until(now + cycles - 1));
}

void Sm::take(WorkItem& item, Cycle now) {
  switch (item.kind) {
    case WorkItem::Kind::Block:
    case WorkItem::Kind::Shade: startBlock(item, now); return;
    case WorkItem::Kind::Drain: drains_.push_back(&item); return;
    case WorkItem::Kind::Abort: endWarps(item.launch, now); break;
    case WorkItem::Kind::InvalidateInstructions:
      units_.instructions.invalidate();
      tenants_.invalidatePrograms();
      state_.shaders.clear();
      break;
    case WorkItem::Kind::InvalidateData:
      units_.constants.invalidate();
      units_.lsu.invalidateData();
      break;
  }
  answer(item);
}

void Sm::startBlock(WorkItem& item, Cycle now) {
  const bool isShader = item.kind == WorkItem::Kind::Shade;
  Tenant& tenant = tenants_.admit(isShader ? nullptr : item.launch);
  if (tenant.fault) return answer(item, tenant.fault);

  const unsigned sharedBytes = item.smSharedBytes.value_or(item.launch->smSharedBytes);
  units_.lsu.leaveForSharedMemory(std::min(sharedBytes, chip_.config.shared.bytes));
  isa::Block& block = isShader ? admitShaderWarp(item) : admitKernelBlock(item, tenant);
  ++tenant.blocks;
  checkedWarps_ |= block.warps;
  assignments_.push_back({&block, &item, &tenant});
  admitted(block);
  if (chip_.mode == Mode::Fast) {
    fastCore_.resume();
  } else {
    for (const unsigned slot : isa::BitsOf(block.warps))
      pipeline_.start(state_.residents[slot], now);
  }
}

isa::Block& Sm::admitKernelBlock(const WorkItem& item, Tenant& tenant) {
  ++state_.counters[Counter::Blocks];
  isa::Block& block = state_.residents.admit(*item.launch, tenant.program, item.block);
  block.cluster = item.cluster;
  block.rank = item.rank;
  block.host = clusterPort_ ? static_cast<isa::ClusterHost*>(this) : nullptr;
  if (block.cluster != nullptr) block.cluster->blocks.at(block.rank) = &block;
  return block;
}

isa::Block& Sm::admitShaderWarp(const WorkItem& item) {
  const isa::Launch& launch = *item.launch;
  const std::tuple key(launch.codeAddress, launch.codeWords, launch.registersPerThread);
  isa::Program& program = state_.shaders.try_emplace(key, decoder_).first->second;
  program.select(launch);
  isa::Block& block = state_.residents.admit(launch, program, item.block);
  block.shared.swap(*item.buffer);
  isa::Warp& warp = state_.residents[isa::lowestBit(block.warps)];
  warp.live = warp.path.active = isa::firstLanes(item.lanes);
  return block;
}

// A launch's first fault is the one reported.
void Sm::actOnFaults(Cycle now) {
  for (const isa::Fault& fault : std::exchange(state_.faults, {})) {
    Tenant& tenant = tenants_.culpritOf(fault);
    if (!tenant.fault) tenant.fault = fault;
    endWarps(tenant.launch, now);
  }
  if (chip_.mode == Mode::Fast && state_.residents.running() != 0) fastCore_.resume();
}

// Those of every launch, if none is named.
void Sm::endWarps(const isa::Launch* launch, Cycle now) {
  for (const unsigned slot : isa::BitsOf(state_.residents.running())) {
    isa::Warp& warp = state_.residents[slot];
    if (launch != nullptr && warp.block->launch != launch) continue;
    state_.residents.finish(warp);
    pipeline_.withdraw(warp, now);
  }
}

void Sm::retireBlocks(Cycle now) {
  checkedWarps_ = heldWarps();
  std::erase_if(assignments_, [&](const Assignment& assignment) {
    if ((assignment.block->warps & checkedWarps_) != 0) return false;
    retire(assignment, now);
    return true;
  });
}

bool Sm::finishDrain(WorkItem& drain) {
  if (drain.launch == nullptr) {
    if (!assignments_.empty() || !dispatcher_.isIdle()) return false;
  } else if (const Tenant* tenant = tenants_.find(drain.launch)) {
    if (tenant->blocks != 0 || !dispatcher_.isPast(tenant->lastRetiredAt)) return false;
  }
  answer(drain, tenants_.dismiss(drain.launch));
  return true;
}

void Sm::retire(const Assignment& assignment, Cycle now) {
  auto& [block, item, tenant] = assignment;
  if (item->kind == WorkItem::Kind::Shade) {
    const isa::Stage stage = item->launch->stage;
    state_.counters[stage == isa::Stage::Vertex     ? Counter::VertexInstructions
                    : stage == isa::Stage::Geometry ? Counter::GeometryInstructions
                                                    : Counter::PixelInstructions] +=
        state_.residents[isa::lowestBit(block->warps)].instructions;
    block->shared.swap(*item->buffer);
  }
  if (block->cluster != nullptr) block->cluster->blocks.at(block->rank) = nullptr;
  std::erase_if(openings_, [&](const Opening& each) { return each.block == assignment.block; });
  state_.residents.release(*block);
  --tenant->blocks;
  tenant->lastRetiredAt = now;
  answer(*item, tenant->fault);
}

void Sm::answer(WorkItem& item, const isa::Fault& fault) {
  item.fault = fault;
  answers_.push_back(&item);
}

}  // namespace warploom
