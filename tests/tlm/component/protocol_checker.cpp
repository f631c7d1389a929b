#include "tests/tlm/component/protocol_checker.hpp"

#include <algorithm>
#include <utility>

namespace warploom::test {
namespace {

using sc_core::sc_delta_count;
using sc_core::sc_time_stamp;

struct Witness : tlm::tlm_extension<Witness> {
  explicit Witness(std::shared_ptr<int> held) : token(std::move(held)) {}
  [[nodiscard]] tlm::tlm_extension_base* clone() const override { return nullptr; }
  void copy_from(const tlm::tlm_extension_base& /*other*/) override {}

  std::shared_ptr<int> token;
};

std::string describe(const tlm::tlm_phase& sent, tlm::tlm_sync_enum status,
                     const tlm::tlm_phase& returned) {
  const char* answer = status == tlm::TLM_ACCEPTED ? "ACCEPTED" : "COMPLETED";
  return std::string(sent.get_name()) + ": " +
         (status == tlm::TLM_UPDATED ? returned.get_name() : answer);
}

}  // namespace

ProtocolChecker::Attributes::Attributes(const Payload& payload)
    : command(payload.get_command()),
      data(payload.get_data_ptr()),
      length(payload.get_data_length()),
      streamingWidth(payload.get_streaming_width()) {
  if (const unsigned char* first = payload.get_byte_enable_ptr()) {
    enables.assign(first, first + payload.get_byte_enable_length());
  }
  if (payload.is_write() && data != nullptr) written.assign(data, data + length);
}

ProtocolChecker::ProtocolChecker(const sc_core::sc_module_name& name) : sc_module(name) {
  in.bind(static_cast<tlm::tlm_fw_transport_if<>&>(*this));
  out.bind(static_cast<tlm::tlm_bw_transport_if<>&>(*this));
}

std::set<std::string> ProtocolChecker::violations() const {
  std::set<std::string> all = violations_;
  if (!transactions_.empty()) {
    all.insert("a transaction never ended");
  } else if (token_.use_count() > 1) {
    all.insert("a payload was never released");
  }
  return all;
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                                    Time& delay) {
  require(phase == tlm::BEGIN_REQ || phase == tlm::END_RESP, "a phase on the wrong path");
  return pass(Path::Forward, payload, phase, delay);
}

tlm::tlm_sync_enum ProtocolChecker::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                    Time& delay) {
  require(phase == tlm::END_REQ || phase == tlm::BEGIN_RESP, "a phase on the wrong path");
  return pass(Path::Backward, payload, phase, delay);
}

tlm::tlm_sync_enum ProtocolChecker::pass(Path path, Payload& payload, tlm::tlm_phase& phase,
                                         Time& delay) {
  const tlm::tlm_phase sent = phase;
  const Time sentDelay = delay;
  const auto delta = sc_delta_count();
  enter(payload, sent, delay);
  const tlm::tlm_sync_enum status = path == Path::Forward
                                        ? out->nb_transport_fw(payload, phase, delay)
                                        : in->nb_transport_bw(payload, phase, delay);
  require(sc_delta_count() == delta, "a call that must not wait did");
  seen_.insert(describe(sent, status, phase));

  if (status == tlm::TLM_ACCEPTED) {
    require(phase == sent && delay == sentDelay, "TLM_ACCEPTED with changed arguments");
  } else if (status == tlm::TLM_UPDATED) {
    const bool isAnswer = sent == tlm::BEGIN_REQ
                              ? phase == tlm::END_REQ || phase == tlm::BEGIN_RESP
                              : sent == tlm::BEGIN_RESP && phase == tlm::END_RESP;
    if (require(isAnswer, "TLM_UPDATED with the wrong phase")) enter(payload, phase, delay);
  } else if (sent != tlm::END_RESP) {
    if (sent == tlm::BEGIN_REQ) enter(payload, tlm::BEGIN_RESP, delay);
    enter(payload, tlm::END_RESP, delay);
  }
  return status;
}

