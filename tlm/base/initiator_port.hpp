#pragma once

#include <functional>
#include <tlm>

#include "tlm/base/inbox.hpp"

namespace warploom {

// An initiator socket that keeps the four-phase rules for a Clocked owner: one open request, at
// most one per edge, every shortcut accepted, and responses held back while its inbox is full.
template <class Protocol>
class InitiatorPort : public tlm::tlm_initiator_socket<32, Protocol> {
 public:
  using Payload = typename Protocol::tlm_payload_type;

  InitiatorPort(const char* name, Clocked& owner, LinkShape responses)
      : tlm::tlm_initiator_socket<32, Protocol>(name), owner_(owner), responses_(owner, responses) {
    this->bind(backwardPath_);
  }

  // kNever while the target withholds END_REQ; the owner is woken when it comes.
  [[nodiscard]] Cycle nextSendAt() const { return nextSendAt_; }
  [[nodiscard]] bool canSend(Cycle now) const { return nextSendAt_ <= now; }

  void send(Payload& payload, sc_core::sc_time delay = {}) {
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    open_ = &payload;
    nextSendAt_ = kNever;
    if (target_ == nullptr) target_ = this->operator->();
    const tlm::tlm_sync_enum status = target_->nb_transport_fw(payload, phase, delay);
    if (status == tlm::TLM_ACCEPTED) return;
    closeRequest(delay);
    if (status == tlm::TLM_COMPLETED) {
      responses_.push(payload, timeNow() + delay, false);
    } else if (phase == tlm::BEGIN_RESP && responses_.push(payload, timeNow() + delay)) {
      endResponse(payload, delay);
    }
  }

  void announceIn(PortSet& set, unsigned port) { responses_.announceIn(set, port); }
  [[nodiscard]] const Inbox<Payload>& responses() const { return responses_; }
  [[nodiscard]] Cycle nextResponseAt() const { return responses_.nextAt(); }
  [[nodiscard]] Payload* peekResponse(Cycle now) const { return responses_.peek(now); }
  void popResponse() {
    responses_.pop(
        [this](Payload& next, const sc_core::sc_time& delay) { endResponse(next, delay); });
  }

  std::function<void(sc_dt::uint64 first, sc_dt::uint64 last)> onInvalidateDmi;

 private:
  // A member, not a base: binding a socket that is also an interface would be ambiguous.
  struct BackwardPath final : tlm::tlm_bw_transport_if<Protocol> {
    explicit BackwardPath(InitiatorPort& owner) : port(owner) {}

    tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
      return port.receive(payload, phase, delay);
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override {
      if (port.onInvalidateDmi) port.onInvalidateDmi(first, last);
    }

    InitiatorPort& port;
  };

  tlm::tlm_sync_enum receive(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
    if (&payload == open_) {
      closeRequest(delay);
      owner_.wakeAt(nextSendAt_);
    }
    const bool taken = phase == tlm::BEGIN_RESP && responses_.push(payload, timeNow() + delay);
    return taken ? tlm::TLM_COMPLETED : tlm::TLM_ACCEPTED;
  }

  void closeRequest(const sc_core::sc_time& delay) {
    open_ = nullptr;
    nextSendAt_ = responses_.clock().edgeAfter(timeNow() + delay);
  }

  void endResponse(Payload& payload, sc_core::sc_time delay) {
    tlm::tlm_phase phase = tlm::END_RESP;
    (*this)->nb_transport_fw(payload, phase, delay);
  }

  // What a transaction touches lies together, apart from the socket's own bulk.
  BackwardPath backwardPath_{*this};
  tlm::tlm_fw_transport_if<Protocol>* target_ = nullptr;  // once it has been used
  Clocked& owner_;
  Payload* open_ = nullptr;
  Cycle nextSendAt_ = 0;
  Inbox<Payload> responses_;
};

}  // namespace warploom
