#include "tlm/memory/dram_controller.hpp"

#include <algorithm>

#include "tlm/base/crossing.hpp"
#include "tlm/memory/traffic_note.hpp"

namespace warploom {

DramController::DramController(const sc_core::sc_module_name& name, const Chip& chip,
                               VideoMemory& memory, unsigned partition)
    : Clocked(name, chip.memory),
      socket("socket", *this, crossingToDram(chip)),
      capacity_(chip.config.dram.queue),
      store_(memory, chip.config, partition),
      channel_(chip.config.dram),
      queue_(chip.config.dram, chip.config.policies.get()),
      payloads_(capacity_) {
  socket.onBlocking = [this](tlm::tlm_generic_payload& payload, sc_core::sc_time&) {
    payload.set_response_status(store_.check(payload));
    if (payload.is_response_ok()) store_.transfer(payload);
  };
  socket.onDebug = [this](tlm::tlm_generic_payload& payload) { return store_.inspect(payload); };
  if (chip.config.host.dramGbPerS > 0) cpu_.emplace(chip.config, partition);
}

Counters DramController::counters() const {
  Counters total = channel_.counters(clock().now());
  total += kinds_;
  return total;
}

void DramController::runCpuTraffic(bool runs) {
  if (!cpu_) return;
  const Cycle from = clock().now() + 1;
  if (!runs) return cpu_->stop(from);
  cpu_->start(from);
  wakeAt(from);
}

Cycle DramController::tick(Cycle now) {
  if (cpu_) cpu_->advance(now);
  if (admit(now) || (waiting_ > 0 && channel_.refreshDueAt() <= now)) {
    channel_.refreshUpTo(now);
    plan(now);
  }
  const bool issues = next_.command.cycle <= now;
  if (issues) issue();
  respond(now);
  if (admit(now) || issues) {
    channel_.refreshUpTo(now);
    plan(now + 1);
  }

  Cycle next = waiting_ > 0 ? std::min(next_.command.cycle, channel_.refreshDueAt()) : kNever;
  if (hasRoom()) next = std::min(next, socket.nextRequestAt());
  if (cpu_) next = std::min(next, cpu_->nextDueAt());
  if (!responses_.empty()) next = std::min(next, responseWasHeld_ ? socket.nextRespondAt() : now);
  return next;
}

// Returns whether the scheduler has anything new.
bool DramController::admit(Cycle now) {
  const unsigned before = waiting_;
  while (hasRoom()) {
    const bool gpuAsks = socket.nextRequestAt() <= now;
    if (cpu_ && cpu_->hasRequest() && (cpuGoesFirst_ || !gpuAsks)) {
      const auto [address, isWrite] = cpu_->take();
      enqueue(cpuAccess_, address, CpuTraffic::kLineBytes, isWrite, now);
      cpuGoesFirst_ = false;
    } else if (gpuAsks) {
      admitFromPartition(now);
      cpuGoesFirst_ = true;
    } else {
      break;
    }
  }
  return waiting_ > before;
}

void DramController::admitFromPartition(Cycle now) {
  tlm::tlm_generic_payload& payload = *socket.peekRequest(now);
  socket.popRequest();
  if (cpu_) cpu_->noteGpuAccess(now);
  if (const auto status = store_.check(payload); status != tlm::TLM_OK_RESPONSE) {
    payload.set_response_status(status);
    responses_.push({&payload, now});
    return;
  }
  enqueue(payload, payload.get_address(), payload.get_data_length(), payload.is_write(), now);
}

void DramController::enqueue(tlm::tlm_generic_payload& payload, std::uint64_t address,
                             unsigned bytes, bool isWrite, Cycle now) {
  DramAccess access{store_.rowOf(address), channel_.burstsOf(address, bytes), isWrite};
  access.bursts += channel_.checkBurstsOf(access.place.bank, address, isWrite);
  payloads_[queue_.add(access, now)] = &payload;
  waiting_ += access.bursts;
}

void DramController::plan(Cycle from) {
  next_ = queue_.choose(channel_, from);
}

void DramController::issue() {
  tlm::tlm_generic_payload& payload = *payloads_[next_.slot];
  channel_.issue(next_.command);
  issued(next_.command, payload);
  queue_.issued(next_);
  if (!next_.command.movesData()) return;
  waiting_ -= next_.command.bursts;
  const unsigned bytes = channel_.bytesOf(next_.command);
  if (&payload == &cpuAccess_) {
    kinds_[Counter::DramCpuBytes] += bytes;
    return;
  }
  TrafficNote::count(payload, bytes, kinds_);
  store_.transfer(payload);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  responses_.push({&payload, channel_.dataEndOf(next_.command)});
}

// A response leaves with its command, annotated with the time of its last data, which spares a
// wake-up. The next may follow at once unless the initiator made this one wait.
void DramController::respond(Cycle now) {
  while (!responses_.empty() && (!responseWasHeld_ || socket.canRespond(now))) {
    const auto [payload, dueAt] = responses_.front();
    responses_.pop();
    socket.respond(*payload, clock().until(latest(dueAt, socket.nextRespondAt(), now)));
    responseWasHeld_ = socket.nextRespondAt() == kNever;
  }
}

}  // namespace warploom
