// The driver and the whole GPU under stress: channels, failures, stale caches and random abuse.
#include <cstring>

#include "firmware/include/warploom/page_table.h"
#include "tests/platform/host/bench.hpp"
#include "tests/support/driver_warnings.hpp"

namespace warploom::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Program endless() {
  return {{Opcode::Bra, {}, {isa::target(0), isa::target(isa::kNoPc)}}};
}

class Device : public testing::TestWithParam<Mode> {
 protected:
  void TearDown() override { EXPECT_THAT(warnings.take(), IsEmpty()); }

  void write(std::uint32_t offset, const Words& words) const {
    device->platform.write(device->platform.context, offset, words.data(), words.size());
  }
  std::uint32_t read(std::uint32_t offset) const {
    std::uint32_t word = 0;
    device->platform.read(device->platform.context, offset, &word, 1);
    return word;
  }
  // Shows a physical address through the window, as the driver would.
  std::uint32_t reveal(std::uint64_t address) const {
    write(WL_REG_WINDOW, {device->window = address / WL_WINDOW_BYTES});
    return WL_WINDOW_OFFSET + address % WL_WINDOW_BYTES;
  }

  void expectAlive(std::uint32_t seed = 1) {
    const Words input = counting(2 * kThreads, seed);
    ASSERT_EQ(wlUpload(device, kData, input.data(), 4 * input.size()), WL_OK);
    bench.load(addIndex());
    ASSERT_EQ(bench.launch(2, kData, 5), WL_OK);
    ASSERT_EQ(bench.download<Words>(kData, input.size()), counting(input.size(), seed + 5, 2));
  }

  // Channel 3, driven without the driver and so without its invalidates.
  void startRawChannel() {
    put_ = 0;
    write(wlChannelRegister(3, WL_REG_RING_LOW), {static_cast<std::uint32_t>(ringAddress_)});
    write(wlChannelRegister(3, WL_REG_RING_WORDS), {static_cast<std::uint32_t>(ring_.size())});
    write(wlChannelRegister(3, WL_REG_CONTROL), {WL_CONTROL_RUN});
  }
  void submit(const Words& words) {
    for (const std::uint32_t word : words) ring_[put_++ % ring_.size()] = word;
    write(wlChannelRegister(3, WL_REG_RING_PUT), {static_cast<std::uint32_t>(put_ % ring_.size())});
  }
  void perform(const Words& words) {
    submit(words);
    for (int polls = 0; read(wlChannelRegister(3, WL_REG_RING_GET)) != put_; ++polls) {
      ASSERT_LT(polls, 90);
    }
  }
  template <class Fields>
  static Words packet(WlOpcode opcode, const Fields& fields, const Words& tail = {}) {
    Words words(1 + sizeof fields / 4, wlHeader(opcode, sizeof fields / 4 + tail.size()));
    std::memcpy(&words[1], &fields, sizeof fields);
    words.insert(words.end(), tail.begin(), tail.end());
    return words;
  }

  Bench bench{GetParam(), {"spa.tpcs=1", "memory.megabytes=16"}};
  WlDevice* device = bench.device;
  DriverWarnings warnings;
  std::unique_ptr<WlChannel> second = std::make_unique<WlChannel>();

 private:
  Words ring_ = Words(512);
  std::uint64_t ringAddress_ =
      device->platform.mapDma(device->platform.context, ring_.data(), 4 * ring_.size(), false);
  std::uint32_t put_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, Device, testing::Values(Mode::Timed, Mode::Fast), [](const auto& each) {
  return each.param == Mode::Timed ? "Timed" : "Fast";
});

TEST_P(Device, OneChannelsFaultLeavesTheOtherWorking) {
  ASSERT_EQ(wlOpenChannel(device, second.get()), WL_OK);
  EXPECT_EQ(wlOpenChannel(device, second.get()), WL_INVALID);
  WlFence fence = 0;
  ASSERT_EQ(wlFill(device, kUnmapped, 0, 4), WL_OK);
  ASSERT_EQ(wlFence(device, &fence), WL_OK);

  wlSelectChannel(device, second.get());
  expectAlive();
  EXPECT_EQ(wlFree(device, &bench.mapped), WL_OK);
  EXPECT_EQ(device->fault.kind, WL_FAULT_NONE);

  wlSelectChannel(device, nullptr);
  EXPECT_EQ(wlWait(device, fence), WL_FAULTED);
  EXPECT_EQ(device->fault.address, kUnmapped);
  ASSERT_EQ(wlRecover(device), WL_OK);
  expectAlive(2);
}

