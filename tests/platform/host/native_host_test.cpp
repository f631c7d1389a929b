#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>

#include "tests/platform/host/bench.hpp"

namespace warploom::test {
namespace {

TEST(NativeHost, TheModeChangesBetweenKernels) {
  Bench bench(Mode::Fast);
  Gpu& gpu = bench.host.gpu();
  bench.load(addIndex());
  for (const Mode mode : {Mode::Fast, Mode::Timed, Mode::Fast, Mode::Timed}) {
    gpu.setMode(mode);
    const Counters before = gpu.counters().total;
    ASSERT_EQ(bench.launch(50, kData, 1), WL_OK);
    ASSERT_EQ(wlFinish(bench.device), WL_OK);
    const std::uint64_t written = (gpu.counters().total - before)[Counter::DramWriteBytes];
    EXPECT_EQ(written, mode == Mode::Timed ? 50 * kThreads * 4 : 0);
  }
  EXPECT_EQ(bench.download<Words>(kData, 50 * kThreads), counting(50 * kThreads, 4, 4));
}

TEST(NativeHost, TheModeChangesBetweenKernelsWithAnL2) {
  Bench bench(Mode::Timed,
              {"l2.bytes=65536", "memory.shared_with_cpu=true", "host.dram_gb_per_s=5"});
  Gpu& gpu = bench.host.gpu();
  bench.load(addIndex());
  for (const Mode mode : {Mode::Timed, Mode::Fast, Mode::Timed, Mode::Fast}) {
    gpu.setMode(mode);
    const Counters before = gpu.counters().total;
    ASSERT_EQ(bench.launch(100, kData, 1), WL_OK);
    ASSERT_EQ(wlFinish(bench.device), WL_OK);
    const Counters counted = gpu.counters().total - before;
    EXPECT_EQ(counted[Counter::L2Hits] > 0, mode == Mode::Timed);
    EXPECT_EQ(counted[Counter::DramCpuBytes] > 0, mode == Mode::Timed);
  }
  EXPECT_EQ(bench.download<Words>(kData, 100 * kThreads), counting(100 * kThreads, 4, 4));
}

TEST(NativeHost, SharedDramIsReachedInPlaceAndThroughTheL2) {
  Bench bench(Mode::Timed, {"features.address_bits=32"}, "mobile");
  bench.load(addIndex());
  Words words = counting(20 * kThreads, 7);
  const std::size_t bytes = 4 * words.size();
  const std::uint64_t copied = bench.host.gpu().counters().total[Counter::CopiedBytes];
  for (const unsigned first : {7, 1000}) {
    words = counting(words.size(), first);
    const std::uint64_t start = bench.host.nanoseconds();
    ASSERT_EQ(wlWrite(bench.device, &bench.data, 4, words.data(), bytes), WL_OK);
    EXPECT_EQ(bench.host.nanoseconds(), start);
    ASSERT_EQ(bench.launch(20, kData + 4, 1), WL_OK);
    ASSERT_EQ(wlRead(bench.device, &bench.data, 4, words.data(), bytes), WL_OK);
    EXPECT_EQ(words, counting(words.size(), first + 1, 2));
  }
  EXPECT_EQ(bench.host.gpu().counters().total[Counter::CopiedBytes], copied);

  const Bytes odd = noise(kDataBytes - 3);
  ASSERT_EQ(wlWrite(bench.device, &bench.data, 3, odd.data(), odd.size()), WL_OK);
  bench.host.gpu().setMode(Mode::Fast);
  EXPECT_EQ(bench.download<Bytes>(kData + 3, odd.size()), odd);
  EXPECT_EQ(wlWrite(bench.device, &bench.data, 4, odd.data(), odd.size()), WL_INVALID);
  EXPECT_EQ(wlRead(bench.device, &bench.data, 0, nullptr, 1), WL_INVALID);
  ASSERT_EQ(wlWrite(bench.device, &bench.mapped, 8, words.data(), 4), WL_OK);
  EXPECT_EQ(bench.page->words[2], words[0]);
}

TEST(NativeHost, WithoutSharedDramBuffersAreCopied) {
  Bench bench(Mode::Timed);
  const Bytes sent = noise(1001);
  Bytes received(sent.size());
  ASSERT_EQ(wlWrite(bench.device, &bench.data, 5, sent.data(), sent.size()), WL_OK);
  ASSERT_EQ(wlRead(bench.device, &bench.data, 5, received.data(), received.size()), WL_OK);
  EXPECT_EQ(received, sent);
  EXPECT_EQ(bench.host.gpu().counters().total[Counter::CopiedBytes], 2 * sent.size());
}

TEST(NativeHost, TimePassesOnlyInCallsThatWait) {
  Bench bench(Mode::Timed, {"host.call_ns=1000000"});
  ASSERT_EQ(wlFinish(bench.device), WL_OK);
  const std::uint64_t start = bench.host.nanoseconds();
  for (int call = 0; call < 3; ++call) {
    bench.host.chargeCall();
    ASSERT_EQ(wlFill(bench.device, kMapped, 1, 4), WL_OK);
  }
  EXPECT_EQ(bench.host.nanoseconds(), start);
  EXPECT_EQ(bench.page->words[0], 0);
  ASSERT_EQ(wlFinish(bench.device), WL_OK);
  EXPECT_EQ(bench.page->words[0], 1);
  EXPECT_NEAR(bench.host.nanoseconds() - start, 3'010'000, 10'000);
}

class Presets : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(, Presets, testing::Values("g80", "gt200"),
                         [](const auto& each) { return each.param; });

TEST_P(Presets, AnEmptyKernelAndItsWaitTakeAboutTenMicroseconds) {
  Bench bench(Mode::Timed, {}, GetParam());
  bench.load({{Opcode::Exit}});
  const auto launchAndWait = [&] {
    const std::uint64_t start = bench.host.nanoseconds();
    bench.host.chargeCall();
    EXPECT_EQ(bench.launch(1, 0), WL_OK);
    bench.host.chargeCall();
    EXPECT_EQ(wlFinish(bench.device), WL_OK);
    return bench.host.nanoseconds() - start;
  };
  launchAndWait();
  EXPECT_NEAR(launchAndWait(), 10'000, 1'000);
}

TEST_P(Presets, BigCopiesFillTheLink) {
  Bench bench(Mode::Timed, {}, GetParam());
  // PCIe x16 moves 4 or 8 bytes a nanosecond, and frames each 128 with 24 more.
  const double peak = (GetParam() == std::string("g80") ? 4.0 : 8.0) * 128 / 152;
  Bytes bytes(1 << 20);
  ASSERT_EQ(wlUpload(bench.device, kData, bytes.data(), 1), WL_OK);  // gets set-up out of the way
  for (const bool up : {true, false}) {
    const std::uint64_t start = bench.host.nanoseconds();
    ASSERT_EQ(up ? wlUpload(bench.device, kData, &bytes[1], bytes.size() - 1)
                 : wlDownload(bench.device, &bytes[1], kData, bytes.size() - 1),
              WL_OK);
    const double rate = static_cast<double>(bytes.size()) / (bench.host.nanoseconds() - start);
    EXPECT_LT(rate, peak);
    EXPECT_GT(rate, 0.95 * peak);
  }
}

TEST(NativeHost, RunningOutOfEventsIsAHang) {
  Bench bench(Mode::Timed);
  const std::uint32_t none = 0;
  bench.device->platform.write(bench.device->platform.context, WL_REG_CONTROL, &none, 1);
  ASSERT_EQ(wlFill(bench.device, kData, 0, 4), WL_OK);
  EXPECT_EQ(wlFinish(bench.device), WL_HUNG);

  ASSERT_EQ(wlRecover(bench.device), WL_OK);
  ASSERT_EQ(wlFill(bench.device, kData, 7, 4), WL_OK);
  EXPECT_EQ(bench.download<Words>(kData, 1), Words{7});
}

TEST(NativeHost, ASystemCErrorBecomesAnException) {
  Bench bench(Mode::Fast);
  const std::uint32_t none = 0;
  bench.device->platform.write(bench.device->platform.context, WL_REG_ID, &none, 1);
  ASSERT_EQ(wlFill(bench.device, kData, 0, 4), WL_OK);
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_THAT([&] { wlFinish(bench.device); },
                testing::ThrowsMessage<SimulationError>(testing::HasSubstr("COMMAND_ERROR")));
  }
}

TEST(NativeHost, TheProgramKeepsItsOutputAndItsRoundingMode) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  unsetenv("SC_COPYRIGHT_MESSAGE");
  std::fesetround(FE_UPWARD);
  Bench bench(Mode::Timed);
  int inside = FE_UPWARD;
  bench.host.gpu().kernelStarted().attach([&](const auto&) { inside = std::fegetround(); });
  bench.load({{Opcode::Exit}});
  bench.launch(1, 0);
  wlFinish(bench.device);
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(inside, FE_TONEAREST);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
}

struct Variation {
  std::vector<std::string> settings{};
  bool watched = false;
  unsigned hostOffset = 0;
};

struct Outcome {
  std::array<std::uint64_t, 4> times{};
  std::array<Counters, 4> counters{};
  unsigned progressCalls = 0;
};

// Notes the time and the counters at a kernel's start and end, after a fault and at the end.
Outcome runMixedWork(const Variation& variation) {
  Outcome outcome;
  Bench bench(Mode::Timed, variation.settings);
  std::size_t moment = 0;
  const auto note = [&](const auto&...) {
    outcome.times.at(moment) = bench.host.nanoseconds();
    outcome.counters.at(moment++) = bench.host.gpu().counters().total;
  };
  bench.host.gpu().kernelStarted().attach(note);
  bench.host.gpu().kernelFinished().attach(note);
  if (variation.watched) bench.host.onProgress([&] { ++outcome.progressCalls; });

  bench.load(addIndex());
  wlUpload(bench.device, kData, &bench.page->words.at(variation.hostOffset), 1000);
  wlCopy(bench.device, kData + 3, kMapped + 1, 4000);
  wlFill(bench.device, kData + 8192, 1, 1 << 20);
  bench.launch(16, kMapped);
  wlCopy(bench.device, kUnmapped, kData, 4000);
  wlFinish(bench.device);
  note();
  wlRecover(bench.device);
  wlCopy(bench.device, kMapped + 1, kData, 4000);
  wlFinish(bench.device);
  note();
  return outcome;
}

// SystemC elaborates once, so each run needs a process.
Outcome inChild(const Variation& variation) {
  std::array<int, 2> ends{};
  EXPECT_EQ(pipe(ends.data()), 0);
  Outcome outcome;
  const pid_t child = fork();
  if (child == 0) {
    outcome = runMixedWork(variation);
    _exit(write(ends[1], &outcome, sizeof outcome) == sizeof outcome ? 0 : 1);
  }
  close(ends[1]);
  EXPECT_EQ(read(ends[0], &outcome, sizeof outcome), sizeof outcome);
  close(ends[0]);
  waitpid(child, nullptr, 0);
  return outcome;
}

TEST(NativeHost, WatchingProgressChangesNothing) {
  const Outcome plain = inChild({});
  const Outcome watched = inChild({.watched = true});
  EXPECT_GT(watched.progressCalls, 0);
  EXPECT_EQ(watched.times, plain.times);
  EXPECT_EQ(watched.counters, plain.counters);
}

TEST(NativeHost, WhereTheProcessKeepsItsDataChangesNothing) {
  const Outcome aligned = inChild({});
  const Outcome moved = inChild({.hostOffset = 29});
  EXPECT_EQ(moved.times, aligned.times);
  EXPECT_EQ(moved.counters, aligned.counters);
}

TEST(NativeHost, WakingOnEveryCycleChangesNothing) {
  const Outcome lazy = inChild({.settings = {"spa.tpcs=2"}});
  const Outcome eager = inChild({.settings = {"spa.tpcs=2", "simulation.wake_every_cycle=true"}});
  EXPECT_EQ(eager.times, lazy.times);
  EXPECT_EQ(eager.counters, lazy.counters);
}

}  // namespace
}  // namespace warploom::test
