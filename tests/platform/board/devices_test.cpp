// Against the 16550's data sheet, and the specifications of the ACLINT and the PLIC.
#include "platform/board/clint.hpp"
#include "platform/board/plic.hpp"
#include "platform/board/uart.hpp"
#include "tests/platform/board/bench.hpp"

namespace warploom::board {
namespace {

using sc_core::SC_NS;
using sc_core::sc_time;
using testing::ElementsAre;
using testing::Pair;

constexpr std::uint64_t kMtimecmp = 0x0200'4000, kMtime = 0x0200'bff8;
constexpr std::uint64_t kPriority = 0x0c00'0000, kPending = 0x0c00'1000, kEnable = 0x0c00'2000,
                        kThreshold = 0x0c20'0000, kClaim = 0x0c20'0004;
enum UartRegister { kData, kIer, kIir, kFcr = kIir, kLcr, kMcr, kLsr, kMsr, kScr };

class Devices : public Bench {
 protected:
  Devices() {
    dma.socket.bind(bus.dma);
    bus.map(kClint, Bus::Kind::Device, clint.socket);
    bus.map(kPlic, Bus::Kind::Device, plic.socket);
    bus.map(kUart, Bus::Kind::Device, uart.socket);
    clint.software.out.bind(software);
    clint.timer.out.bind(timer);
    plic.interrupt.out.bind(external);
    uart.interrupt.out.bind(serial);
    plic.connect(3, source3);
    plic.connect(33, source33);
    uart.transmitted.attach([this](char byte) { sent += byte; });
  }

