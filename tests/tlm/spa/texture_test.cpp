// One SM and its texture unit, against the arithmetic of the keys.
#include "firmware/include/warploom/texture.h"

#include <gmock/gmock.h>

#include <bit>
#include <cstring>

#include "platform/render/texture_image.hpp"
#include "tests/tlm/spa/sm_bench.hpp"

namespace warploom::test {
namespace {

using namespace isa;
using enum Opcode;

constexpr std::uint32_t kDescriptors = SmBench::kData;
constexpr std::uint32_t kResults = SmBench::kData + 0x1000;
constexpr std::uint32_t kTexels = 0x1008'0000;
constexpr unsigned kWords = 0x1'0000;

// With the shader clock at twice the core clock, every time is a whole number of shader cycles.
std::vector<std::string> with(std::vector<std::string> settings) {
  settings.insert(settings.begin(), {"clock.core_mhz=500", "clock.shader_mhz=1000",
                                     "texture.latency=40", "texture_l1.latency=60"});
  return settings;
}

// Word n of the texels holds n.
class TextureBench : public SmBench {
 public:
  explicit TextureBench(std::vector<std::string> settings = {}, Mode mode = Mode::Timed)
      : SmBench(with(std::move(settings)), mode) {
    for (unsigned i = 0; i < kWords; ++i) word(kTexels + 4 * i) = i;
    describe(0, kTexels);
  }

  void describe(unsigned index, std::uint64_t address, unsigned channels = 1) {
    WlTexture texture{};
    texture.address = address;
    texture.width = kWords / channels;
    texture.layout = WL_TEXTURE_BUFFER;
    texture.channels = channels;
    texture.channelBytes = 4;
    std::memcpy(&word(kDescriptors + index * sizeof texture), &texture, sizeof texture);
  }

