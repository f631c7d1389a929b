#include "platform/riscv/cpu.hpp"

#include <gmock/gmock.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <cstring>
#include <thread>
#include <vector>

#include "tests/platform/riscv/encoding.hpp"

namespace warploom::riscv {
namespace {

using namespace test::rv;
using sc_core::sc_start;
using sc_core::sc_time;
using sc_core::sc_time_stamp;
using testing::ElementsAre;
using Reason = Stop::Reason;

constexpr Word kRam = 0x8000'0000;
constexpr Word kHandler = kRam + 0x100;
constexpr Word kRamBytes = 0x200;
// A write sets the external interrupt's level. Any access takes three cycles more than RAM.
constexpr Word kDevice = 0x40;

sc_time cycles(double count) {
  return {10 * count, sc_core::SC_NS};
}

struct Access {
  sc_time time;
  Word pc;

  bool operator==(const Access&) const = default;
};

class Bench : public sc_core::sc_module {
 public:
  explicit Bench(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_b_transport(this, &Bench::transport);
    socket.register_get_direct_mem_ptr(this, &Bench::grant);
    socket.register_transport_dbg(this, &Bench::copy);
    cpu.socket.bind(socket);
    cpu.softwareInterrupt(software);
    cpu.timerInterrupt(timer);
    cpu.externalInterrupt(external);
    tlm::tlm_global_quantum::instance().set(cycles(1000));
  }

  void put(Word address, const std::vector<Word>& words) {
    std::ranges::copy(words, ram.begin() + (address - kRam) / 4);
  }

  tlm_utils::simple_target_socket<Bench> socket{"socket"};
  sc_core::sc_signal<bool> software, timer, external;
  Cpu cpu{"cpu"};
  std::vector<Word> ram = std::vector<Word>(kRamBytes / 4);
  bool offersDmi = true;
  unsigned ramTransports = 0;
  std::vector<Access> accesses;

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_time& delay) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    if (payload.get_address() == kDevice) {
      accesses.push_back({sc_time_stamp() + delay, cpu.pc()});
      if (payload.is_write()) external.write(*payload.get_data_ptr() != 0);
      delay += cycles(3);
    } else if (copy(payload) == payload.get_data_length()) {
      ++ramTransports;
      payload.set_dmi_allowed(offersDmi);
    } else {
      payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
  }

  unsigned copy(tlm::tlm_generic_payload& payload) {
    const std::uint64_t offset = payload.get_address() - kRam;
    if (offset >= kRamBytes) return 0;
    const unsigned count = std::min<unsigned>(payload.get_data_length(), kRamBytes - offset);
    if (payload.is_read()) std::memcpy(payload.get_data_ptr(), bytes() + offset, count);
    if (payload.is_write()) std::memcpy(bytes() + offset, payload.get_data_ptr(), count);
    return count;
  }

  bool grant(tlm::tlm_generic_payload&, tlm::tlm_dmi& dmi) {
    dmi.set_dmi_ptr(bytes());
    dmi.set_start_address(kRam);
    dmi.set_end_address(kRam + kRamBytes - 1);
    dmi.allow_read_write();
    return true;
  }

  unsigned char* bytes() { return reinterpret_cast<unsigned char*>(ram.data()); }
};

class CpuTest : public testing::Test {
 protected:
  void enableInterrupts() {
    port.writeCsr(kMtvec, kHandler);
    port.writeCsr(kMie, 0x888);
    port.writeCsr(kMstatus, 0x8);
  }

  // Attaches a debugger that notes each stop, and takes the next of the actions.
  void debug(std::vector<std::function<Resume(const Stop&)>> actions) {
    port.attach([this, script = std::move(actions)](const Stop& stop) {
      stops.emplace_back(stop.reason, port.pc() - kRam);
      return script.at(stops.size() - 1)(stop);
    });
  }
  Resume detach() {
    port.detach();
    return Resume::Continue;
  }