  std::uint64_t get(UartRegister name) { return cpu.read(0x1000'0000 + name, 1); }
  void put(UartRegister name, std::uint64_t value) { cpu.write(0x1000'0000 + name, value, 1); }

  Clint clint{"clint"};
  Plic plic{"plic"};
  Uart uart{"uart"};
  sc_core::sc_signal<bool> software, timer, external, serial, source3, source33;
  std::string sent;
};

TEST_F(Devices, BusRefusesWhatNoDeviceHolds) {
  run([&] {
    EXPECT_EQ(cpu.read(0x87ff'fffc), 0);
    EXPECT_EQ(cpu.tryRead(0x87ff'fffe), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(cpu.tryRead(0), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(cpu.tryRead(kMtimecmp + 8), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(cpu.tryRead(0x1000'0000, 4), tlm::TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(dma.tryRead(kMtime), tlm::TLM_ADDRESS_ERROR_RESPONSE);
  });
}

TEST_F(Devices, NonBlockingDmaHonoursByteEnables) {
  run([&] {
    cpu.write(0x8000'0010, 0x11223344);
    std::array<unsigned char, 2> enables{TLM_BYTE_ENABLED, TLM_BYTE_DISABLED};
    Access access(tlm::TLM_WRITE_COMMAND, 0x8000'0010, 4, 0xaabbccdd);
    access.set_byte_enable_ptr(enables.data());
    access.set_byte_enable_length(enables.size());
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_time delay;
    EXPECT_EQ(dma.socket->nb_transport_fw(access, phase, delay), tlm::TLM_COMPLETED);
    EXPECT_EQ(cpu.peek(0x8000'0010), 0x11bb33dd);
    access.set_address(kMtimecmp);
    EXPECT_EQ(cpu.send(access), tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  });
}

TEST_F(Devices, BusTranslatesDmi) {
  run([&] {
    tlm::tlm_dmi dmi;
    ASSERT_TRUE(cpu.askForDmi(0x8000'1234, dmi));
    EXPECT_EQ(dmi.get_start_address(), 0x8000'0000);
    EXPECT_EQ(dmi.get_end_address(), 0x87ff'ffff);
    dmi.get_dmi_ptr()[5] = 42;
    EXPECT_EQ(dma.read(0x8000'0005, 1), 42);

    EXPECT_FALSE(cpu.askForDmi(kMtime, dmi));
    EXPECT_EQ(dmi.get_start_address(), 0x0200'0000);
    EXPECT_EQ(dmi.get_end_address(), 0x0200'ffff);

    ram.socket->invalidate_direct_mem_ptr(0x10, ~0ULL);
    EXPECT_THAT(cpu.invalidated, ElementsAre(Pair(0x8000'0010, 0x87ff'ffff)));
    EXPECT_EQ(dma.invalidated, cpu.invalidated);
  });
}

TEST_F(Devices, TimerFiresOnItsTickAndNoSooner) {
  run([&] {
    cpu.write(kMtimecmp, 50);
    sc_core::wait(sc_time(4999, SC_NS) - sc_core::sc_time_stamp());
    EXPECT_FALSE(timer.read());
    sc_core::wait(timer.posedge_event());
    EXPECT_EQ(sc_core::sc_time_stamp(), sc_time(5000, SC_NS));
    EXPECT_EQ(cpu.read(kMtime, 8), 50);

    cpu.write(kMtimecmp + 4, 1);
    EXPECT_EQ(cpu.read(kMtimecmp, 8), 0x1'0000'0032);
    EXPECT_FALSE(timer.read());
    cpu.write(kMtime + 4, 1);
    EXPECT_TRUE(timer.read());
  });
}

TEST_F(Devices, ATimerThatIsOffSchedulesNothing) {
  run([&] {
    cpu.write(kMtimecmp, 1000);
    cpu.write(kMtimecmp, ~0ULL, 8);
  });
  EXPECT_LT(sc_core::sc_time_stamp(), sc_time(100, SC_NS));
  EXPECT_FALSE(timer.read());
}

TEST_F(Devices, SoftwareInterruptIsOneBit) {
  run([&] {
    cpu.write(0x0200'0000, 0xff);
    EXPECT_TRUE(software.read());
    EXPECT_EQ(cpu.read(0x0200'0000), 1);
    cpu.write(0x0200'0000, 2);
    EXPECT_FALSE(software.read());
  });
}

TEST_F(Devices, PlicNeedsAnEnableAndAPriorityAboveTheThreshold) {
  run([&] {
    source33 = true;
    cpu.write(kPriority + 4 * 33, 2);
    EXPECT_EQ(cpu.read(kPending + 4), 2);
    EXPECT_EQ(cpu.read(kClaim), 0);
    cpu.write(kThreshold, 2);
    cpu.write(kEnable + 4, 2);
    EXPECT_FALSE(external.read());
    cpu.write(kThreshold, 1);
    EXPECT_TRUE(external.read());
    cpu.write(kPriority + 4 * 33, 0);
    EXPECT_FALSE(external.read());
    EXPECT_EQ(cpu.read(kClaim), 0);
  });
}

TEST_F(Devices, PlicClaimsInOrderAndWaitsForCompletion) {
  run([&] {
    source3 = true;
    source33 = true;
    cpu.write(kEnable, 8);
    cpu.write(kEnable + 4, 2);
    cpu.write(kPriority + 4 * 3, 1);
    cpu.write(kPriority + 4 * 33, 1);
    EXPECT_EQ(cpu.peek(kClaim), 3);
    cpu.write(kPriority + 4 * 33, 2);
    EXPECT_EQ(cpu.read(kClaim), 33);
    EXPECT_EQ(cpu.read(kClaim), 3);
    EXPECT_FALSE(external.read());

    source3 = false;
    settle();
    cpu.write(kClaim, 3);
    cpu.write(kClaim, 1000);
    EXPECT_FALSE(external.read());
    cpu.write(kClaim, 33);
    EXPECT_TRUE(external.read());
    source33 = false;
    settle();
    EXPECT_EQ(cpu.read(kClaim), 33);
  });
}

TEST_F(Devices, UartResetsAndTransmitsPastItsDivisorLatch) {
  run([&] {
    EXPECT_EQ(get(kIir), 0x01);
    EXPECT_EQ(get(kLsr), 0x60);
    put(kLcr, 0x80);
    put(kData, 12);
    put(kIer, 1);
    EXPECT_EQ(get(kData), 12);
    put(kLcr, 0x03);
    EXPECT_EQ(get(kIer), 0);
    put(kData, 'A');
    put(kScr, 0x5a);
    EXPECT_EQ(get(kScr), 0x5a);
    EXPECT_EQ(sent, "A");
  });
}

TEST_F(Devices, UartRanksItsInterrupts) {
  run([&] {
    EXPECT_EQ(uart.room(), 0);
    put(kFcr, 0x41);  // triggers at 4 bytes
    put(kIer, 0x07);
    EXPECT_EQ(uart.room(), 16);
    uart.receive("abc");
    EXPECT_EQ(get(kIir), 0xcc);
    uart.receive("defghijklmnopq");
    EXPECT_EQ(get(kIir), 0xc6);
    EXPECT_EQ(get(kLsr), 0x63);
    EXPECT_EQ(get(kIir), 0xc4);
    EXPECT_EQ(cpu.peek(0x1000'0000, 1), 'a');
    EXPECT_EQ(get(kData), 'a');
    EXPECT_EQ(get(kData), 'b');
    put(kFcr, 0x03);
    EXPECT_TRUE(serial.read());
    EXPECT_EQ(get(kIir), 0xc2);
    EXPECT_EQ(get(kIir), 0xc1);
    EXPECT_FALSE(serial.read());
  });
}

TEST_F(Devices, UartLoopsBack) {
  run([&] {
    put(kMcr, 0x1a);  // RTS and OUT2, so DSR falls
    EXPECT_EQ(get(kMsr), 0x92);
    EXPECT_EQ(get(kMsr), 0x90);
    put(kData, 'x');
    put(kData, 'y');
    EXPECT_EQ(get(kLsr), 0x63);
    EXPECT_EQ(get(kData), 'y');
    EXPECT_EQ(sent, "");
  });
}

}  // namespace
}  // namespace warploom::board
