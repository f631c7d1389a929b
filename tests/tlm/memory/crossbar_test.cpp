#include "tlm/memory/crossbar.hpp"

#include <gmock/gmock.h>

#include "tests/tlm/memory/bench.hpp"

namespace warploom::test {
namespace {

// Output n serves the addresses from n * 128 on.
struct Switch {
  explicit Switch(const CrossbarShape& shape)
      : crossbar("crossbar", clock, shape,
                 [](const MemoryRequest& request) { return request.address / 128; }),
        clients("client", shape.inputs,
                [&](const char* name, std::size_t) { return new Client(name, clock); }),
        targets("target", shape.outputs,
                [&](const char* name, std::size_t) { return new Responder(name, clock); }) {
    for (unsigned i = 0; i < shape.inputs; ++i) clients[i].port.bind(crossbar.inputs[i]);
    for (unsigned i = 0; i < shape.outputs; ++i) crossbar.outputs[i].bind(targets[i].port);
  }

  // Tags count up from 1000 times the input.
  void submit(unsigned input, unsigned output, unsigned count, Kind kind, unsigned bytes) {
    for (unsigned i = 0; i < count; ++i) {
      clients[input].submit(kind, output * 128, bytes, input * 1000 + i);
    }
  }

  ClockDomain clock{500};
  Crossbar crossbar;
  sc_core::sc_vector<Client> clients;
  sc_core::sc_vector<Responder> targets;
};

Cycle spanOf(const std::vector<Job>& jobs) {
  return jobs.back().answeredAt - jobs.front().answeredAt;
}

TEST(Crossbar, LatencyIsTheSumOfItsParts) {
  Switch bench(
      {.portBytes = 16, .latency = 10, .requestSynchroniser = 2, .responseSynchroniser = 3});
  bench.submit(0, 0, 1, Kind::Read, 64);
  sc_core::sc_start();
  const Job& job = bench.clients[0].responses.at(0);
  // One cycle for the request, and four for the response's data.
  EXPECT_EQ(job.answeredAt - job.sentAt, (2 + 10 + 1) + (3 + 10 + 4));
  EXPECT_TRUE(job.route.empty());
  EXPECT_EQ(bench.crossbar.counters()[Counter::CrossbarPackets], 2);
  EXPECT_EQ(bench.crossbar.counters()[Counter::CrossbarBytes], 64);
}

TEST(Crossbar, SeparatePairsRunAtTheirPortsWidthTogether) {
  Switch bench({.inputs = 3, .outputs = 3, .portBytes = 24, .latency = 5});
  bench.submit(0, 1, 101, Kind::Write, 128);
  bench.submit(1, 2, 101, Kind::Read, 64);
  bench.submit(2, 0, 101, Kind::Read, 24);
  sc_core::sc_start();
  EXPECT_EQ(spanOf(bench.targets[1].served), 100 * 6);
  EXPECT_EQ(spanOf(bench.clients[1].responses), 100 * 3);
  EXPECT_EQ(spanOf(bench.clients[2].responses), 100);
}

TEST(Crossbar, AnInputSendsOnePacketAtATime) {
  Switch bench({.outputs = 2});
  bench.submit(0, 0, 1, Kind::Write, 128);
  bench.submit(0, 1, 1, Kind::Write, 128);
  sc_core::sc_start();
  EXPECT_EQ(bench.targets[1].served.at(0).answeredAt - bench.targets[0].served.at(0).answeredAt, 4);
}

TEST(Crossbar, InputsTakeTurnsAtAnOutputAndKeepTheirOrder) {
  Switch bench({.inputs = 3, .queue = 4});
  for (unsigned input = 0; input < 3; ++input) bench.submit(input, 0, 50, Kind::Write, 64);
  bench.targets[0].readsTags = true;
  sc_core::sc_start();
  const std::vector<Job>& served = bench.targets[0].served;
  ASSERT_EQ(served.size(), 150);
  for (unsigned i = 0; i < 150; ++i) ASSERT_EQ(served[i].tag, i % 3 * 1000 + i / 3);
  EXPECT_EQ(spanOf(served), 149 * 2);
}

TEST(Crossbar, APacketPassesOneThatWaitsForAnotherOutput) {
  Switch bench({.outputs = 2, .queue = 4});
  bench.targets[0].opensAt = 500;
  bench.submit(0, 0, 5, Kind::Read, 4);  // the target's port takes three
  bench.submit(0, 1, 1, Kind::Read, 4);
  sc_core::sc_start();
  EXPECT_LT(bench.targets[1].served.at(0).answeredAt, 20);
}

TEST(Crossbar, AStalledTargetHoldsItsClientBack) {
  Switch bench({.latency = 5, .queue = 4});
  bench.targets[0].opensAt = 1000;
  bench.submit(0, 0, 100, Kind::Read, 4);
  sc_core::sc_start(bench.clock.edge(999));
  // Before each port, one request stays open. Then come the link, the queue and the target's port.
  EXPECT_EQ(bench.clients[0].sent, 1 + (5 + 1) + 4 + 1 + 2);
  sc_core::sc_start();
  ASSERT_EQ(bench.clients[0].responses.size(), 100);
  for (unsigned i = 0; i < 100; ++i) EXPECT_EQ(bench.clients[0].responses[i].tag, i);
}

TEST(Crossbar, AClientThatTakesNoResponsesStopsItsTarget) {
  Switch bench({.latency = 5, .queue = 4});
  bench.clients[0].takesResponseAt = 1000;
  bench.submit(0, 0, 100, Kind::Read, 4);
  sc_core::sc_start(bench.clock.edge(999));
  EXPECT_EQ(bench.targets[0].served.size(), 1 + (5 + 1) + 4 + 1 + 2);
  sc_core::sc_start();
  EXPECT_EQ(bench.clients[0].responses.size(), 100);
}

}  // namespace
}  // namespace warploom::test
