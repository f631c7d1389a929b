// The two sides of the base-protocol socket between a partition and its DRAM, each on its own.
#include "tlm/memory/dram_controller.hpp"

#include <gmock/gmock.h>
#include <tlm_utils/simple_initiator_socket.h>

#include "tests/tlm/memory/bench.hpp"
#include "tlm/config/load.hpp"
#include "tlm/memory/partition.hpp"

namespace warploom::test {
namespace {

using testing::ElementsAre;

// Drives partition 1 of 6 at 1000 MHz, so a cycle is a nanosecond.
class ControllerBench : public sc_core::sc_module {
 public:
  explicit ControllerBench(const sc_core::sc_module_name& name)
      : sc_module(name),
        chip(loadConfig("g80", std::vector<std::string>{"clock.memory_mhz=1000"})),
        memory(chip.config.videoMemoryBytes()),
        controller("controller", chip, memory, 1),
        socket("socket") {
    socket.register_nb_transport_bw(this, &ControllerBench::receive);
    socket.bind(controller.socket);
  }

  tlm::tlm_generic_payload& make(tlm::tlm_command command, std::uint64_t address, unsigned bytes) {
    return payloads_.take(command, address, data.data(), bytes);
  }
  void send(tlm::tlm_generic_payload& payload, tlm::tlm_phase phase = tlm::BEGIN_REQ) {
    sc_core::sc_time delay;
    socket->nb_transport_fw(payload, phase, delay);
  }

  Chip chip;
  VideoMemory memory;
  DramController controller;
  tlm_utils::simple_initiator_socket<ControllerBench> socket;
  std::array<std::uint8_t, 512> data{};
  std::vector<Cycle> responses;
  bool holdsResponses = false;

 private:
  tlm::tlm_sync_enum receive(tlm::tlm_generic_payload&, tlm::tlm_phase& phase,
                             sc_core::sc_time& delay) {
    if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
    responses.push_back(chip.memory.cycleAt(sc_core::sc_time_stamp() + delay));
    return holdsResponses ? tlm::TLM_ACCEPTED : tlm::TLM_COMPLETED;
  }