  Bench bench{"bench"};
  DebugPort& port = bench.cpu.debugPort();
  std::vector<std::pair<Reason, Word>> stops;
};

TEST_F(CpuTest, DeviceAccessesHappenAtTheirInstructionsCycle) {
  bench.put(kRam, {kNop, kNop, lw(1, 0, kDevice), kNop, sw(0, 0, kDevice), csrrs(2, kCycle),
                   csrrs(3, kTime), kWfi});
  sc_start();
  EXPECT_THAT(bench.accesses,
              ElementsAre(Access{cycles(2), kRam + 8}, Access{cycles(7), kRam + 16}));
  EXPECT_EQ(port.readRegister(2), 11U);
  EXPECT_EQ(port.readRegister(3), 1U);
  EXPECT_EQ(bench.cpu.instructionsRetired(), 8U);
  EXPECT_EQ(bench.ramTransports, 1U) << "the first fetch brings DMI";
}

TEST_F(CpuTest, TheNextInstructionSeesWhatAStoreDidToAnInterrupt) {
  enableInterrupts();
  bench.put(kRam, {addi(1, 0, 1), sw(1, 0, kDevice), addi(4, 0, 1)});
  bench.put(kHandler, {csrrs(2, kMip), sw(0, 0, kDevice), csrrs(3, kMip), kWfi});
  sc_start();
  EXPECT_EQ(port.readCsr(kMepc), kRam + 8);
  EXPECT_EQ(port.readRegister(2), 0x800U);
  EXPECT_EQ(port.readRegister(3), 0U);
  EXPECT_EQ(port.readRegister(4), 0U);
}

TEST_F(CpuTest, SleepsWithoutEventsUntilAnEnabledInterrupt) {
  port.writeCsr(kMie, 0x80);
  bench.put(kRam, {kWfi, lw(1, 0, kDevice), kJumpToSelf});
  bench.software.write(true);
  sc_start(cycles(5000.5));
  EXPECT_TRUE(bench.cpu.isAsleep());
  EXPECT_EQ(bench.cpu.pc(), kRam);
  EXPECT_FALSE(sc_core::sc_pending_activity());
  bench.timer.write(true);
  sc_start(cycles(10));
  EXPECT_THAT(bench.accesses, ElementsAre(Access{cycles(5001), kRam + 4}));
}

TEST_F(CpuTest, ABusyLoopGivesWayEveryQuantum) {
  enableInterrupts();
  bench.put(kRam, {kJumpToSelf});
  bench.put(kHandler, {lw(1, 0, kDevice), kJumpToSelf});
  sc_start(cycles(2500));
  EXPECT_EQ(bench.cpu.instructionsRetired(), 3000U);
  bench.software.write(true);
  sc_start(cycles(1000));
  EXPECT_THAT(bench.accesses, ElementsAre(Access{cycles(3000), kHandler}));
}

TEST_F(CpuTest, LeavesAnInvalidatedPointerAlone) {
  bench.put(kRam, {addi(1, 1, 1), kJumpBackOne});
  sc_start(cycles(500));
  const std::vector<Word> old = std::exchange(bench.ram, std::vector<Word>(kRamBytes / 4));
  bench.put(kRam, {addi(2, 0, 7), kWfi});
  bench.offersDmi = false;
  bench.socket->invalidate_direct_mem_ptr(kRam + kRamBytes - 1, ~0ULL);
  sc_start(cycles(1000));
  EXPECT_EQ(port.readRegister(1), 500U);
  EXPECT_EQ(port.readRegister(2), 7U);
}

TEST_F(CpuTest, RunsWithNoQuantum) {
  tlm::tlm_global_quantum::instance().set(sc_core::SC_ZERO_TIME);
  bench.put(kRam, {kJumpToSelf});
  sc_start(cycles(9.5));
  EXPECT_EQ(bench.cpu.instructionsRetired(), 10U);
}

TEST_F(CpuTest, ATrapWithNoHandlerIsAnError) {
  bench.put(kRam, {kNop, sw(0, 0, 8)});
  EXPECT_THAT([] { sc_start(); }, testing::ThrowsMessage<sc_core::sc_report>(testing::HasSubstr(
                                      "store access fault at PC 0x80000004 (address 0x00000008)")));
}

TEST_F(CpuTest, ADebuggerBreaksStepsAndWatchesWithoutChangingTime) {
  const Watchpoint watch{WatchKind::Write, kDevice, 4};
  bench.put(kRam, {kNop, kNop, addi(1, 0, 5), kNop, sw(0, 0, kDevice), kWfi});
  debug({[&](const Stop&) {
           port.addBreakpoint(kRam + 8);
           port.addWatchpoint(watch);
           return Resume::Continue;
         },
         [&](const Stop&) {
           EXPECT_EQ(sc_time_stamp(), cycles(2));
           EXPECT_EQ(port.readRegister(1), 0U);
           return Resume::Step;
         },
         [&](const Stop&) {
           EXPECT_EQ(port.readRegister(1), 5U);
           return Resume::Continue;
         },
         [&](const Stop& stop) {
           EXPECT_EQ(stop.watchAddress, kDevice);
           EXPECT_TRUE(bench.accesses.empty());
           port.removeWatchpoint(watch);
           return Resume::Step;
         },
         [&](const Stop&) { return detach(); }});
  sc_start();
  EXPECT_THAT(stops, ElementsAre(std::pair(Reason::Request, 0), std::pair(Reason::Breakpoint, 8),
                                 std::pair(Reason::Step, 12), std::pair(Reason::Watchpoint, 16),
                                 std::pair(Reason::Step, 20)));
  EXPECT_THAT(bench.accesses, ElementsAre(Access{cycles(4), kRam + 16}));
}

TEST_F(CpuTest, AnotherHostThreadStopsASleepingCpu) {
  bench.put(kRam, {kWfi, kWfi});
  std::jthread user;
  debug({[](const Stop&) { return Resume::Continue; }, [&](const Stop&) { return detach(); }});
  sc_core::sc_event later;  // with no event at all, sc_start would already wait for the request
  later.notify(cycles(200));
  sc_start(cycles(100));
  ASSERT_TRUE(bench.cpu.isAsleep());
  user = std::jthread([&] { port.requestStop(); });
  sc_start();
  EXPECT_THAT(stops, ElementsAre(std::pair(Reason::Request, 0), std::pair(Reason::Request, 4)));
}

TEST_F(CpuTest, ADebuggerSeesAnUnhandledTrapAndMayMendIt) {
  bench.put(kRam, {kNop, kEcall});
  debug({[](const Stop&) { return Resume::Continue; },
         [&](const Stop& stop) {
           EXPECT_THAT(stop.message, testing::StartsWith("ecall at PC 0x80000004"));
           EXPECT_EQ(port.writeMemory(kRam, {{0x73, 0x00, 0x50, 0x10}}), 4U);  // wfi
           std::array<std::uint8_t, 8> bytes{};
           EXPECT_EQ(port.readMemory(kRam + kRamBytes - 3, bytes), 3U);
           port.setPc(kRam);
           return detach();
         }});
  sc_start();
  EXPECT_EQ(stops.back(), std::pair(Reason::UnhandledTrap, 4U));
  EXPECT_TRUE(bench.cpu.isAsleep());
}

}  // namespace
}  // namespace warploom::riscv
