#include "tlm/memory/dram_bridge.hpp"

#include <algorithm>
#include <bit>

#include "tlm/base/crossing.hpp"
#include "tlm/memory/traffic_note.hpp"

namespace warploom {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

unsigned burstBytesOf(const Config::Dram& dram) {
  return std::min(std::bit_ceil(dram.burstLength * dram.busBits / 8), DramBurst::kMaxBytes);
}

// The partition limits its accesses, each of which is at most this many stretches.
unsigned mostStretches(const Config& config) {
  return config.memory.partitionRequests * (DramBurst::kMaxBytes / burstBytesOf(config.dram) + 1);
}

}  // namespace

DramBridge::DramBridge(const sc_core::sc_module_name& name, const Chip& chip)
    : Clocked(name, chip.memory),
      socket("socket", *this, crossingToDram(chip)),
      dram("dram"),
      burstBytes_(burstBytesOf(chip.config.dram)),
      unsent_(mostStretches(chip.config)),
      answers_(*this, {.latency = 1, .capacity = mostStretches(chip.config)}),
      finished_(chip.config.memory.partitionRequests) {
  dram.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
  socket.onBlocking = [this](tlm::tlm_generic_payload& payload, sc_time& delay) {
    transportBlocking(payload, delay);
  };
  socket.onDebug = [this](tlm::tlm_generic_payload& payload) {
    return dram->transport_dbg(payload);
  };
}

Cycle DramBridge::tick(Cycle now) {
  while (tlm::tlm_generic_payload* answer = answers_.peek(now)) {
    answers_.pop([](tlm::tlm_generic_payload&, const sc_time&) {});
    takeAnswer(static_cast<Burst&>(*answer));
  }
  if (unsent_.empty() && socket.nextRequestAt() <= now) {
    admit(*socket.peekRequest(now));
    socket.popRequest();
  }
  if (!unsent_.empty() && nextSendAt_ <= now) sendNext();
  if (!finished_.empty() && socket.canRespond(now)) {
    socket.respond(*finished_.front());
    finished_.pop_front();
  }
  return earliest(answers_.nextAt(), unsent_.empty() ? socket.nextRequestAt() : nextSendAt_,
                  finished_.empty() ? kNever : socket.nextRespondAt());
}

void DramBridge::admit(tlm::tlm_generic_payload& payload) {
  Access& access = accesses_.take();
  access = {.payload = &payload, .unfinished = 1};
  if (const Stretch stretch(payload); stretch.isEmpty()) {
    finishOne(access);
  } else {
    unsent_.push_back({&access, stretch});
  }
}

void DramBridge::sendNext() {
  Unsent& next = unsent_.front();
  Burst& burst = cutBurst(next.stretch);
  burst.access = next.access;
  if (next.stretch.isEmpty()) {
    unsent_.pop_front();
  } else {
    ++next.access->unfinished;
  }

  open_ = &burst;
  nextSendAt_ = kNever;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_time delay = sc_core::SC_ZERO_TIME;
  const tlm::tlm_sync_enum status = dram->nb_transport_fw(burst, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;
  closeRequest(delay);
  if (status == tlm::TLM_UPDATED && phase == tlm::END_REQ) return;
  answers_.push(burst, sc_time_stamp() + delay, false);
  if (status == tlm::TLM_UPDATED) {
    phase = tlm::END_RESP;
    dram->nb_transport_fw(burst, phase, delay);
  }
}

tlm::tlm_sync_enum DramBridge::nb_transport_bw(tlm::tlm_generic_payload& payload,
                                               tlm::tlm_phase& phase, sc_time& delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  if (&payload == open_) {
    closeRequest(delay);
    wakeAt(nextSendAt_);
  }
  if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
  answers_.push(payload, sc_time_stamp() + delay, false);
  phase = tlm::END_RESP;
  return tlm::TLM_UPDATED;
}

void DramBridge::closeRequest(const sc_time& delay) {
  open_ = nullptr;
  nextSendAt_ = clock().edgeAfter(sc_time_stamp() + delay);
}

void DramBridge::takeAnswer(Burst& burst) {
  if (mustRepeat(burst)) {
    unsent_.push_back({burst.access, burst.stretch()});
  } else {
    counters_[burst.is_write() ? Counter::DramWriteBytes : Counter::DramReadBytes] += burstBytes_;
    TrafficNote::count(*burst.access->payload, burstBytes_, counters_);
    burst.deliver();
    finishOne(*burst.access);
  }
  burst.release();
}

void DramBridge::finishOne(Access& access) {
  if (--access.unfinished > 0) return;
  if (access.payload->get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) {
    access.payload->set_response_status(tlm::TLM_OK_RESPONSE);
  }
  finished_.push_back(access.payload);
  accesses_.give(access);
}

void DramBridge::transportBlocking(tlm::tlm_generic_payload& payload, sc_time& delay) {
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  for (Stretch rest(payload); !rest.isEmpty();) {
    const Stretch before = rest;
    Burst& burst = cutBurst(rest);
    dram->b_transport(burst, delay);
    if (mustRepeat(burst)) {
      rest = before;
    } else {
      burst.deliver();
    }
    burst.release();
  }
}

DramBridge::Burst& DramBridge::cutBurst(Stretch& stretch) {
  Burst& burst = bursts_.take();
  burst.cutFrom(stretch, burstBytes_, takesByteEnables_);
  return burst;
}

bool DramBridge::mustRepeat(const Burst& burst) {
  const bool refused = burst.get_byte_enable_ptr() != nullptr &&
                       burst.get_response_status() == tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  if (refused) takesByteEnables_ = false;
  return refused;
}

}  // namespace warploom
