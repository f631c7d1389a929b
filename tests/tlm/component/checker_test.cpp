// The checker itself, between peers that each test scripts call by call.
#include <gmock/gmock.h>

#include <functional>

#include "tests/tlm/component/protocol_checker.hpp"
#include "tlm/base/payload_pool.hpp"

namespace warploom::test {
namespace {

using namespace tlm;
using sc_core::SC_NS;
using sc_core::sc_time;
using Payload = tlm_generic_payload;

class Peers : public sc_core::sc_module, tlm_fw_transport_if<>, tlm_bw_transport_if<> {
 public:
  using Script = void (*)(Peers&);

  ProtocolChecker checker{"checker"};
  tlm_initiator_socket<> initiator{"initiator"};
  tlm_target_socket<> target{"target"};
  std::array<unsigned char, 4> data{};
  PayloadPool<> pool;
  Payload& a = pool.take(TLM_WRITE_COMMAND, 0, data.data(), 4);
  Payload& b = pool.take(TLM_READ_COMMAND, 4, data.data(), 4);
  // What the callee does, in every kind of call.
  std::function<tlm_sync_enum(tlm_phase&, sc_time&)> answer = [](auto&, auto&) {
    return TLM_ACCEPTED;
  };

  Peers(const sc_core::sc_module_name& name, Script script) : sc_module(name), script_(script) {
    initiator.bind(static_cast<tlm_bw_transport_if<>&>(*this));
    target.bind(static_cast<tlm_fw_transport_if<>&>(*this));
    initiator.bind(checker.in);
    checker.out.bind(target);
    SC_THREAD(run);
  }

  void forward(Payload& payload, tlm_phase phase, sc_time delay = {}) {
    initiator->nb_transport_fw(payload, phase, delay);
  }
  void backward(Payload& payload, tlm_phase phase, sc_time delay = {}) {
    target->nb_transport_bw(payload, phase, delay);
  }
  void respond(Payload& payload) {
    payload.set_response_status(TLM_OK_RESPONSE);
    backward(payload, BEGIN_RESP);
  }
  void finish(Payload& payload) {
    respond(payload);
    forward(payload, END_RESP);
    payload.release();
  }
  void block(sc_time delay = {}) { initiator->b_transport(a, delay); }

 private:
  SC_HAS_PROCESS(Peers);

  void run() { script_(*this); }
  tlm_sync_enum nb_transport_fw(Payload&, tlm_phase& phase, sc_time& delay) override {
    return answer(phase, delay);
  }
  tlm_sync_enum nb_transport_bw(Payload&, tlm_phase& phase, sc_time& delay) override {
    return answer(phase, delay);
  }
  void b_transport(Payload&, sc_time& delay) override { delay = sc_core::SC_ZERO_TIME; }
  unsigned transport_dbg(Payload&) override { return 5; }
  bool get_direct_mem_ptr(Payload&, tlm_dmi& dmi) override {
    dmi.set_end_address(3);
    return true;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}

