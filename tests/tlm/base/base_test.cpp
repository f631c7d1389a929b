#include <gmock/gmock.h>
#include <tlm_utils/simple_target_socket.h>

#include "tlm/base/initiator_port.hpp"
#include "tlm/base/payload_pool.hpp"
#include "tlm/base/target_port.hpp"

namespace warploom {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;
using testing::ElementsAre;
using Base = tlm::tlm_base_protocol_types;

TEST(ClockDomain, EdgesDoNotDrift) {
  const ClockDomain clock(1350);
  EXPECT_EQ(clock.edge(27), sc_time(20, SC_NS));
  EXPECT_EQ(clock.edge(1'350'000'000'000), sc_time(1000, sc_core::SC_SEC));
  for (const Cycle cycle : {1ULL, 2ULL, 26ULL, 999'999'999'999ULL}) {
    EXPECT_EQ(clock.cycleAt(clock.edge(cycle)), cycle);
    EXPECT_EQ(clock.cycleAt(clock.edge(cycle) - sc_time::from_value(1)), cycle - 1);
  }
}

// Sends `count` requests as fast as it may.
struct Source : Clocked {
  Source(const sc_core::sc_module_name& name, const ClockDomain& domain, unsigned requests)
      : Clocked(name, domain), port("port", *this, {}), count(requests) {
    wakeAt(1);
  }

  Cycle tick(Cycle now) override {
    ++ticks;
    if (tlm::tlm_generic_payload* response = port.peekResponse(now)) {
      port.popResponse();
      response->release();
      answeredAt.push_back(now);
    }
    if (sentAt.size() < count && port.canSend(now)) {
      sentAt.push_back(now);
      port.send(pool.take(tlm::TLM_IGNORE_COMMAND, 0, nullptr, 1));
    }
    return std::min(port.nextResponseAt(), sentAt.size() < count ? port.nextSendAt() : kNever);
  }

  InitiatorPort<Base> port;
  PayloadPool<> pool;
  unsigned count;
  unsigned ticks = 0;
  std::vector<Cycle> sentAt, answeredAt;
};

// Answers one request every `interval` cycles.
struct Sink : Clocked {
  Sink(const sc_core::sc_module_name& name, const ClockDomain& domain, LinkShape shape,
       unsigned cycles)
      : Clocked(name, domain), port("port", *this, shape), interval(cycles) {}

  Cycle tick(Cycle now) override {
    tlm::tlm_generic_payload* request = port.peekRequest(now);
    if (request != nullptr && now >= freeAt && port.canRespond(now)) {
      port.popRequest();
      port.respond(*request);
      servedAt.push_back(now);
      freeAt = now + interval;
    }
    return std::max({port.nextRequestAt(), port.nextRespondAt(), freeAt});
  }

  TargetPort<Base> port;
  unsigned interval;
  Cycle freeAt = 0;
  std::vector<Cycle> servedAt;
};

TEST(Ports, ACrossingLandsOnTheReceiversEdge) {
  const ClockDomain fast(1000);
  const ClockDomain slow(300);
  Source source("source", fast, 1);
  Sink sink("sink", slow, {.latency = 3}, 1);
  source.port.bind(sink.port);
  sc_core::sc_start();
  EXPECT_THAT(sink.servedAt, ElementsAre(3));  // sent at 1 ns; the third edge after is at 10 ns
  EXPECT_THAT(source.answeredAt, ElementsAre(11));  // never on the edge on which it was sent
  EXPECT_EQ(source.ticks, 2);
}

class BackPressure : public testing::TestWithParam<bool> {};

TEST_P(BackPressure, HoldsTheSenderWhetherOrNotEveryEdgeRuns) {
  const ClockDomain clock(1000, GetParam());
  Source source("source", clock, 6);
  Sink sink("sink", clock, {.latency = 1, .capacity = 2}, 10);
  source.port.bind(sink.port);
  sc_core::sc_start(100, SC_NS);
  EXPECT_THAT(sink.servedAt, ElementsAre(2, 12, 22, 32, 42, 52));
  // One is served at once, two fill the inbox, and the fourth stays open until there is room.
  EXPECT_THAT(source.sentAt, ElementsAre(1, 2, 3, 4, 13, 23));
}
INSTANTIATE_TEST_SUITE_P(Ports, BackPressure, testing::Bool());

// Answers in the call, 5 ns later.
struct Shortcut : sc_core::sc_module {
  Shortcut(const sc_core::sc_module_name& name, tlm::tlm_sync_enum status)
      : sc_module(name), socket("socket"), answer(status) {
    socket.register_nb_transport_fw(this, &Shortcut::receive);
  }

  tlm::tlm_sync_enum receive(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& phase,
                             sc_time& delay) {
    if (phase == tlm::END_RESP) {
      ++endedResponses;
      return tlm::TLM_COMPLETED;
    }
    phase = tlm::BEGIN_RESP;
    delay += sc_time(5, SC_NS);
    return answer;
  }

  tlm_utils::simple_target_socket<Shortcut> socket;
  tlm::tlm_sync_enum answer;
  unsigned endedResponses = 0;
};

class Shortcuts : public testing::TestWithParam<tlm::tlm_sync_enum> {};

TEST_P(Shortcuts, AreAcceptedWithTheirDelay) {
  const ClockDomain clock(1000);
  Source source("source", clock, 2);
  Shortcut target("target", GetParam());
  source.port.bind(target.socket);
  sc_core::sc_start();
  EXPECT_THAT(source.answeredAt, ElementsAre(7, 13));
  EXPECT_EQ(target.endedResponses, GetParam() == tlm::TLM_UPDATED ? 2 : 0);
}
INSTANTIATE_TEST_SUITE_P(Ports, Shortcuts, testing::Values(tlm::TLM_UPDATED, tlm::TLM_COMPLETED));

}  // namespace
}  // namespace warploom