TEST_P(Device, ChannelsShareTheInterruptWithoutLosingIt) {
  ASSERT_EQ(wlOpenChannel(device, second.get()), WL_OK);
  WlFence fence = 0;
  ASSERT_EQ(wlFill(device, kData, 0, 4), WL_OK);
  ASSERT_EQ(wlFence(device, &fence), WL_OK);
  wlSelectChannel(device, second.get());
  expectAlive();
  wlSelectChannel(device, nullptr);
  device->platform.waitForInterrupt = [](void*) {
    ADD_FAILURE() << "the wait slept for an interrupt that had been acknowledged";
    return false;
  };
  EXPECT_EQ(wlWait(device, fence), WL_OK);
}

TEST_P(Device, CodeAndMappingsChangedOnOneChannelAreFreshOnAnother) {
  ASSERT_EQ(wlOpenChannel(device, second.get()), WL_OK);
  wlSelectChannel(device, second.get());
  expectAlive();
  wlSelectChannel(device, nullptr);
  bench.load(withIndex({{Opcode::St, {}, {isa::memory(OperandKind::Global, 1), reg(0)}}}));
  ASSERT_EQ(wlFree(device, &bench.data), WL_OK);
  ASSERT_EQ(wlFree(device, &bench.mapped), WL_OK);
  ASSERT_EQ(wlMapHost(device, &bench.mapped, kData, bench.page.get(), sizeof(HostPage)), WL_OK);
  wlSelectChannel(device, second.get());
  ASSERT_EQ(bench.launch(1, kData), WL_OK);
  ASSERT_EQ(wlFinish(device), WL_OK);
  EXPECT_EQ(bench.page->words[63], 63);
}

TEST_P(Device, AResetEndsAHungKernelAndKeepsBuffersAndChannels) {
  ASSERT_EQ(wlOpenChannel(device, second.get()), WL_OK);
  ASSERT_EQ(wlFill(device, kData + 4096, 42, 4), WL_OK);
  bench.load(endless());
  WlFence fence = 0;
  ASSERT_EQ(bench.launch(100, 0), WL_OK);
  ASSERT_EQ(wlFence(device, &fence), WL_OK);
  for (int i = 0; i < 120; ++i) ASSERT_EQ(wlPoll(device, fence), WL_NOT_READY);
  ASSERT_EQ(wlReset(device), WL_OK);
  EXPECT_EQ(wlPoll(device, fence), WL_OK);
  expectAlive();
  wlSelectChannel(device, second.get());
  EXPECT_EQ(bench.download<Words>(kData + 4096, 1), Words{42});
}

TEST_P(Device, TheDriverSurvivesEachInjectedFailure) {
  std::uint32_t word = 0;
  wlInject(device, WL_INJECT_DMA_ERROR);
  EXPECT_EQ(wlDownload(device, &word, kData, 4), WL_FAULTED);
  EXPECT_EQ(device->fault.kind, WL_FAULT_BUS_ERROR);
  EXPECT_TRUE(device->fault.isWrite);
  ASSERT_EQ(wlRecover(device), WL_OK);

  wlInject(device, WL_INJECT_LOST_INTERRUPT);
  expectAlive();
  EXPECT_EQ(read(WL_REG_INJECT), 0);

  wlInject(device, WL_INJECT_HANG);
  ASSERT_EQ(wlFill(device, kData, 0, 4), WL_OK);
  EXPECT_EQ(wlFinish(device), WL_HUNG);
  ASSERT_EQ(wlReset(device), WL_OK);
  expectAlive(2);
}