  Script script_;
};

struct Case {
  const char* violation;
  Peers::Script script;
};

// clang-format off
constexpr Case kWrongPeers[] = {
  {"a phase on the wrong path", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.forward(p.a, END_REQ); }},
  {"a phase on the wrong path", [](Peers& p) { p.backward(p.a, BEGIN_REQ); }},
  {"a phase outside a transaction", [](Peers& p) { p.respond(p.a); }},
  {"phases out of order", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.forward(p.a, END_RESP); }},
  {"phases out of order", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.respond(p.a); p.backward(p.a, END_REQ); }},
  {"a request before the last one's END_REQ", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.forward(p.b, BEGIN_REQ); }},
  {"a response before the last one's END_RESP", [](Peers& p) {
     p.forward(p.a, BEGIN_REQ); p.respond(p.a); p.forward(p.b, BEGIN_REQ); p.respond(p.b); }},
  {"a response before the last one's END_RESP", [](Peers& p) {
     p.forward(p.a, BEGIN_REQ); p.respond(p.a);
     p.answer = [](auto&, auto&) { return TLM_COMPLETED; };
     p.forward(p.b, BEGIN_REQ); }},
  {"time went back", [](Peers& p) { p.forward(p.a, BEGIN_REQ, {2, SC_NS}); p.backward(p.a, END_REQ, {1, SC_NS}); }},
  {"time went back", [](Peers& p) { p.block({1, SC_NS}); }},
  {"TLM_ACCEPTED with changed arguments", [](Peers& p) {
     p.answer = [](tlm_phase& phase, auto&) { phase = END_REQ; return TLM_ACCEPTED; };
     p.forward(p.a, BEGIN_REQ); }},
  {"TLM_UPDATED with the wrong phase", [](Peers& p) {
     p.answer = [](auto&, auto&) { return TLM_UPDATED; };
     p.forward(p.a, BEGIN_REQ); }},
  {"a call that must not wait did", [](Peers& p) {
     p.answer = [](auto&, auto&) { sc_core::wait(1, SC_NS); return TLM_ACCEPTED; };
     p.forward(p.a, BEGIN_REQ); }},
  {"a request with its response already set", [](Peers& p) { p.a.set_response_status(TLM_OK_RESPONSE); p.block(); }},
  {"a request without data", [](Peers& p) { p.a.set_streaming_width(0); p.block(); }},
  {"malformed byte enables", [](Peers& p) {
     p.data[0] = 1; p.a.set_byte_enable_ptr(p.data.data()); p.a.set_byte_enable_length(4); p.block(); }},
  {"a request's attributes changed", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.a.set_data_length(2); p.finish(p.a); }},
  {"a request's attributes changed", [](Peers& p) { p.forward(p.a, BEGIN_REQ); ++p.data[1]; p.finish(p.a); }},
  {"a response without a status", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.backward(p.a, BEGIN_RESP); }},
  {"a response without a status", [](Peers& p) { p.block(); }},
  {"no counted reference", [](Peers& p) { p.a.release(); p.forward(p.a, BEGIN_REQ); }},
  {"a payload was freed during its transaction", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.a.release(); p.respond(p.a); }},
  {"a payload was sent again during its transaction", [](Peers& p) {
     p.forward(p.a, BEGIN_REQ); p.backward(p.a, END_REQ); p.forward(p.a, BEGIN_REQ); }},
  {"a payload was never released", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.a.acquire(); p.finish(p.a); }},
  {"a transaction never ended", [](Peers& p) { p.forward(p.a, BEGIN_REQ); p.respond(p.a); }},
  {"debug transport moved too much", [](Peers& p) { p.initiator->transport_dbg(p.a); }},
  {"a DMI range without the address asked for", [](Peers& p) { tlm_dmi dmi; p.initiator->get_direct_mem_ptr(p.b, dmi); }},
};
// clang-format on

TEST(Checker, NamesWhatEachWrongPeerDoes) {
  sc_core::sc_vector<Peers> benches(
      "peers", std::size(kWrongPeers),
      [](const char* name, std::size_t i) { return new Peers(name, kWrongPeers[i].script); });
  sc_core::sc_start();
  for (std::size_t i = 0; i < benches.size(); ++i) {
    EXPECT_TRUE(benches[i].checker.violations().contains(kWrongPeers[i].violation))
        << i << ": " << kWrongPeers[i].violation;
  }
}

TEST(Checker, AllowsOverlapAndAnswersOutOfOrder) {
  Peers peers("peers", [](Peers& p) {
    p.forward(p.a, BEGIN_REQ);
    p.backward(p.a, END_REQ);
    p.forward(p.b, BEGIN_REQ);
    p.finish(p.b);
    p.finish(p.a);
  });
  sc_core::sc_start();
  EXPECT_EQ(peers.checker.violations(), std::set<std::string>{});
  EXPECT_TRUE(peers.checker.seen().contains("out of order"));
}

}  // namespace
}  // namespace warploom::test
