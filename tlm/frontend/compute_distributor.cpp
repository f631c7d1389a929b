#include "tlm/frontend/compute_distributor.hpp"

#include <algorithm>

#include "tlm/base/crossing.hpp"

namespace warploom {

using Kind = WorkItem::Kind;

ComputeDistributor::ComputeDistributor(const sc_core::sc_module_name& name, const Chip& chip)
    : Clocked(name, chip.core),
      sms("sms"),
      config_(chip.config),
      ledger_(config_),
      answering_(config_.smCount()),
      holdingCode_(config_.smCount()),
      holdingData_(config_.smCount()) {
  sms.init(config_.smCount(), [&](const char* portName, std::size_t sm) {
    auto* port = new InitiatorPort<WorkProtocol>(portName, *this, crossing(chip));
    port->announceIn(answering_, sm);
    return port;
  });
  spareWalkers_.push_back(std::make_unique<GridWalker>(config_, ledger_));
}

void ComputeDistributor::b_transport(ComputeJob& job, sc_core::sc_time& /*delay*/) {
  if (job.kind == ComputeJob::Kind::NoteFrame) {
    holdingCode_.assign(sms.size(), true);
    holdingData_ = holdingCode_;
    return;
  }
  Task& task = taskPool_.take();
  task.job = &job;
  if (job.kind == ComputeJob::Kind::Launch) {
    runKernel(task);
  } else {
    invalidate(task);
  }
  taskPool_.give(task);
}

void ComputeDistributor::runKernel(Task& task) {
  isa::Launch& launch = task.job->launch;
  launch.serial = ++serial_;
  wait(sc_core::SC_ZERO_TIME);
  kernelStarted(launch);

  if (spareWalkers_.empty())
    spareWalkers_.push_back(std::make_unique<GridWalker>(config_, ledger_));
  task.walker = std::move(spareWalkers_.back());
  spareWalkers_.pop_back();
  task.walker->start(launch);
  if (tasks_.empty()) nextBlockAt_ = 0;
  task.sending = Kind::Block;
  task.visited.assign(sms.size(), false);
  task.lastMoveAt = task.firstBlockAt = clock().now() + config_.frontend.launchCycles;
  run(task);
  spareWalkers_.push_back(std::move(task.walker));

  kernelFinished(launch, task.job->fault);
}

void ComputeDistributor::invalidate(Task& task) {
  const bool isData = task.job->kind == ComputeJob::Kind::InvalidateData;
  for (int i = 0; i < caches.size(); ++i) {
    if (isData) {
      caches[i]->invalidateData();
    } else {
      caches[i]->invalidateInstructions();
    }
  }
  SmSet& holding = isData ? holdingData_ : holdingCode_;
  tell(task, isData ? Kind::InvalidateData : Kind::InvalidateInstructions, holding);
  // Beside other jobs, a kernel may fill the caches again at any time.
  const bool isAlone = taskPool_.inUse() == 1;
  const std::uint64_t serial = serial_;
  run(task);
  if (isAlone && serial == serial_) holding.assign(sms.size(), false);
}

// From the next edge on. It returns in a later delta cycle than the last edge's work.
void ComputeDistributor::run(Task& task) {
  const ComputeJob& job = *task.job;
  task.startAt = clock().now() + 1;
  task.abortAt = kNever;
  task.isOver = false;
  const auto isLater = [&](const Task* other) {
    return other->job->launch.priority < job.launch.priority;
  };
  tasks_.insert(std::ranges::find_if(tasks_, isLater), &task);
  wakeAt(task.startAt);
  if (job.stops != nullptr) {
    while (!task.isOver && !job.isStopped()) wait(task.ended | *job.stops);
    if (task.isOver) return;
    wakeAt(task.abortAt = clock().now() + 1);
  }
  do wait(task.ended);
  while (!task.isOver);
}

// All SMs are equally far away, so with none to tell, one stands for the round trip.
void ComputeDistributor::tell(Task& task, Kind kind, const SmSet& which) {
  task.sending = kind;
  for (unsigned sm = which.size(); sm-- > 0;) {
    if (which[sm]) task.untold.push_back(sm);
  }
  if (task.untold.empty()) task.untold.push_back(0);
}

Cycle ComputeDistributor::tick(Cycle now) {
  takeAnswers(now);
  Cycle next = kNever;
  for (Task* task : tasks_) next = std::min(next, advance(*task, now));
  std::erase_if(tasks_, [](const Task* task) { return task->isOver; });
  next = std::min(next, dispatch(now));
  return std::min(next, takeAnswers(now));
}

// Returns when the next one lands.
Cycle ComputeDistributor::takeAnswers(Cycle now) {
  Cycle next = kNever;
  answering_.keepIf([&](unsigned sm) {
    while (WorkItem* item = sms[sm].peekResponse(now))
      takeAnswer(sm, static_cast<Item&>(*item), now);
    next = std::min(next, sms[sm].nextResponseAt());
    return sms[sm].nextResponseAt() != kNever;
  });
  return next;
}

void ComputeDistributor::takeAnswer(unsigned sm, Item& item, Cycle now) {
  Task& task = *item.task;
  if (item.kind == Kind::Block) {
    task.walker->release(sm);
    task.lastMoveAt = now;
    blockFinished(sm, item.block, *item.launch);
    auto* cluster = static_cast<Cluster*>(item.cluster);
    if (cluster != nullptr && --cluster->unanswered == 0) clusters_.give(*cluster);
  }
  if (!task.job->fault) task.job->fault = item.fault;
  --task.unanswered;
  sms[sm].popResponse();
  items_.give(item);
}

// Everything but sending blocks.
Cycle ComputeDistributor::advance(Task& task, Cycle now) {
  if (now < task.startAt) return task.startAt;
  if (task.sending == Kind::Block && (task.job->fault || task.abortAt <= now))
    tell(task, Kind::Abort, task.visited);
  const bool hasSentAll = task.sending == Kind::Block ? task.walker->isDone() : task.untold.empty();
  if (hasSentAll && task.unanswered == 0) {
    if (task.sending != Kind::Block && task.sending != Kind::Abort) {
      task.isOver = true;
      task.ended.notify(sc_core::SC_ZERO_TIME);
      return kNever;
    }
    tell(task, Kind::Drain, task.visited);
  }
  for (; !task.untold.empty(); task.untold.pop_back()) {
    const unsigned sm = task.untold.back();
    if (!sms[sm].canSend(now)) return sms[sm].nextSendAt();
    send(task, sm, {.kind = task.sending, .launch = &task.job->launch, .block = {}, .fault = {}});
  }
  return task.abortAt > now ? task.abortAt : kNever;
}

// A kernel's blocks go only once all those of the kernels before it have.
Cycle ComputeDistributor::dispatch(Cycle now) {
  Cycle next = kNever;
  for (Task* task : tasks_) {
    if (task->sending != Kind::Block || task->walker->isDone()) continue;
    if (now < task->firstBlockAt) {
      next = std::min(next, task->firstBlockAt);
      continue;
    }
    if (now < nextBlockAt_) return nextBlockAt_;
    const Cycle overdueAt = task->lastMoveAt + config_.frontend.patienceCycles;
    const auto& placements =
        task->walker->place(now >= overdueAt, [&](unsigned sm) { return sms[sm].canSend(now); });
    if (!placements.empty()) {
      task->lastMoveAt = now;
      sendBlocks(*task, placements);
      return nextBlockAt_ = now + placements.size() * config_.frontend.blockCycles;
    }
    for (const auto& port : sms) {
      if (!port.canSend(now)) next = std::min(next, port.nextSendAt());
    }
    return std::min(next, now < overdueAt ? overdueAt : kNever);
  }
  return next;
}

void ComputeDistributor::sendBlocks(Task& task,
                                    const std::vector<GridWalker::Placement>& placements) {
  const isa::Launch& launch = task.job->launch;
  Cluster* cluster = nullptr;
  if (const unsigned size = placements.size(); size > 1) {
    const isa::Dim3& first = placements.front().block;
    const isa::Dim3 index{first.x / launch.cluster.x, first.y / launch.cluster.y,
                          first.z / launch.cluster.z};
    cluster = &clusters_.take();
    *cluster = {{index, size}, size};
  }
  for (unsigned rank = 0; const auto& [sm, block, smSharedBytes] : placements) {
    task.visited[sm] = holdingCode_[sm] = holdingData_[sm] = true;
    if (cluster != nullptr) cluster->sms.at(rank) = sm;
    blockStarted(sm, block, launch);
    send(task, sm,
         {.launch = &launch,
          .block = block,
          .fault = {},
          .cluster = cluster,
          .rank = rank++,
          .smSharedBytes = smSharedBytes});
  }
}

void ComputeDistributor::send(Task& task, unsigned sm, const WorkItem& contents) {
  Item& item = items_.take();
  item = {contents, &task};
  ++task.unanswered;
  sms[sm].send(item);
}

}  // namespace warploom
