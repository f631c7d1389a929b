#include "tlm/spa/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace warploom {

Dispatcher::Port::Port(const char* name, Dispatcher& dispatcher, Resource resource,
                       Counter busyCause, std::span<Units> users)
    : tlm_initiator_socket(name),
      users_(users),
      resource_(resource),
      busyCause_(busyCause),
      dispatcher_(dispatcher) {
  m_export.bind(static_cast<tlm::tlm_bw_transport_if<OperationProtocol>&>(*this));
}

tlm::tlm_sync_enum Dispatcher::Port::nb_transport_bw(WarpOperation& operation,
                                                     tlm::tlm_phase& phase,
                                                     sc_core::sc_time& delay) {
  const ClockDomain& clock = dispatcher_.sm_.clock();
  const Cycle at = std::max(clock.cycleAt(timeNow() + delay), clock.now() + 1);
  if (&operation == open_) {
    open_ = nullptr;
    dispatcher_.post({at, this, nullptr});
  }
  if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  dispatcher_.post({at + operation.operandDelay, nullptr, &operation});
  return tlm::TLM_COMPLETED;
}

Dispatcher::Dispatcher(Clocked& sm, const Config::Sm& config)
    : sm_(sm),
      multipliesOnSfu_(config.mulOnSfu),
      units_(config.schedulers),
      lsu("to_lsu", *this, kLsu, Counter::CyclesLsuBusy, units_),
      shared("to_shared", *this, kShared, Counter::CyclesSharedBusy, units_),
      constants("to_constants", *this, kConstant, Counter::CyclesConstantBusy, units_),
      instructions("to_instructions", *this, kResources, Counter::CyclesFetch, {}),
      textures("to_textures", *this, kTexture, Counter::CyclesTextureBusy, units_),
      bulk("to_tma", *this, kBulk, Counter::CyclesLsuBusy, units_) {
  for (unsigned slot = 0; slot < isa::kMaxWarps; ++slot)
    schedulers_[slot] = slot % config.schedulers;
  addPorts(&Units::sp, "sp", kSp, Counter::CyclesSpBusy, false);
  addPorts(&Units::sfu, "sfu", kSfu, Counter::CyclesSfuBusy, !config.subCores);
  addPorts(&Units::dp, "dp", kDp, Counter::CyclesDpBusy, !config.subCores);
  addPorts(&Units::tensor, "tensor", kTensor, Counter::CyclesTensorBusy, false);
  for (Units& units : units_) units.integer = units.sp;
  if (config.integerLanes != 0)
    addPorts(&Units::integer, "integer", kInteger, Counter::CyclesSpBusy, false);
}

void Dispatcher::addPorts(Port* Units::* port, const std::string& unit, Resource resource,
                          Counter busyCause, bool isShared) {
  const std::size_t count = isShared ? 1 : units_.size();
  for (std::size_t index = 0; index < count; ++index) {
    const std::span users = isShared ? units() : units().subspan(index, 1);
    arithmeticPorts_.push_back(std::make_unique<Port>(
        nameOfUnit("to_" + unit, index, count).c_str(), *this, resource, busyCause, users));
    for (Units& user : users) user.*port = arithmeticPorts_.back().get();
  }
}

WarpOperation& Dispatcher::newOperation(WarpOperation::Purpose purpose, isa::Warp& warp,
                                        const isa::Decoded* decoded, Cycle now) {
  WarpOperation& operation = pool_.take();
  operation.purpose = purpose;
  operation.warp = &warp;
  operation.decoded = decoded;
  operation.operandDelay = 0;
  operation.issuedAt = now;
  operation.serialCycles = 0;
  operation.fault = warp.locate({}, warp.path.pc);
  if (purpose == WarpOperation::Purpose::Background) ++background_[warp.slot];
  return operation;
}

Cycle Dispatcher::send(Port& port, WarpOperation& operation) {
  port.sent(operation);
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
  if (port.target_ == nullptr) port.target_ = port.operator->();
  const tlm::tlm_sync_enum status = port.target_->nb_transport_fw(operation, phase, delay);
  if (status == tlm::TLM_ACCEPTED) port.open_ = &operation;
  book(port, {status == tlm::TLM_ACCEPTED ? kNever : operation.busyUntil, port.busyCause_},
       operation.busyUntil);
  if (status != tlm::TLM_COMPLETED) return kNever;
  return sm_.clock().cycleAt(timeNow() + delay) + operation.operandDelay;
}

void Dispatcher::sendInBackground(Port& port, WarpOperation& operation) {
  if (const Cycle at = send(port, operation); at != kNever)
    post({std::max(at, operation.issuedAt + 1), nullptr, &operation});
}

void Dispatcher::occupy(Port& port, Cycle until, Counter cause) {
  book(port, {until, cause}, until);
}

void Dispatcher::extend(Port& port, Cycle cycles, Counter cause) {
  const Cycle end = port.expectedEnd_ + cycles;
  const bool isOpenEnded = port.freeAt() == kNever;
  if (isOpenEnded) port.heldLonger_ = cycles;
  book(port, {isOpenEnded ? kNever : end, cause}, end);
}

[[gnu::always_inline]] inline void Dispatcher::book(Port& port, Occupation occupation,
                                                    Cycle expectedEnd) {
  if (port.isShared()) ++sharedBookings_;
  port.expectedEnd_ = expectedEnd;
  for (Units& user : port.users_) {
    Occupations& occupations = user.occupations;
    occupations[port.resource_] = occupation;
    if (multipliesOnSfu_) {
      const Resource first = user.sp->expectedEnd_ <= user.sfu->expectedEnd_ ? kSp : kSfu;
      occupations[kAnyMultiplier] = {std::min(occupations[kSp].until, occupations[kSfu].until),
                                     occupations[first].cause};
    }
    user.haveChanged = true;
    user.occupied(occupations);
  }
}

WarpOperation* Dispatcher::nextAnswer(Cycle now) {
  while (nextEventAt() <= now) {
    const Event event = events_.top();
    events_.pop();
    if (event.answered != nullptr) return event.answered;
    Port& port = *event.freed;
    if (port.resource_ == kResources) continue;
    occupy(port, now + std::exchange(port.heldLonger_, 0),
           port.users_.front().occupations[port.resource_].cause);
  }
  return nullptr;
}

bool Dispatcher::isPast(Cycle issue) const {
  return isIdle() || std::ranges::all_of(pool_.all(), [&](const WarpOperation& operation) {
           return operation.issuedAt > issue;
         });
}

void Dispatcher::post(Event event) {
  event.order = posted_++;
  events_.push(event);
  sm_.wakeAt(event.at);
}

std::string nameOfUnit(const std::string& unit, std::size_t index, std::size_t count) {
  return count == 1 ? unit : unit + "_" + std::to_string(index);
}

}  // namespace warploom
