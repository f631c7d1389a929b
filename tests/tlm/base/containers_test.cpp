#include <gmock/gmock.h>

#include <deque>
#include <random>

#include "tlm/base/divisor.hpp"
#include "tlm/base/port_set.hpp"
#include "tlm/base/ring.hpp"

namespace warploom {
namespace {

TEST(Divisor, AgreesWithTheHostUpToItsLimit) {
  constexpr std::uint64_t kLargest = Divisor::kDividendLimit - 1;
  std::mt19937_64 random(1);
  const auto anyWidth = [&] { return random() >> (1 + random() % 63); };
  for (unsigned trial = 0; trial < 20'000; ++trial) {
    const std::uint64_t value = trial < 100 ? trial + 1 : std::max<std::uint64_t>(1, anyWidth());
    const Divisor divisor(value);
    const std::uint64_t multiple = kLargest - kLargest % value;
    for (const std::uint64_t dividend :
         {anyWidth(), value - 1, value, multiple - 1, multiple, kLargest}) {
      ASSERT_EQ(dividend / divisor, dividend / value) << dividend << " / " << value;
      ASSERT_EQ(dividend % divisor, dividend % value) << dividend << " % " << value;
    }
  }
}

TEST(Ring, KeepsItsOrderAsItWrapsAndGrows) {
  Ring<unsigned> ring;
  std::deque<unsigned> expected;
  std::mt19937 random(1);
  for (unsigned step = 0; step < 2000; ++step) {
    if (expected.empty() || random() % 7 < 4) {
      ring.push(step);
      expected.push_back(step);
    } else {
      ring.pop();
      expected.pop_front();
    }
    ASSERT_EQ(ring.size(), expected.size());
    for (unsigned index = 0; index < ring.size(); ++index) ASSERT_EQ(ring[index], expected[index]);
  }
}

TEST(PortSet, GoesRoundInACircle) {
  PortSet ports(200);
  for (const unsigned port : {0, 63, 64, 199}) ports.add(port);
  EXPECT_EQ(ports.after(0), 63);
  EXPECT_EQ(ports.after(63), 64);
  EXPECT_EQ(ports.after(64), 199);
  EXPECT_EQ(ports.after(199), 0);
  for (const unsigned port : {0, 63, 199}) ports.remove(port);
  EXPECT_EQ(ports.after(64), 64);
}

TEST(PortSet, DropsThePortsThatHaveNoMoreWork) {
  PortSet ports(200);
  for (const unsigned port : {130, 3, 64, 5}) ports.add(port);
  std::vector<unsigned> visited;
  for (unsigned pass = 0; pass < 2; ++pass) {
    ports.keepIf([&](unsigned port) {
      visited.push_back(port);
      return port % 2 == 0;
    });
  }
  EXPECT_THAT(visited, testing::ElementsAre(3, 5, 64, 130, 64, 130));
}

}  // namespace
}  // namespace warploom