  // As texture 0: 64x64 and smaller, with every byte of level n at 51 n.
  void upload(const render::TextureOptions& options) {
    std::vector<render::TextureLevel> levels;
    for (unsigned n = 0, size = 64; n < 4; ++n, size /= 2)
      levels.push_back({size, size, 1, std::vector<std::uint8_t>(4 * size * size, 51 * n)});
    render::TextureImage image = render::makeTextureImage(levels, options);
    image.descriptor.address += kTexels;
    std::memcpy(&word(kTexels), image.bytes.data(), image.bytes.size());
    std::memcpy(&word(kDescriptors), &image.descriptor, sizeof image.descriptor);
  }
};

Instruction fetch(unsigned result, unsigned index, unsigned handleOffset = kZeroRegister) {
  return op(Tex, reg(result), {memory(OperandKind::Global, handleOffset, kDescriptors), reg(index)},
            {.sourceType = Type::S32});
}

Instruction threadTimes(unsigned result, unsigned factor) {
  return op(Imad24, reg(result),
            {special(Special::ThreadX), immediate(factor), reg(kZeroRegister)});
}

const Code kStoreR0{threadTimes(15, 4),
                    op(St, {}, {memory(OperandKind::Global, 15, kResults), reg(0)})};

Operand real(float value) {
  return immediate(std::bit_cast<std::uint32_t>(value));
}

// r8 and r9 step across a quad by `texels` of a texture of 64, and r11 is `bias` times the quad's
// number modulo 2.
Code quadCoordinates(float texels, float bias = 0) {
  const auto fromBit = [](unsigned result, unsigned bit, float scale) {
    return Code{op(And, reg(result), {special(Special::ThreadX), immediate(bit)}),
                op(Cvt, reg(result), {reg(result)}, {.type = Type::F32}),
                op(Fmul, reg(result), {reg(result), real(scale / static_cast<float>(bit))})};
  };
  return fromBit(8, 1, texels / 64) + fromBit(9, 2, texels / 64) + fromBit(11, 4, bias);
}

Instruction sample(unsigned result, Level level) {
  return op(Tex, reg(result), {memory(OperandKind::Global, kZeroRegister, kDescriptors), reg(8)},
            {.sourceType = Type::F32, .shape = Shape::Plane, .level = level});
}

// What one more of `step` costs, with r0 = the thread.
double costOf(SmBench& bench, const Code& step, unsigned threads) {
  constexpr unsigned kRepeats = 20;
  Code repeated;
  for (unsigned i = 0; i < kRepeats; ++i) repeated = repeated + step;
  const Code once = Code{threadTimes(0, 1)} + repeated;
  const Cycle base = bench.time(once, threads);
  return static_cast<double>(bench.time(once + repeated, threads) - base) / kRepeats;
}

TEST(TextureUnit, AHitTakesTheTwoLatenciesAndTwoCrossings) {
  TextureBench bench;
  // 3 core cycles in and 3 shader cycles out; the next issue waits for no further core edge.
  const double oneQuad = 2 * (3 + 60 + 40) + 3 - 1;
  EXPECT_EQ(costOf(bench, {fetch(0, 0)}, 4), oneQuad);
  EXPECT_EQ(costOf(bench, {fetch(0, 0)}, 32), oneQuad + 2 * 7);
}

TEST(TextureUnit, ServesAQuadEachCoreCycleAndAWideTexelInSeveralPasses) {
  TextureBench bench({"texture.pass_bytes=4"});
  const Code four{fetch(4, 0), fetch(5, 0), fetch(6, 0), fetch(7, 0)};
  EXPECT_EQ(costOf(bench, four, 256), 4 * 64 * 2);
  EXPECT_GT(bench.counters()[Counter::CyclesTextureBusy], bench.cycles() / 2);
  bench.describe(0, kTexels, 4);
  EXPECT_EQ(costOf(bench, four, 256), 4 * 64 * 2 * 4);
}

TEST(TextureUnit, TwoQuadsACycleHalveTheTime) {
  TextureBench bench({"texture.quads=2"});
  EXPECT_EQ(costOf(bench, {fetch(4, 0), fetch(5, 0), fetch(6, 0), fetch(7, 0)}, 256), 4 * 64);
}

TEST(TextureUnit, ItsQueueBoundsTheInstructionsUnderWay) {
  TextureBench bench({"texture.queue=2"});
  EXPECT_EQ(costOf(bench, {fetch(4, 0), fetch(5, 0)}, 256), 16 * 2 * 60 / 2);
}

TEST(TextureUnit, TheCacheHoldsItsCapacityAndNoMore) {
  TextureBench bench;
  const auto missesWhenWarm = [&](unsigned lines) {
    bench.time({threadTimes(0, 8), fetch(0, 0)}, lines);
    return bench.counters()[Counter::TextureL1Misses];
  };
  EXPECT_EQ(missesWhenWarm(5120 / 32), 0U);
  EXPECT_EQ(bench.counters()[Counter::TextureL1Hits], 5120U / 32);
  EXPECT_GE(missesWhenWarm(5120 / 32 + 8), 8U);
}

TEST(TextureUnit, MissesWaitForEachOtherWhenOnlyOneMayBeUnderWay) {
  TextureBench bench({"texture_l1.misses=1"});
  EXPECT_FALSE(bench.run(Code{threadTimes(0, 8), fetch(0, 0)} + kStoreR0, 32));
  for (unsigned lane = 0; lane < 32; ++lane) EXPECT_EQ(bench.word(kResults + 4 * lane), 8 * lane);
  EXPECT_EQ(bench.counters()[Counter::TextureL1Misses], 32U);
  EXPECT_GT(bench.counters()[Counter::CyclesTexture], 32 * SmBench::kMemoryLatency);
}

TEST(TextureUnit, TexelsAndDescriptorsStayUntilTheCachesAreInvalidated) {
  TextureBench bench;
  const Code code = Code{threadTimes(0, 1), fetch(0, 0)} + kStoreR0;
  bench.run(code, 1);
  bench.word(kTexels) = 77;
  bench.describe(0, kTexels + 400);
  bench.runAgain();
  EXPECT_EQ(bench.word(kResults), 0U);
  bench.run(code, 1);
  EXPECT_EQ(bench.word(kResults), 100U);
}

TEST(TextureUnit, AQuadTakesASecondPassOnlyIfItNeedsTwoLevels) {
  TextureBench bench;
  bench.upload({});
  const auto passes = [&](float texels, float bias) {
    EXPECT_FALSE(bench.run(quadCoordinates(texels, bias) + Code{sample(0, Level::Biased)}, 32));
    return bench.counters()[Counter::TexturePasses];
  };
  EXPECT_EQ(passes(0.7F, 0), 8U);
  EXPECT_EQ(passes(2, 0), 8U);
  EXPECT_EQ(passes(3, 0), 16U);
  EXPECT_EQ(passes(2, 0.5F), 12U);
  EXPECT_EQ(passes(11, 0), 8U);  // beyond the last level

  const Code four{sample(4, Level::Implicit), sample(5, Level::Implicit),
                  sample(6, Level::Implicit), sample(7, Level::Implicit)};
  const auto costAt = [&](float texels) {
    const Code once = quadCoordinates(texels) + four + four + four + four;
    const Cycle base = bench.time(once, 256);
    return bench.time(once + four, 256) - base;
  };
  EXPECT_EQ(costAt(2), 4U * 64 * 2);
  EXPECT_EQ(costAt(3), 4U * 64 * 2 * 2);
}

TEST(TextureUnit, ACompressedTextureMovesAsItsBlocks) {
  TextureBench bench({"features.astc=true"});
  // Of a corner of 32 by 16.
  const Code everyTexel{
      op(And, reg(8), {special(Special::ThreadX), immediate(31)}),
      op(Shr, reg(9), {special(Special::ThreadX), immediate(5)}),
      op(Tex, reg(0), {memory(OperandKind::Global, kZeroRegister, kDescriptors), reg(8)},
         {.sourceType = Type::S32, .shape = Shape::Plane})};
  const auto bytesRead = [&](const render::TextureOptions& options) {
    bench.upload(options);
    EXPECT_FALSE(bench.run(everyTexel, 32 * 16));
    return 32 * bench.counters()[Counter::TextureL1Misses];
  };
  EXPECT_EQ(bytesRead({}), 32U * 16 * 4);
  EXPECT_EQ(bytesRead({.compresses = true}), 8U * 4 * 16);
  EXPECT_EQ(bytesRead({.compresses = true, .block = {8, 8}}), 4U * 2 * 16);
}

class TextureInBothModes : public testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(, TextureInBothModes, testing::Values(Mode::Timed, Mode::Fast));

TEST_P(TextureInBothModes, EachLaneMayNameItsOwnTexture) {
  TextureBench bench({"texture.descriptors=2", "texture.queue=3"}, GetParam());
  for (unsigned lane = 0; lane < 64; ++lane) bench.describe(lane, kTexels + 400 * lane);
  EXPECT_FALSE(bench.run(
      Code{threadTimes(0, 1), threadTimes(1, sizeof(WlTexture)), fetch(0, 0, 1)} + kStoreR0, 64));
  for (unsigned lane = 0; lane < 64; ++lane) EXPECT_EQ(bench.word(kResults + 4 * lane), 101 * lane);
}

TEST_P(TextureInBothModes, BlendsTheLevelsThatAQuadCallsFor) {
  TextureBench bench({"features.astc=true", "texture_l1.misses=2"}, GetParam());
  for (const bool compresses : {false, true}) {
    bench.upload({.compresses = compresses});
    EXPECT_FALSE(
        bench.run(quadCoordinates(2, 1.25F) + Code{sample(0, Level::Biased)} + kStoreR0, 32));
    for (unsigned lane = 0; lane < 32; ++lane) {
      EXPECT_FLOAT_EQ(std::bit_cast<float>(bench.word(kResults + 4 * lane)),
                      0.2F * ((lane & 4) == 0 ? 1 : 2.25F));
    }
  }
}

TEST_P(TextureInBothModes, AChipWithoutAstcRefusesIt) {
  TextureBench bench({}, GetParam());
  bench.upload({.compresses = true});
  EXPECT_EQ(bench.run({sample(0, Level::Base)}, 4).kind, FaultKind::BadTexture);
}

TEST_P(TextureInBothModes, AFaultNamesItsAddressAndThread) {
  TextureBench bench({}, GetParam());
  const auto expectFault = [&](unsigned handleStride, FaultKind kind, std::uint64_t address) {
    const Fault fault =
        bench.run({threadTimes(0, 1), threadTimes(1, handleStride), fetch(0, 0, 1)}, 2);
    EXPECT_EQ(fault.kind, kind);
    EXPECT_EQ(fault.address, address);
    EXPECT_EQ(fault.thread, 1U);
  };
  expectFault(64, FaultKind::BadTexture, kDescriptors + 64);
  expectFault(4, FaultKind::BadTexture, kDescriptors + 4);
  expectFault(0x10'0000, FaultKind::Unmapped, kDescriptors + 0x10'0000);
  bench.describe(1, SmBench::kUnmapped);
  expectFault(64, FaultKind::Unmapped, SmBench::kUnmapped + 4);
}

TEST(TextureUnit, DrainsWhenAFaultEndsWarpsWithFetchesUnderWay) {
  TextureBench bench({"texture.queue=4"});
  const Code fetches{threadTimes(1, 8), fetch(0, 1), fetch(2, 1)};
  EXPECT_EQ(bench.run(fetches + Code{op(Trap)}, 512).kind, FaultKind::Trap);
  EXPECT_FALSE(bench.run(fetches + kStoreR0, 512));
  EXPECT_EQ(bench.word(kResults + 4 * 511), 8U * 511);
}

}  // namespace
}  // namespace warploom::test
