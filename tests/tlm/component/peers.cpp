#include "tests/tlm/component/peers.hpp"

#include <algorithm>
#include <utility>

namespace warploom::test {
namespace {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

sc_time until(const sc_time& time) {
  return std::max(time, sc_time_stamp()) - sc_time_stamp();
}

}  // namespace

MemoryPeer::MemoryPeer(const sc_core::sc_module_name& name, Manner manner, void* base)
    : sc_module(name), manner_(manner), base_(reinterpret_cast<std::uintptr_t>(base)) {
  socket.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
  SC_THREAD(respond);
  SC_METHOD(endRequest);
  sensitive << requestDue_;
  dont_initialize();
}

tlm::tlm_sync_enum MemoryPeer::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                               Time& delay) {
  if (phase == tlm::END_RESP) {
    endResponse();
    return manner_ == Manner::Hasty ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
  }
  payload.acquire();
  if (manner_ == Manner::Hasty) return takeShortcut(payload, phase, delay);
  openRequest_ = &payload;
  requestDue_.notify(delay + whims_.delay());
  return tlm::TLM_ACCEPTED;
}

tlm::tlm_sync_enum MemoryPeer::takeShortcut(Payload& payload, tlm::tlm_phase& phase, Time& delay) {
  const unsigned shortcut = whims_.below(openResponse_ == nullptr ? 4 : 2);
  if (shortcut == 0) {  // BEGIN_RESP will stand for END_REQ
    answerLater(payload, delay);
    return tlm::TLM_ACCEPTED;
  }
  delay += whims_.delay();
  if (shortcut == 1) {
    answerLater(payload, delay);
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }
  perform(payload);
  if (shortcut == 2) {
    payload.release();
    return tlm::TLM_COMPLETED;
  }
  openResponse_ = &payload;
  phase = tlm::BEGIN_RESP;
  return tlm::TLM_UPDATED;
}

void MemoryPeer::endRequest() {
  tlm::tlm_phase phase = tlm::END_REQ;
  Time delay = whims_.delay();
  answerLater(*openRequest_, delay);
  socket->nb_transport_bw(*openRequest_, phase, delay);
}

void MemoryPeer::answerLater(Payload& payload, const Time& delay) {
  pending_.push_back({&payload, sc_time_stamp() + delay});
  changed_.notify(sc_core::SC_ZERO_TIME);
}

void MemoryPeer::respond() {
  for (;;) {
    if (manner_ == Manner::Slow) wait(3 * whims_.delay());
    if (pending_.empty() || openResponse_ != nullptr) {
      wait(changed_);
      continue;
    }
    const auto chosen = pending_.begin() + whims_.below(pending_.size());
    Time delay = until(chosen->notBefore) + whims_.delay();
    openResponse_ = chosen->payload;
    pending_.erase(chosen);
    perform(*openResponse_);
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    if (socket->nb_transport_bw(*openResponse_, phase, delay) != tlm::TLM_ACCEPTED) endResponse();
  }
}

void MemoryPeer::endResponse() {
  std::exchange(openResponse_, nullptr)->release();
  changed_.notify(sc_core::SC_ZERO_TIME);
}

void MemoryPeer::b_transport(Payload& payload, Time& delay) {
  delay += whims_.delay();
  if (manner_ == Manner::Slow) wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  perform(payload);
}

unsigned MemoryPeer::transport_dbg(Payload& payload) {
  if (manner_ == Manner::Slow) return 0;
  move(payload, nullptr);
  return payload.get_data_length();
}

bool MemoryPeer::get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) {
  constexpr std::uint64_t kPageBytes = 4096;
  if (manner_ == Manner::Slow) return false;
  dmi.set_start_address(payload.get_address() / kPageBytes * kPageBytes);
  dmi.set_end_address(dmi.get_start_address() + kPageBytes - 1);
  dmi.set_dmi_ptr(at(dmi.get_start_address()));
  dmi.allow_read_write();
  return true;
}

void MemoryPeer::perform(Payload& payload) {
  if (fails) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  } else if (burstBytes != 0 &&
             (payload.get_address() % burstBytes != 0 || payload.get_data_length() != burstBytes)) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  } else if (payload.get_byte_enable_ptr() != nullptr && !takesByteEnables) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  } else {
    move(payload, payload.get_byte_enable_ptr());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
}

void MemoryPeer::move(Payload& payload, const unsigned char* enables) {
  unsigned char* from = at(payload.get_address());
  unsigned char* to = payload.get_data_ptr();
  if (payload.is_write()) std::swap(from, to);
  for (unsigned i = 0; i < payload.get_data_length(); ++i) {
    if (enables == nullptr || enables[i % payload.get_byte_enable_length()] != 0) to[i] = from[i];
  }
}