  PayloadPool<> payloads_;
};

TEST(DramController, AnswersWhenTheLastDataHasCrossedTheBus) {
  ControllerBench bench("bench");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  std::vector<DramCommand> commands;
  bench.controller.commands().attach([&](const DramCommand& seen) { commands.push_back(seen); });
  bench.send(bench.make(tlm::TLM_READ_COMMAND, 0, 64));
  bench.send(bench.make(tlm::TLM_READ_COMMAND, 64, 128));
  sc_core::sc_start();

  const Config& config = bench.chip.config;
  const Cycle activate = 1 + config.clock.synchroniserCycles;
  const Cycle column = activate + config.dram.tRcd;
  EXPECT_THAT(commands, ElementsAre(DramCommand{DramCommand::Kind::Activate, activate},
                                    DramCommand{DramCommand::Kind::Read, column, 0, 0, 2},
                                    DramCommand{DramCommand::Kind::Read, column + 4, 0, 0, 4}));
  EXPECT_THAT(bench.responses,
              ElementsAre(column + config.dram.tCl + 4, column + config.dram.tCl + 4 + 8));
  EXPECT_FALSE(sc_core::sc_pending_activity());
}

TEST(DramController, KeepsOneResponseOpen) {
  ControllerBench bench("bench");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  bench.holdsResponses = true;
  auto& first = bench.make(tlm::TLM_READ_COMMAND, 0, 32);
  bench.send(first);
  bench.send(bench.make(tlm::TLM_READ_COMMAND, 32, 32));
  sc_core::sc_start(bench.chip.memory.edge(500));
  EXPECT_EQ(bench.responses.size(), 1);
  bench.send(first, tlm::END_RESP);
  sc_core::sc_start();
  EXPECT_THAT(bench.responses, ElementsAre(testing::_, 501));
}

TEST(DramController, WritesEnabledBytesToItsShareOfMemory) {
  ControllerBench bench("bench");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  std::array<std::uint8_t, 3> enables{TLM_BYTE_ENABLED, TLM_BYTE_DISABLED, TLM_BYTE_ENABLED};
  bench.data.fill(7);
  auto& payload = bench.make(tlm::TLM_WRITE_COMMAND, 256 + 4, 5);
  payload.set_byte_enable_ptr(enables.data());
  payload.set_byte_enable_length(enables.size());
  bench.send(payload);
  sc_core::sc_start();
  EXPECT_TRUE(payload.is_response_ok());
  const std::uint8_t* cells = bench.memory.data() + (6 + 1) * 256 + 4;
  EXPECT_THAT(std::vector(cells, cells + 6), ElementsAre(7, 0, 7, 7, 0, 0));
}

TEST(DramController, RefusesBadAccessesWithTheFittingResponse) {
  ControllerBench bench("bench");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  const auto expectRefused = [&](tlm::tlm_generic_payload& payload, tlm::tlm_response_status why) {
    sc_core::sc_time delay;
    bench.socket->b_transport(payload, delay);
    EXPECT_EQ(payload.get_response_status(), why);
    payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    bench.send(payload);
    sc_core::sc_start();
    EXPECT_EQ(payload.get_response_status(), why);
  };
  expectRefused(bench.make(tlm::TLM_READ_COMMAND, 128 << 20, 4), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  expectRefused(bench.make(tlm::TLM_IGNORE_COMMAND, 0, 4), tlm::TLM_COMMAND_ERROR_RESPONSE);
  expectRefused(bench.make(tlm::TLM_READ_COMMAND, 254, 4), tlm::TLM_BURST_ERROR_RESPONSE);
  auto& streaming = bench.make(tlm::TLM_READ_COMMAND, 0, 8);
  streaming.set_streaming_width(4);
  expectRefused(streaming, tlm::TLM_BURST_ERROR_RESPONSE);
  auto& emptyEnables = bench.make(tlm::TLM_WRITE_COMMAND, 0, 8);
  emptyEnables.set_byte_enable_ptr(bench.data.data());
  expectRefused(emptyEnables, tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  EXPECT_EQ(bench.responses.size(), 5);
}

TEST(DramController, DebugAccessCrossesTurnsAndStopsAtTheEnd) {
  ControllerBench bench("bench");
  sc_core::sc_start(sc_core::SC_ZERO_TIME);
  bench.data[256] = 9;
  EXPECT_EQ(bench.socket->transport_dbg(bench.make(tlm::TLM_WRITE_COMMAND, 0, 512)), 512);
  EXPECT_EQ(bench.memory.data()[(6 + 1) * 256], 9);
  EXPECT_EQ(bench.socket->transport_dbg(bench.make(tlm::TLM_READ_COMMAND, (128 << 20) - 3, 8)), 3);
}

// Someone else's memory, of 256 bytes. From cycle 500 on, it serves the newest request first.
class Reverser : public Clocked {
 public:
  Reverser(const sc_core::sc_module_name& name, const ClockDomain& clock)
      : Clocked(name, clock), socket("socket", *this, {}) {}

  TargetPort<tlm::tlm_base_protocol_types> socket;
  std::array<std::uint8_t, 256> bytes{};
  std::vector<tlm::tlm_generic_payload*> waiting;

 private:
  Cycle tick(Cycle now) override {
    if (auto* payload = socket.peekRequest(now)) {
      socket.popRequest();
      waiting.push_back(payload);
    }
    if (now >= 500 && !waiting.empty() && socket.canRespond(now)) {
      perform(*waiting.back());
      socket.respond(*waiting.back());
      waiting.pop_back();
    }
    return waiting.empty() ? socket.nextRequestAt() : now;
  }

  void perform(tlm::tlm_generic_payload& payload) {
    const bool fits = payload.get_address() < bytes.size();
    payload.set_response_status(fits ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    for (unsigned i = 0; fits && i < payload.get_data_length(); ++i) {
      if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_ptr()[i] == 0)
        continue;
      std::uint8_t& cell = bytes[payload.get_address() + i];
      if (payload.is_write()) cell = payload.get_data_ptr()[i];
      payload.get_data_ptr()[i] = cell;
    }
  }
};

struct PartitionBench {
  explicit PartitionBench(const std::vector<std::string>& settings = {})
      : chip(loadConfig("g80", settings)) {
    client.port.bind(partition.socket);
    partition.dram.bind(dram.socket);
  }

  // The requests that reach the DRAM before it answers any.
  std::size_t startedTogether() {
    sc_core::sc_start(chip.core.edge(499));
    const std::size_t count = dram.waiting.size();
    sc_core::sc_start();
    return count;
  }

  Chip chip;
  Client client{"client", chip.core};
  Partition partition{"partition", chip};
  Reverser dram{"dram", chip.core};
};

TEST(Partition, OrdersAccessesToOneWordForADramThatDoesNot) {
  PartitionBench bench;
  bench.client.submit(Kind::Write, 8, 4).setWord(1);
  bench.client.submit(Kind::Read, 8, 4);
  bench.client.submit(Kind::Write, 8, 4).setWord(2);
  bench.client.submit(Kind::Atomic, 8, 4).setWord(5);
  bench.client.submit(Kind::Read, 8, 4);
  EXPECT_EQ(bench.startedTogether(), 1);
  std::vector<std::uint32_t> words;
  words.reserve(bench.client.responses.size());
  for (const Job& job : bench.client.responses) words.push_back(job.word());
  EXPECT_THAT(words, ElementsAre(1, 1, 2, 2, 7));
}

TEST(Partition, OverlapsReadsAndWritesThatShareNoByte) {
  PartitionBench bench;
  for (unsigned word = 0; word < 8; ++word) {
    Job& job = bench.client.submit(Kind::Write, 96, 32);
    job.enables.fill(0);
    job.enables[4 * word] = MemoryRequest::kEnabled;
    bench.client.submit(Kind::Read, 0, 96);
  }
  EXPECT_EQ(bench.startedTogether(), 16);
}

TEST(Partition, WorksOnABoundedNumberOfRequests) {
  PartitionBench bench({"memory.partition_requests=5"});
  for (unsigned i = 0; i < 20; ++i) bench.client.submit(Kind::Read, 0, 4);
  EXPECT_EQ(bench.startedTogether(), 5);
  EXPECT_EQ(bench.client.responses.size(), 20);
}

TEST(Partition, AnAtomicTakesTheAluForEachEnabledWord) {
  PartitionBench bench({"memory.atomic_cycles=7"});
  bench.client.submit(Kind::Read, 0, 4);
  sc_core::sc_start();
  const auto latencyOf = [&](unsigned words) {
    Job& job = bench.client.submit(Kind::Atomic, 0, 64);
    std::fill(job.enables.begin() + 4 * words, job.enables.end(), 0);
    sc_core::sc_start();
    return bench.client.responses.back().answeredAt - bench.client.responses.back().sentAt;
  };
  const Cycle one = latencyOf(1);
  EXPECT_EQ(latencyOf(11), one + 10 * 7);
}

TEST(Partition, UsesLocalAddressesAndTurnsAnErrorIntoAFault) {
  PartitionBench bench;
  bench.client.submit(Kind::Write, 3 * 256 + 12, 4).setWord(42);
  sc_core::sc_start();
  EXPECT_EQ(bench.dram.bytes[12], 42);
  EXPECT_EQ(bench.client.responses.at(0).fault, isa::FaultKind::None);
  for (const Kind kind : {Kind::Read, Kind::Write, Kind::Atomic}) {
    bench.client.submit(kind, 6 * 256, 4);
    sc_core::sc_start();
    EXPECT_EQ(bench.client.responses.back().kind, kind);
    EXPECT_EQ(bench.client.responses.back().fault, isa::FaultKind::BusError);
  }
}

}  // namespace
}  // namespace warploom::test
