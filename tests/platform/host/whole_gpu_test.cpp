// The driver on the whole GPU, in both modes.
#include "tests/platform/host/bench.hpp"

namespace warploom::test {
namespace {

class BothModes : public testing::TestWithParam<Mode> {
 protected:
  Bench bench{GetParam()};
  WlDevice* device = bench.device;
};

INSTANTIATE_TEST_SUITE_P(, BothModes, testing::Values(Mode::Timed, Mode::Fast),
                         [](const auto& each) {
                           return each.param == Mode::Timed ? "Timed" : "Fast";
                         });

TEST_P(BothModes, CopiesAtOddAlignmentsTouchOnlyTheirRange) {
  // Across the edge between the large page and the small ones.
  constexpr std::uint64_t kBase = kData + 0x20'0000 - 4096;
  constexpr std::size_t kArea = 16384;
  Bytes expected(kArea);
  for (const std::size_t length : {1, 127, 128, 129, 5003}) {
    for (const std::size_t skew : {0, 1, 77, 127}) {
      const Bytes source = noise(length + 16);
      ASSERT_EQ(wlUpload(device, kBase + skew, &source[skew % 16], length), WL_OK);
      std::copy_n(&source[skew % 16], length, &expected[skew]);
      ASSERT_EQ(wlCopy(device, kBase + 8195, kBase + skew, length), WL_OK);
      std::copy_n(&expected[skew], length, &expected[8195]);
      ASSERT_EQ(bench.download<Bytes>(kBase, kArea), expected) << length << " at " << skew;
    }
  }
  Bytes guarded(302, 0xee);
  ASSERT_EQ(wlDownload(device, &guarded[1], kBase + 3, 300), WL_OK);
  EXPECT_TRUE(std::equal(&guarded[1], &guarded[301], &expected[3]));
  EXPECT_EQ(guarded.front(), 0xee);
  EXPECT_EQ(guarded.back(), 0xee);
}

TEST_P(BothModes, AFillStartsItsPatternAtItsFirstByte) {
  constexpr std::uint64_t kBase = kData + 0x20'0000;
  ASSERT_EQ(wlFill(device, kBase + 3, 0x04030201, 9001), WL_OK);
  Bytes expected(9010);
  for (unsigned i = 0; i < 9001; ++i) expected[3 + i] = 1 + i % 4;
  EXPECT_EQ(bench.download<Bytes>(kBase, expected.size()), expected);
}

TEST_P(BothModes, AKernelRunsOnVideoAndOnHostMemory) {
  bench.load(addIndex());
  ASSERT_EQ(bench.launch(200, kData, 7), WL_OK);
  ASSERT_EQ(bench.launch(16, kMapped, 9), WL_OK);
  EXPECT_EQ(bench.download<Words>(kData, 200 * kThreads), counting(200 * kThreads, 7));
  EXPECT_THAT(bench.page->words, testing::ElementsAreArray(counting(1024, 9)));
  EXPECT_EQ(bench.host.gpu().counters().total[Counter::Blocks], 216);
}

TEST_P(BothModes, AtomicsOnHostMemoryLoseNothing) {
  bench.load({{Opcode::Mov, {reg(1)}, {argument(0)}},
              {Opcode::Mov, {reg(2)}, {immediate(3)}},
              {Opcode::Atom,
               {reg(0)},
               {isa::memory(OperandKind::Global, 1), reg(2), reg(isa::kZeroRegister)}},
              {Opcode::Exit}});
  ASSERT_EQ(bench.launch(16, kMapped + 4), WL_OK);
  ASSERT_EQ(wlFinish(device), WL_OK);
  EXPECT_THAT(std::span(bench.page->words).first(3), testing::ElementsAre(0, 3 * 16 * kThreads, 0));
}

TEST_P(BothModes, NewCodeReplacesOldAtTheSameAddress) {
  for (const std::uint32_t value : {11, 22}) {
    bench.load(withIndex({{Opcode::Mov, {reg(2)}, {immediate(value)}},
                          {Opcode::St, {}, {isa::memory(OperandKind::Global, 1), reg(2)}}}));
    ASSERT_EQ(bench.launch(1, kData), WL_OK);
    EXPECT_EQ(bench.download<Words>(kData, kThreads), Words(kThreads, value));
  }
}

TEST_P(BothModes, LocalMemoryGrowsWithTheLaunches) {
  for (const std::uint32_t bytes : {4, 1024}) {
    const isa::Operand last = isa::memory(OperandKind::Local, isa::kZeroRegister, bytes - 4);
    bench.load(withIndex({{Opcode::Iadd, {reg(0)}, {reg(0), argument(1)}},
                          {Opcode::St, {}, {last, reg(0)}},
                          {Opcode::Ld, {reg(2)}, {last}},
                          {Opcode::St, {}, {isa::memory(OperandKind::Global, 1), reg(2)}}}));
    bench.packet.localBytes = bytes;
    ASSERT_EQ(bench.launch(128, kData, bytes), WL_OK);
    EXPECT_EQ(bench.download<Words>(kData, 128 * kThreads), counting(128 * kThreads, bytes));
  }
}

TEST_P(BothModes, AKernelsFaultIsReportedAndRecoveredFrom) {
  bench.load(addIndex());
  WlFence before = 0;
  ASSERT_EQ(bench.launch(1, kData, 5), WL_OK);
  ASSERT_EQ(wlFence(device, &before), WL_OK);
  // Only the last block leaves the buffer.
  ASSERT_EQ(bench.launch(40, kData + kDataBytes - 39 * kThreads * 4), WL_OK);
  ASSERT_EQ(bench.launch(1, kData, 100), WL_OK);

  ASSERT_EQ(wlFinish(device), WL_FAULTED);
  EXPECT_EQ(device->fault.kind, WL_FAULT_UNMAPPED);
  EXPECT_EQ(device->fault.packet, WL_PACKET_LAUNCH);
  EXPECT_EQ(device->fault.address, kData + kDataBytes + 4 * device->fault.thread);
  EXPECT_FALSE(device->fault.isWrite);
  EXPECT_EQ(device->fault.blockX, 39);
  EXPECT_EQ(wlPoll(device, before), WL_OK);
  EXPECT_EQ(bench.launch(1, kData), WL_FAULTED);

  ASSERT_EQ(wlRecover(device), WL_OK);
  ASSERT_EQ(bench.launch(1, kData, 1), WL_OK);
  EXPECT_EQ(bench.download<Words>(kData, kThreads), counting(kThreads, 6, 2));
}

TEST_P(BothModes, ACopyFaultsAtItsFirstUnmappedByte) {
  const Bytes source = noise(20000);
  ASSERT_EQ(wlUpload(device, kData + kDataBytes - 1001, source.data(), source.size()), WL_FAULTED);
  EXPECT_EQ(device->fault.kind, WL_FAULT_UNMAPPED);
  EXPECT_EQ(device->fault.packet, WL_PACKET_COPY);
  EXPECT_EQ(device->fault.address, kData + kDataBytes);
  EXPECT_TRUE(device->fault.isWrite);

  ASSERT_EQ(wlRecover(device), WL_OK);
  ASSERT_EQ(wlCopy(device, kData, kUnmapped + 5, ~std::uint64_t{0}), WL_OK);
  ASSERT_EQ(wlFinish(device), WL_FAULTED);
  EXPECT_EQ(device->fault.address, kUnmapped + 5);
  EXPECT_FALSE(device->fault.isWrite);
}

TEST_P(BothModes, FreedMemoryIsOutOfReach) {
  bench.load(addIndex());
  for (WlBuffer* buffer : {&bench.data, &bench.mapped}) {
    const std::uint64_t address = buffer->address;
    ASSERT_EQ(bench.launch(1, address), WL_OK);
    ASSERT_EQ(wlFree(device, buffer), WL_OK);
    ASSERT_EQ(bench.launch(1, address), WL_OK);
    EXPECT_EQ(wlFinish(device), WL_FAULTED);
    EXPECT_EQ(device->fault.kind, WL_FAULT_UNMAPPED);
    ASSERT_EQ(wlRecover(device), WL_OK);
  }
}

TEST_P(BothModes, DmaReachesOnlyWhatWasMappedForIt) {
  // The page tables still lead to the page.
  device->platform.unmapDma(device->platform.context, bench.mapped.physical);
  ASSERT_EQ(wlFill(device, kMapped, 1, 64), WL_OK);
  ASSERT_EQ(wlFinish(device), WL_FAULTED);
  EXPECT_EQ(device->fault.kind, WL_FAULT_BUS_ERROR);
  EXPECT_EQ(bench.page->words[0], 0);
}

TEST_P(BothModes, DmaKeepsToARangesLengthAndDirection) {
  const WlPlatform& platform = device->platform;
  const std::uint64_t readOnly = platform.mapDma(platform.context, bench.page.get(), 64, false);
  const std::uint64_t writable = platform.mapDma(platform.context, bench.page.get(), 64, true);
  // The driver never asks for such copies, so its packet is changed before the GPU can read it.
  const auto copy = [&](std::uint64_t to, std::uint64_t from, std::uint64_t bytes) {
    EXPECT_EQ(wlRecover(device), WL_OK);
    EXPECT_EQ(wlCopy(device, to, from, bytes), WL_OK);
    std::fill_n(&device->first.ring[device->first.put - 2], 2, WL_SPACE_BUS);
    wlFinish(device);
    return device->fault.kind;
  };
  EXPECT_EQ(copy(writable + 32, readOnly, 32), WL_FAULT_NONE);
  EXPECT_EQ(copy(readOnly + 32, writable, 32), WL_FAULT_BUS_ERROR);
  EXPECT_EQ(copy(writable + 33, readOnly, 32), WL_FAULT_BUS_ERROR);
  EXPECT_EQ(copy(writable, readOnly + 33, 32), WL_FAULT_BUS_ERROR);
}

TEST_P(BothModes, RecoveryEndsAKernelThatNeverWould) {
  bench.load({{Opcode::Bra, {}, {isa::target(0), isa::target(isa::kNoPc)}}});
  WlFence fence = 0;
  ASSERT_EQ(bench.launch(1000, 0), WL_OK);
  ASSERT_EQ(wlFence(device, &fence), WL_OK);
  for (int i = 0; i < 5; ++i) ASSERT_EQ(wlPoll(device, fence), WL_NOT_READY);
  ASSERT_EQ(wlRecover(device), WL_OK);

  bench.load(addIndex());
  ASSERT_EQ(bench.launch(32, kData), WL_OK);
  EXPECT_EQ(bench.download<Words>(kData, 32 * kThreads), counting(32 * kThreads, 0));
}

TEST_P(BothModes, TheRingWrapsAndFills) {
  constexpr unsigned kFills = 3 * WL_RING_WORDS / 7;  // seven words each
  for (unsigned i = 0; i < kFills; ++i) ASSERT_EQ(wlFill(device, kData + 4 * i, i, 4), WL_OK);
  EXPECT_EQ(bench.download<Words>(kData, kFills), counting(kFills, 0));
}

TEST_P(BothModes, TimestampsBracketAKernel) {
  std::uint64_t started = 0;
  std::uint64_t finished = 0;
  NativeHost& host = bench.host;
  host.gpu().kernelStarted().attach([&](const auto&) { started = host.nanoseconds(); });
  host.gpu().kernelFinished().attach([&](const auto&...) { finished = host.nanoseconds(); });
  bench.load(addIndex());
  ASSERT_EQ(wlTimestamp(device, kData + 0x10'0000), WL_OK);
  ASSERT_EQ(bench.launch(100, kData), WL_OK);
  ASSERT_EQ(wlTimestamp(device, kData + 0x10'0008), WL_OK);
  const auto stamps = bench.download<std::vector<std::uint64_t>>(kData + 0x10'0000, 2);
  EXPECT_LT(stamps[0], started);
  EXPECT_LT(started, finished);
  EXPECT_LE(finished, stamps[1]);
  EXPECT_LT(stamps[1], host.nanoseconds());
}

}  // namespace
}  // namespace warploom::test
