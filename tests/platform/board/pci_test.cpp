// Against the PCI Local Bus Specification, with plain memory in the GPU's place.
#include "platform/board/pci_function.hpp"
#include "tests/platform/board/bench.hpp"

namespace warploom::board {
namespace {

using sc_core::sc_report_handler;

constexpr std::uint64_t kFunction = 0x3000'8000, kCommand = kFunction + 4, kStatus = kFunction + 6,
                        kBar0 = kFunction + 0x10, kBar1 = kFunction + 0x14;
constexpr unsigned kMemorySpace = 2, kBusMaster = 4, kInterruptDisable = 0x400;
constexpr const char* kUnclaimed = "/warploom/driver/unclaimed-access";
constexpr const char* kNoMastering = "/warploom/driver/dma-without-bus-mastering";

class Pci : public Bench {
 protected:
  Pci() {
    bus.map(kEcam, Bus::Kind::Device, pci.ecam);
    bus.map(kPciWindow, Bus::Kind::Device, pci.window);
    pci.upstream.bind(bus.dma);
    pci.registers.bind(gpu.socket);
    dma.socket.bind(pci.dma);
    pci.interrupt.bind(request);
    pci.inta.out.bind(inta);
    pci.reset.out.bind(reset);
  }

  static void allow(const char* warning) {
    sc_report_handler::set_actions(warning, sc_core::SC_DO_NOTHING);
  }

  PciFunction pci{"pci"};
  Ram gpu{"gpu", 0x20000};
  sc_core::sc_signal<bool> request, inta, reset;
};

TEST_F(Pci, HasOneFunctionWithAType0Header) {
  run([&] {
    for (const std::uint64_t absent : {0x3000'0000, 0x3000'9000, 0x3001'0000, 0x3010'8000}) {
      cpu.write(absent, 0);
      EXPECT_EQ(cpu.read(absent), 0xffff'ffff);
    }
    cpu.write(kFunction, 0);
    EXPECT_EQ(cpu.read(kFunction), WL_PCI_DEVICE_ID << 16 | WL_PCI_VENDOR_ID);
    EXPECT_EQ(cpu.read(kFunction + 8), WL_PCI_CLASS << 8 | WL_PCI_REVISION);
    EXPECT_EQ(cpu.read(kFunction + 0x0e, 1), 0);
    cpu.write(kFunction + 0x3c, 0xffff'ff21);
    EXPECT_EQ(cpu.read(kFunction + 0x3c), 0x0121);
    cpu.write(kFunction + 0x100, 1);
    EXPECT_EQ(cpu.read(kFunction + 0x100), 0);
    EXPECT_EQ(cpu.tryRead(kFunction + 2), tlm::TLM_BURST_ERROR_RESPONSE);
  });
}

TEST_F(Pci, BarsShowTheirSizes) {
  run([&] {
    for (unsigned bar = 0; bar < 6; ++bar) {
      cpu.write(kBar0 + 4 * bar, 0xffff'ffff);
      EXPECT_EQ(cpu.read(kBar0 + 4 * bar), bar < 2 ? 0xffff'0000 : 0);
    }
  });
}

TEST_F(Pci, BarsAnswerWhereTheyAreOnceEnabled) {
  allow(kUnclaimed);
  gpu.contents()[8] = 1;
  gpu.contents()[0x10008] = 2;
  run([&] {
    cpu.write(kBar0, 0x4005'0000);
    cpu.write(kBar1, 0x4002'0000);
    EXPECT_EQ(cpu.read(0x4005'0008), 0xffff'ffff);
    cpu.write(kCommand, kMemorySpace, 2);
    EXPECT_EQ(cpu.read(0x4005'0008), 1);
    EXPECT_EQ(cpu.read(0x4002'0008), 2);
    cpu.write(kBar0, 0x7fff'0000);
    cpu.write(0x4005'0008, 9);
    EXPECT_EQ(cpu.peek(0x7fff'0008), 1);
    tlm::tlm_dmi dmi;
    EXPECT_FALSE(cpu.askForDmi(0x7fff'0008, dmi));
  });
  EXPECT_EQ(sc_report_handler::get_count(kUnclaimed), 2);
}

TEST_F(Pci, APollingLoopGetsFiveWarnings) {
  allow(kUnclaimed);
  run([&] {
    for (int i = 0; i < 50; ++i) EXPECT_EQ(cpu.read(0x4000'0100), 0xffff'ffff);
  });
  EXPECT_EQ(sc_report_handler::get_count(kUnclaimed), 5);
}

TEST_F(Pci, DmaNeedsBusMastering) {
  allow(kNoMastering);
  run([&] {
    Access access(tlm::TLM_WRITE_COMMAND, 0x8000'0000, 4, 7);
    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_core::sc_time delay;
    tlm::tlm_dmi dmi;
    EXPECT_EQ(dma.socket->nb_transport_fw(access, phase, delay), tlm::TLM_COMPLETED);
    EXPECT_TRUE(access.is_response_error());
    EXPECT_EQ(dma.send(access), tlm::TLM_GENERIC_ERROR_RESPONSE);
    EXPECT_FALSE(dma.askForDmi(0x8000'0000, dmi));
    EXPECT_EQ(cpu.read(0x8000'0000), 0);

    cpu.write(kCommand, kBusMaster, 2);
    dma.write(0x8000'0000, 7);
    EXPECT_EQ(cpu.read(0x8000'0000), 7);
    EXPECT_TRUE(dma.askForDmi(0x8000'0000, dmi));
    dma.invalidated.clear();
    cpu.write(kCommand, 0, 2);
    EXPECT_THAT(dma.invalidated, testing::ElementsAre(testing::Pair(0, ~0ULL)));
  });
  EXPECT_EQ(sc_report_handler::get_count(kNoMastering), 1);
}

TEST_F(Pci, InterruptDisableMasksThePinAndNotTheStatus) {
  run([&] {
    request = true;
    settle();
    EXPECT_TRUE(inta.read());
    cpu.write(kCommand, kInterruptDisable);
    EXPECT_FALSE(inta.read());
    EXPECT_EQ(cpu.read(kStatus, 2) & 8, 8);
    cpu.write(kCommand, 0);
    EXPECT_TRUE(inta.read());
    request = false;
    settle();
    EXPECT_FALSE(inta.read());
    EXPECT_EQ(cpu.read(kStatus, 2) & 8, 0);
  });
}

TEST_F(Pci, FunctionLevelResetPulsesTheGpusResetAndClearsTheHeader) {
  bool wasReset = false;
  dma.script = [&] {
    sc_core::wait(reset.posedge_event());
    wasReset = true;
  };
  run([&] {
    cpu.write(kBar0, 0x4000'0000);
    cpu.write(kCommand, kMemorySpace | kBusMaster);
    const std::uint64_t capability = kFunction + cpu.read(kFunction + 0x34, 1);
    EXPECT_EQ(cpu.read(capability), 0x0306'0013);
    EXPECT_FALSE(wasReset);
    cpu.write(capability + 4, 1, 1);
    EXPECT_TRUE(wasReset);
    EXPECT_FALSE(reset.read());
    EXPECT_EQ(cpu.read(kBar0), 0);
    EXPECT_EQ(cpu.read(kCommand, 2), 0);
  });
}

}  // namespace
}  // namespace warploom::board
