#include <gmock/gmock.h>

#include <random>

#include "tlm/base/clocked.hpp"

namespace warploom {
namespace {

using testing::ElementsAre;

struct Sleeper : Clocked {
  Sleeper(const sc_core::sc_module_name& name, const ClockDomain& domain) : Clocked(name, domain) {}

  Cycle tick(Cycle now) override {
    EXPECT_EQ(sc_core::sc_time_stamp(), clock().edge(now));
    wokenAt.push_back(now);
    return work ? work(now) : kNever;
  }

  std::function<Cycle(Cycle)> work;
  std::vector<Cycle> wokenAt;
};

TEST(Agenda, KeepsOnlyTheEarliestRequest) {
  const ClockDomain clock(1000);
  Sleeper unit("unit", clock);
  for (const Cycle cycle : {100'000, 90, 7, 40}) unit.wakeAt(cycle);
  sc_core::sc_start();
  EXPECT_THAT(unit.wokenAt, ElementsAre(7));
  EXPECT_EQ(sc_core::sc_time_stamp(), clock.edge(7)) << "an edge ran that nobody wanted";
}

TEST(Agenda, SpendsOneEventOnAnEdge) {
  const ClockDomain clock(1000);
  Sleeper first("first", clock), second("second", clock), third("third", clock);
  first.wakeAt(5);
  second.wakeAt(5);
  third.wakeAt(9);
  sc_core::sc_start();
  EXPECT_EQ(clock.wakeUps().units, 3);
  EXPECT_EQ(clock.wakeUps().edges, 2);
}

TEST(Agenda, TakesAPastEdgeForTheNext) {
  const ClockDomain clock(1000);
  Sleeper unit("unit", clock);
  unit.work = [](Cycle now) { return now < 5 ? 0 : kNever; };
  unit.wakeAt(3);
  sc_core::sc_start();
  EXPECT_THAT(unit.wokenAt, ElementsAre(3, 4, 5));
}

// More units than a word has bits, and waits on both sides of the wheel's reach.
TEST(Agenda, WakesEachUnitOnTheEarliestEdgeAskedFor) {
  constexpr unsigned kUnits = 150;
  constexpr Cycle kLast = 300'000;
  const ClockDomain clock(1350);
  sc_core::sc_vector<Sleeper> units(
      "unit", kUnits, [&](const char* name, std::size_t) { return new Sleeper(name, clock); });
  std::vector<Cycle> due(kUnits, kNever);
  std::mt19937 random(1);
  const auto ask = [&](unsigned unit, Cycle now) {
    const Cycle cycle = now + 1 + random() % (random() % 2 == 0 ? 8 : 2000);
    due[unit] = std::min(due[unit], cycle);
    return cycle;
  };
  for (unsigned unit = 0; unit < kUnits; ++unit) {
    units[unit].wakeAt(ask(unit, 0));
    units[unit].work = [&, unit](Cycle now) {
      EXPECT_EQ(std::exchange(due[unit], kNever), now);
      if (now > kLast) return kNever;
      if (const unsigned other = random() % kUnits; random() % 4 == 0)
        units[other].wakeAt(ask(other, now));
      return ask(unit, now);
    };
  }
  sc_core::sc_start();
  EXPECT_THAT(due, testing::Each(kNever));
  for (const Sleeper& unit : units) EXPECT_GT(unit.wokenAt.back(), kLast);
}

}  // namespace
}  // namespace warploom