void ProtocolChecker::enter(Payload& payload, unsigned phase, const Time& delay) {
  if (phase == tlm::BEGIN_REQ) {
    begin(payload, delay);
    return;
  }
  const auto found = transactions_.find(&payload);
  if (!require(found != transactions_.end(), "a phase outside a transaction")) return;
  Transaction& transaction = found->second;
  const unsigned before = std::exchange(transaction.phase, phase);
  require(phase == tlm::END_RESP ? before == tlm::BEGIN_RESP : before < phase,
          "phases out of order");
  const Time time = sc_time_stamp() + delay;
  require(time >= std::exchange(transaction.latest, time), "time went back");
  require(!payload.has_mm() || payload.get_extension<Witness>() != nullptr,
          "a payload was freed during its transaction");
  if (openRequest_ == &payload) openRequest_ = nullptr;

  if (phase == tlm::BEGIN_RESP) {
    require(openResponse_ == nullptr, "a response before the last one's END_RESP");
    openResponse_ = &payload;
    checkResponse(payload, transaction.attributes);
    if (transaction.serial < latestAnswered_) seen_.insert("out of order");
    latestAnswered_ = std::max(latestAnswered_, transaction.serial);
  } else if (phase == tlm::END_RESP) {
    if (openResponse_ == &payload) openResponse_ = nullptr;
    transactions_.erase(found);
  }
}

void ProtocolChecker::begin(Payload& payload, const Time& delay) {
  require(openRequest_ == nullptr, "a request before the last one's END_REQ");
  openRequest_ = &payload;
  checkRequest(payload);
  if (require(payload.has_mm() && payload.get_ref_count() > 0, "no counted reference") &&
      payload.get_extension<Witness>() == nullptr) {
    payload.set_auto_extension(new Witness(token_));
  }
  transactions_.insert_or_assign(
      &payload, Transaction{Attributes(payload), ++requests_, sc_time_stamp() + delay});
}

void ProtocolChecker::checkRequest(const Payload& payload) {
  require(!transactions_.contains(&payload), "a payload was sent again during its transaction");
  require(
      payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE && !payload.is_dmi_allowed(),
      "a request with its response already set");
  require(payload.get_data_ptr() != nullptr && payload.get_data_length() > 0 &&
              payload.get_streaming_width() > 0,
          "a request without data");
  if (payload.get_byte_enable_ptr() == nullptr) return;
  seen_.insert("byte enables");
  const std::vector<unsigned char> enables = Attributes(payload).enables;
  const auto isValid = [](unsigned char enable) {
    return enable == TLM_BYTE_ENABLED || enable == TLM_BYTE_DISABLED;
  };
  require(!enables.empty() && std::ranges::all_of(enables, isValid), "malformed byte enables");
}

void ProtocolChecker::checkResponse(const Payload& payload, const Attributes& sent) {
  require(payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE,
          "a response without a status");
  require(Attributes(payload) == sent, "a request's attributes changed");
}

void ProtocolChecker::b_transport(Payload& payload, Time& delay) {
  seen_.insert("blocking");
  require(sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_THREAD_PROC_,
          "a blocking call outside a thread");
  checkRequest(payload);
  const Attributes sent(payload);
  const Time start = sc_time_stamp() + delay;
  out->b_transport(payload, delay);
  require(sc_time_stamp() + delay >= start, "time went back");
  checkResponse(payload, sent);
}

unsigned ProtocolChecker::transport_dbg(Payload& payload) {
  const auto delta = sc_delta_count();
  const unsigned moved = out->transport_dbg(payload);
  require(sc_delta_count() == delta, "a call that must not wait did");
  require(moved <= payload.get_data_length(), "debug transport moved too much");
  return moved;
}

bool ProtocolChecker::get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) {
  const sc_dt::uint64 address = payload.get_address();
  const bool granted = out->get_direct_mem_ptr(payload, dmi);
  if (granted) seen_.insert("DMI");
  require(dmi.get_start_address() <= address && address <= dmi.get_end_address(),
          "a DMI range without the address asked for");
  return granted;
}

void ProtocolChecker::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  in->invalidate_direct_mem_ptr(first, last);
}

bool ProtocolChecker::require(bool holds, const char* violation) {
  if (!holds) violations_.insert(violation);
  return holds;
}

}  // namespace warploom::test