TEST_P(Device, AStaleTranslationIsExplainedWhenItIsUsed) {
  startRawChannel();
  bench.load(addIndex());
  bench.packet.gridX = 1;
  const Words launch = packet(WL_PACKET_LAUNCH, bench.packet, {kData, 1});
  perform(launch);

  std::uint64_t table = device->capabilities.memoryBytes - WL_PAGE_TABLE_BYTES;
  for (const unsigned level : {3, 2}) {
    table = read(reveal(wl_pte_location(table, level, kData))) & WL_PTE_ADDRESS;
  }
  write(reveal(wl_pte_location(table, 1, kData)), {0});
  perform(packet(WL_PACKET_FILL, WlFillPacket{kMapped, 4, 0}));
  EXPECT_THAT(warnings.take(), IsEmpty());
  perform(launch);
  EXPECT_THAT(warnings.take(), ElementsAre(AllOf(StartsWith("missing-tlb-invalidate: LAUNCH"),
                                                 HasSubstr("0x20000000"))));

  perform(packet(WL_PACKET_INVALIDATE, WlInvalidatePacket{WL_INVALIDATE_TLBS}));
  ASSERT_EQ(wlFill(device, kData, 0, 4), WL_OK);
  EXPECT_EQ(wlFinish(device), WL_FAULTED);
}

TEST_P(Device, ChangedCodeAndConstantsAreExplainedUnlessInvalidated) {
  startRawChannel();
  bench.load({{Opcode::Exit}, {Opcode::Exit}});
  bench.packet.gridX = 1;
  bench.packet.constants = kData;
  bench.packet.constantsBytes = 200;
  const auto launchAfterChanging = [&](std::uint64_t physical, std::uint32_t caches) {
    write(reveal(physical), {read(reveal(physical)) + 1});
    perform(packet(WL_PACKET_INVALIDATE, WlInvalidatePacket{caches}));
    perform(packet(WL_PACKET_LAUNCH, bench.packet, {0, 0}));
    return warnings.take();
  };
  EXPECT_THAT(launchAfterChanging(bench.data.physical, 0), IsEmpty());
  EXPECT_THAT(launchAfterChanging(bench.data.physical + 200, 0), IsEmpty());
  EXPECT_THAT(launchAfterChanging(bench.data.physical + 196, WL_INVALIDATE_INSTRUCTIONS),
              ElementsAre(AllOf(StartsWith("missing-data-invalidate"), HasSubstr("0x200000c4"))));
  EXPECT_THAT(launchAfterChanging(bench.data.physical, WL_INVALIDATE_DATA), IsEmpty());
  EXPECT_THAT(
      launchAfterChanging(bench.code.physical + 8, WL_INVALIDATE_DATA),
      ElementsAre(AllOf(StartsWith("missing-instruction-invalidate"), HasSubstr("0x10000008"))));
  EXPECT_THAT(launchAfterChanging(bench.code.physical + 8, WL_INVALIDATE_INSTRUCTIONS), IsEmpty());
}

class Fuzz : public Device {
 protected:
  std::uint32_t anyWord() { return static_cast<std::uint32_t>(random_()) >> below(32); }
  std::uint32_t below(std::size_t limit) { return random_() % limit; }
  std::uint64_t anyLength() { return random_() >> (below(2) == 0 ? below(64) : 50); }
  std::uint64_t anyAddress() {
    const std::array<std::uint64_t, 6> bases{
        kCode, kData, kData, kMapped, bench.mapped.physical, anyLength()};
    return bases.at(below(bases.size())) + below(4096);
  }

  // A real kernel with bits flipped, mostly where the instruction stays legal.
  void loadRandomCode() {
    std::vector<std::uint64_t> code;
    for (const auto& instruction : below(8) == 0 ? endless() : addIndex())
      isa::encode(instruction, code);
    for (unsigned flips = below(60); flips > 0; --flips) {
      const std::size_t at = below(code.size());
      const std::uint64_t bit = std::uint64_t{1} << below(64);
      code[at] ^= bit;
      if (!isa::decode(std::span(code).subspan(at)) && below(100) != 0) code[at] ^= bit;
    }
    ASSERT_EQ(wlUploadCode(device, kCode, code.data(), code.size()), WL_OK);
    bench.packet.codeWords = code.size();
  }

  Words anyLaunch() {
    WlLaunchPacket launch = bench.packet;
    launch.gridX = 1 + below(below(4) == 0 ? 65535 : 4);
    launch.gridY = below(4) == 0 ? 65535 : 1;
    launch.blockX = 1 + below(64);
    launch.registers = below(4) == 0 ? below(8) : 124;
    launch.constants = launch.local = launch.globals = anyAddress() & ~std::uint64_t{255};
    launch.constantsBytes = below(65537);
    launch.localBytes = 4 * below(64);
    return packet(WL_PACKET_LAUNCH, launch, {kData, anyWord()});
  }

