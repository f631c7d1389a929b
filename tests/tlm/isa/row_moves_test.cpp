// Every kind of host vector, against loops over the lanes.
#include "tlm/isa/lanes/row_moves.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <numeric>
#include <random>
#include <set>

#include "tlm/isa/warp/execute.hpp"

namespace warploom::isa {
namespace {

constexpr unsigned kTrials = 4000;
constexpr std::uint32_t kWindowBytes = 1024;

struct alignas(64) Bases {
  std::array<std::uint32_t, 2 * kMaxLanes> words{};
};

class RowMovesTest : public testing::TestWithParam<HostVectors> {
 protected:
  // Patterns that have short cuts, at times with one lane astray, from near `first` on.
  LaneAddresses operandNear(std::uint64_t first, unsigned elementBytes, bool isWide) {
    const unsigned lanes = 16U << pick(3);
    const LaneMask mask = (pick(2) == 0 ? ~LaneMask{0} : random_() | 1) >> (64 - lanes);
    const std::uint32_t offset = 16 * pick(8) - 64;
    const unsigned pattern = pick(5);
    const std::uint64_t start = first + 16 * pick(kWindowBytes / 16);
    const unsigned astray = pick(3 * lanes);
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const std::array<unsigned, 5> elements{0, lane, lane % 16, pick(16), pick(64)};
      std::uint64_t address = start + elements[pattern] * elementBytes;
      if (lane == astray) address += std::uint64_t{1} << pick(34);
      const std::uint64_t base = address - static_cast<std::int32_t>(offset);
      bases_.words[lane] = base;
      bases_.words[lanes + lane] = base >> 32;
    }
    return {bases_.words.data(), offset, isWide, lanes, mask == 0 ? 1 : mask};
  }

  // Among them, windows across 2^31 and 2^32.
  std::uint64_t anyFirst(bool isWide) {
    const std::array<std::uint64_t, 5> firsts{0, 0x1000'0000, 0xffff'fc00, 0x7fff'fe00,
                                              0x12'ffff'fe00};
    return firsts[pick(isWide ? 5 : 4)];
  }

  unsigned pick(unsigned choices) { return random_() % choices; }

  static bool holdsAll(const Window& window, const LaneAddresses& operand) {
    bool holds = true;
    for (const unsigned lane : BitsOf(operand.mask))
      holds &= operand.of(lane) % 4 == 0 && operand.of(lane) - window.first < window.size;
    return holds;
  }

  static Row numbered(std::uint32_t first) {
    Row row;
    std::iota(row.words.begin(), row.words.end(), first);
    return row;
  }

  std::vector<std::uint8_t> randomBytes() {
    std::vector<std::uint8_t> bytes(kWindowBytes);
    for (std::uint8_t& byte : bytes) byte = pick(256);
    return bytes;
  }

  const RowMoves& moves = rowMoves(GetParam());

 private:
  std::mt19937_64 random_{1};
  Bases bases_;
};

TEST_P(RowMovesTest, LoadsAllLanesOrNone) {
  std::vector<std::uint8_t> bytes = randomBytes();
  unsigned done = 0;
  for (unsigned trial = 0; trial < kTrials; ++trial) {
    const bool isWide = pick(2) == 0;
    const Window window{bytes.data(), anyFirst(isWide), kWindowBytes};
    const LaneAddresses operand = operandNear(window.first, 4, isWide);
    Row row = numbered(trial), expected = row;
    if (moves.load(window, operand, row.words.data())) {
      ASSERT_TRUE(holdsAll(window, operand)) << trial;
      for (const unsigned lane : BitsOf(operand.mask))
        std::memcpy(&expected.words[lane], &bytes[operand.of(lane) - window.first], 4);
      ++done;
    }
    ASSERT_EQ(row.words, expected.words) << trial;
  }
  EXPECT_GT(done, kTrials / 2);
}

TEST_P(RowMovesTest, StoresAllLanesInOrderOrNone) {
  std::vector<std::uint8_t> bytes = randomBytes(), expected = bytes;
  unsigned done = 0;
  for (unsigned trial = 0; trial < kTrials; ++trial) {
    const bool isWide = pick(2) == 0;
    const Window window{bytes.data(), anyFirst(isWide), kWindowBytes};
    const LaneAddresses operand = operandNear(window.first, 4, isWide);
    const Row row = numbered(trial << 8);
    if (moves.store(window, operand, row.words.data())) {
      ASSERT_TRUE(holdsAll(window, operand)) << trial;
      for (const unsigned lane : BitsOf(operand.mask))
        std::memcpy(&expected[operand.of(lane) - window.first], &row.words[lane], 4);
      ++done;
    }
    ASSERT_TRUE(bytes == expected) << trial;
  }
  EXPECT_GT(done, kTrials / 2);
}

TEST_P(RowMovesTest, GathersTheActiveLanes) {
  std::vector<std::uint8_t> bytes = randomBytes();
  const Window window{bytes.data(), 0, kWindowBytes};
  for (unsigned trial = 0; trial < kTrials; ++trial) {
    const LaneAddresses operand = operandNear(0, 4, false);
    if (!holdsAll(window, operand)) continue;
    std::array<std::uint64_t, kMaxLanes> addresses{};
    for (unsigned lane = 0; lane < operand.lanes; ++lane) addresses[lane] = operand.of(lane);
    Row row = numbered(trial), expected = row;
    moves.gather(window, addresses.data(), operand.lanes, operand.mask, row.words.data());
    for (const unsigned lane : BitsOf(operand.mask))
      std::memcpy(&expected.words[lane], &bytes[addresses[lane]], 4);
    ASSERT_EQ(row.words, expected.words) << trial;
  }
}

TEST_P(RowMovesTest, ClaimsOnlyLayoutsThatHold) {
  std::set<Layout> seen;
  for (unsigned trial = 0; trial < kTrials; ++trial) {
    const bool isWide = pick(2) == 0;
    const unsigned size = 1U << pick(5);
    const LaneAddresses operand = operandNear(anyFirst(isWide), size, isWide);
    std::array<std::uint64_t, kMaxLanes> addresses{};
    const AddressSurvey survey = moves.survey(operand, size, kWindowBytes, addresses.data());
    seen.insert(survey.layout);

    const unsigned leader = lowestBit(operand.mask);
    bool areAligned = true, areInRange = true;
    for (const unsigned lane : BitsOf(operand.mask)) {
      ASSERT_EQ(addresses[lane], operand.of(lane)) << trial;
      areAligned &= addresses[lane] % size == 0;
      areInRange &= static_cast<std::uint32_t>(addresses[lane]) < kWindowBytes;
      const std::uint64_t distance = addresses[lane] - addresses[leader];
      ASSERT_TRUE(survey.layout != Layout::Uniform || distance == 0) << trial;
      ASSERT_TRUE(survey.layout != Layout::UnitStride || distance == (lane - leader) * size)
          << trial;
      ASSERT_TRUE(survey.layout != Layout::Near || (distance < kNearBytes && size >= 4)) << trial;
    }
    ASSERT_EQ(survey.areAligned, areAligned) << trial;
    ASSERT_EQ(survey.areInRange, areInRange) << trial;
  }
  EXPECT_THAT(seen, testing::SizeIs(4));
}

INSTANTIATE_TEST_SUITE_P(HostVectors, RowMovesTest,
                         testing::ValuesIn(availableHostVectors().begin(),
                                           availableHostVectors().end()));

}  // namespace
}  // namespace warploom::isa
