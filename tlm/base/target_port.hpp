#pragma once

#include <functional>
#include <tlm>
#include <type_traits>

#include "tlm/base/inbox.hpp"

namespace warploom {

// A target socket that keeps the four-phase rules for a Clocked owner: END_REQ is withheld while
// its inbox is full, and there is one open response, at most one per edge.
template <class Protocol>
class TargetPort : public tlm::tlm_target_socket<32, Protocol> {
 public:
  using Payload = typename Protocol::tlm_payload_type;

  TargetPort(const char* name, Clocked& owner, LinkShape requests)
      : tlm::tlm_target_socket<32, Protocol>(name), owner_(owner), requests_(owner, requests) {
    this->bind(forwardPath_);
  }

  void announceIn(PortSet& set, unsigned port) { requests_.announceIn(set, port); }
  [[nodiscard]] const Inbox<Payload>& requests() const { return requests_; }
  [[nodiscard]] Cycle nextRequestAt() const { return requests_.nextAt(); }
  [[nodiscard]] Payload* peekRequest(Cycle now) const { return requests_.peek(now); }
  void popRequest() {
    requests_.pop([this](Payload& next, sc_core::sc_time delay) {
      tlm::tlm_phase phase = tlm::END_REQ;
      (*this)->nb_transport_bw(next, phase, delay);
    });
  }

  // kNever while the initiator withholds END_RESP; the owner is woken when it comes.
  [[nodiscard]] Cycle nextRespondAt() const { return nextRespondAt_; }
  [[nodiscard]] bool canRespond(Cycle now) const { return nextRespondAt_ <= now; }

  void respond(Payload& payload, sc_core::sc_time delay = {}) {
    tlm::tlm_phase phase = tlm::BEGIN_RESP;
    nextRespondAt_ = kNever;
    if (initiator_ == nullptr) initiator_ = this->operator->();
    if (initiator_->nb_transport_bw(payload, phase, delay) != tlm::TLM_ACCEPTED) {
      closeResponse(payload, delay);
    }
  }

  // Unset, a blocking call is an error, and DMI and debug access are refused.
  std::function<void(Payload&, sc_core::sc_time&)> onBlocking;
  std::function<bool(Payload&, tlm::tlm_dmi&)> onDmi;
  std::function<unsigned(Payload&)> onDebug;

 private:
  static constexpr bool kCounted = std::is_base_of_v<tlm::tlm_generic_payload, Payload>;

  // A member, not a base: binding a socket that is also an interface would be ambiguous.
  struct ForwardPath final : tlm::tlm_fw_transport_if<Protocol> {
    explicit ForwardPath(TargetPort& owner) : port(owner) {}

    tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
      return port.receive(payload, phase, delay);
    }
    void b_transport(Payload& payload, sc_core::sc_time& delay) override {
      if (port.onBlocking) {
        port.onBlocking(payload, delay);
      } else {
        SC_REPORT_ERROR("/warploom/port", "this socket takes no blocking calls");
      }
    }
    bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override {
      return port.onDmi && port.onDmi(payload, dmi);
    }
    unsigned transport_dbg(Payload& payload) override {
      return port.onDebug ? port.onDebug(payload) : 0;
    }

    TargetPort& port;
  };

  tlm::tlm_sync_enum receive(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay) {
    if (phase == tlm::END_RESP) {
      closeResponse(payload, delay);
      owner_.wakeAt(nextRespondAt_);
      return tlm::TLM_COMPLETED;
    }
    if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
    if constexpr (kCounted) {
      if (payload.has_mm()) payload.acquire();
    }
    if (!requests_.push(payload, timeNow() + delay)) return tlm::TLM_ACCEPTED;
    phase = tlm::END_REQ;
    return tlm::TLM_UPDATED;
  }

  void closeResponse([[maybe_unused]] Payload& payload, const sc_core::sc_time& delay) {
    nextRespondAt_ = requests_.clock().edgeAfter(timeNow() + delay);
    if constexpr (kCounted) {
      if (payload.has_mm()) payload.release();
    }
  }

  // What a transaction touches lies together, apart from the socket's own bulk.
  ForwardPath forwardPath_{*this};
  tlm::tlm_bw_transport_if<Protocol>* initiator_ = nullptr;  // once it has been used
  Clocked& owner_;
  Cycle nextRespondAt_ = 0;
  Inbox<Payload> requests_;
};

}  // namespace warploom