  Words anyPacket() {
    switch (below(8)) {
      case 0:
        return packet(WL_PACKET_COPY,
                      WlCopyPacket{anyAddress(), anyAddress(), anyLength(), below(2), below(2)});
      case 1: return packet(WL_PACKET_FILL, WlFillPacket{anyAddress(), anyLength(), random_()});
      case 2: return packet(WL_PACKET_TIMESTAMP, WlTimestampPacket{anyAddress()});
      case 3: return packet(WL_PACKET_INVALIDATE, WlInvalidatePacket{below(9)});
      case 4: return packet(WL_PACKET_FENCE, WlFencePacket{anyWord()});
      default: return anyLaunch();
    }
  }

  // The native host ends the simulation at a refused access, so these are all writable.
  void writeAnyRegister() {
    constexpr std::array kRegisters{WL_REG_RESET,
                                    WL_REG_INJECT,
                                    WL_REG_INTERRUPT_STATUS,
                                    WL_REG_INTERRUPT_ENABLE,
                                    WL_REG_PAGE_TABLE_LOW,
                                    WL_REG_PAGE_TABLE_HIGH,
                                    WL_REG_CONTROL,
                                    WL_REG_RING_LOW,
                                    WL_REG_RING_HIGH,
                                    WL_REG_RING_WORDS,
                                    WL_REG_RING_PUT};
    const WlRegister name = kRegisters.at(below(kRegisters.size()));
    write(wlChannelRegister(name >= WL_REG_CONTROL ? below(WL_CHANNELS) : 0, name), {anyWord()});
  }

  void abuse() {
    const std::uint64_t tables =
        device->capabilities.memoryBytes - WL_PAGE_TABLE_BYTES * (1 + below(6));
    const std::uint32_t action = below(10);
    if (action < 2) return writeAnyRegister();
    if (action == 2)
      return write(reveal(below(2) == 0 ? tables : 8 * below(1024)), {anyWord(), below(2)});
    if (read(wlChannelRegister(3, WL_REG_FAULT_KIND)) != WL_FAULT_NONE) {
      write(wlChannelRegister(3, WL_REG_CONTROL), {0});
      write(wlChannelRegister(3, WL_REG_RING_PUT), {0});
      startRawChannel();
    }
    Words words = anyPacket();
    if (below(5) == 0) words[below(words.size())] = anyWord();
    submit(words);
    for (unsigned reads = below(4); reads > 0; --reads) read(WL_REG_ID);  // lets time pass
  }

  // Since the page tables may be ruined, the driver starts afresh.
  void reopen() {
    const WlPlatform platform = device->platform;
    ASSERT_EQ(wlOpen(device, &platform), WL_OK);
    ASSERT_EQ(wlAllocate(device, &bench.code, kCode, 4096), WL_OK);
    ASSERT_EQ(wlAllocate(device, &bench.data, kData, WL_LARGE_PAGE_BYTES), WL_OK);
    ASSERT_EQ(wlMapHost(device, &bench.mapped, kMapped, bench.page.get(), sizeof(HostPage)), WL_OK);
  }

 private:
  // Fixed, unless --gtest_random_seed asks for another.
  std::mt19937_64 random_{static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed))};
};

INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::Values(Mode::Timed, Mode::Fast), [](const auto& each) {
  return each.param == Mode::Timed ? "Timed" : "Fast";
});

TEST_P(Fuzz, AResetAlwaysBringsTheDeviceBack) {
  constexpr unsigned kRounds = 200;
  unsigned kernels = 0;
  bench.host.gpu().kernelStarted().attach([&](const auto&) { ++kernels; });
  for (unsigned round = 0; round < kRounds; ++round) {
    loadRandomCode();
    startRawChannel();
    for (unsigned steps = 1 + below(20); steps > 0; --steps) abuse();
    ASSERT_NO_FATAL_FAILURE(reopen()) << round;
    warnings.take();
    ASSERT_NO_FATAL_FAILURE(expectAlive(round)) << round;
    ASSERT_THAT(warnings.take(), IsEmpty()) << round;
  }
  EXPECT_GT(kernels, kRounds + kRounds / 2);  // random ones did run
}

}  // namespace
}  // namespace warploom::test