unsigned char* MemoryPeer::at(std::uint64_t address) const {
  return reinterpret_cast<unsigned char*>(base_ + address);
}

HostPeer::HostPeer(const sc_core::sc_module_name& name, Manner manner)
    : sc_module(name), manner_(manner) {
  socket.register_nb_transport_bw(this, &HostPeer::receive);
}

WlPlatform HostPeer::platform() {
  WlPlatform calls{};
  calls.context = this;
  calls.read = [](void* self, std::uint32_t offset, std::uint32_t* words, std::size_t count) {
    static_cast<HostPeer*>(self)->access(tlm::TLM_READ_COMMAND, offset, {words, count});
  };
  calls.write = [](void* self, std::uint32_t offset, const std::uint32_t* words,
                   std::size_t count) {
    static_cast<HostPeer*>(self)->access(tlm::TLM_WRITE_COMMAND, offset,
                                         {const_cast<std::uint32_t*>(words), count});
  };
  calls.mapDma = [](void*, const void* memory, std::size_t, bool) -> std::uint64_t {
    return reinterpret_cast<std::uintptr_t>(memory);
  };
  calls.unmapDma = [](void*, std::uint64_t) {};
  calls.waitForInterrupt = [](void* self) {
    return static_cast<HostPeer*>(self)->waitForInterrupt();
  };
  return calls;
}

bool HostPeer::waitForInterrupt() {
  if (!interrupt.read()) wait(Time(20, sc_core::SC_MS), interrupt.posedge_event());
  return interrupt.read();
}

void HostPeer::access(tlm::tlm_command command, std::uint32_t offset,
                      std::span<std::uint32_t> words) {
  const std::size_t partWords = words.size() / 4 + 1;
  std::size_t sent = 0;
  for (std::size_t parts = 0; sent < words.size() || finished_.size() < parts;) {
    if (held_ != nullptr) {
      endHeldResponse();
    } else if (open_ == nullptr && sent < words.size()) {
      const std::span part = words.subspan(sent, std::min(partWords, words.size() - sent));
      send(payloads_.take(command, offset + sent * sizeof words[0],
                          reinterpret_cast<unsigned char*>(part.data()), part.size_bytes()));
      sent += part.size();
      ++parts;
    } else {
      wait(changed_);
    }
  }
  wait(until(latest_));
  for (Payload* payload : std::exchange(finished_, {})) payload->release();
}

void HostPeer::send(Payload& payload) {
  Time delay = until(latest_) + whims_.delay();
  if (manner_ == Manner::Hasty && whims_.below(4) == 0) {
    socket->b_transport(payload, delay);
    finish(payload, delay);
    return;
  }
  open_ = &payload;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  const tlm::tlm_sync_enum status = socket->nb_transport_fw(payload, phase, delay);
  if (status == tlm::TLM_ACCEPTED) return;
  open_ = nullptr;
  latest_ = std::max(latest_, sc_time_stamp() + delay);
  if (status == tlm::TLM_COMPLETED) {
    finish(payload, delay);
  } else if (phase == tlm::BEGIN_RESP) {
    held_ = &payload;
  }
}

tlm::tlm_sync_enum HostPeer::receive(Payload& payload, tlm::tlm_phase& phase, Time& delay) {
  if (open_ == &payload) open_ = nullptr;
  latest_ = std::max(latest_, sc_time_stamp() + delay);
  changed_.notify(sc_core::SC_ZERO_TIME);
  if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;
  if (manner_ == Manner::Slow) {
    held_ = &payload;
    return tlm::TLM_ACCEPTED;
  }
  delay += whims_.delay();
  finish(payload, delay);
  if (whims_.below(2) == 0) return tlm::TLM_COMPLETED;
  phase = tlm::END_RESP;
  return tlm::TLM_UPDATED;
}

// Sometimes for long enough that the next response is ready.
void HostPeer::endHeldResponse() {
  wait(100 * whims_.delay());
  Payload& payload = *std::exchange(held_, nullptr);
  tlm::tlm_phase phase = tlm::END_RESP;
  Time delay = until(latest_) + whims_.delay();
  socket->nb_transport_fw(payload, phase, delay);
  finish(payload, delay);
}

void HostPeer::finish(Payload& payload, const Time& delay) {
  if (!payload.is_response_ok()) SC_REPORT_ERROR("/test", payload.get_response_string().c_str());
  latest_ = std::max(latest_, sc_time_stamp() + delay);
  finished_.push_back(&payload);
}

}  // namespace warploom::test
