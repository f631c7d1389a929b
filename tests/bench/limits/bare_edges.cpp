// The bare cost of SystemC's events: a process for each of four clocks, as in the model, which does
// nothing but ask for its next edge. Prints the nanoseconds of one edge.
#include <array>
#include <cstdint>
#include <cstdio>
#include <systemc>

#include "tests/bench/limits/cpu_clock.hpp"

namespace {

constexpr uint64_t kEdges = 500'000;
constexpr std::array<uint64_t, 4> kPeriodsPs{714, 1082, 1427, 4000};

class Clock : public sc_core::sc_module {
 public:
  Clock(const sc_core::sc_module_name& name, const sc_core::sc_time& period, uint64_t& edges)
      : sc_module(name), period_(period), edges_(edges) {
    SC_METHOD(onEdge);
    sensitive << edge_;
  }

 private:
  SC_HAS_PROCESS(Clock);

  void onEdge() {
    if (++edges_ < kEdges) edge_.notify(period_);
  }

  sc_core::sc_event edge_;
  sc_core::sc_time period_;
  uint64_t& edges_;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  uint64_t edges = 0;
  const sc_core::sc_vector<Clock> clocks(
      "clock", kPeriodsPs.size(), [&](const char* name, size_t n) {
        return new Clock(name, sc_core::sc_time::from_value(kPeriodsPs.at(n)), edges);
      });
  sc_core::sc_start(sc_core::SC_ZERO_TIME);

  const uint64_t before = edges;
  const double start = warploom::bench::cpuSeconds();
  sc_core::sc_start();
  const double seconds = warploom::bench::cpuSeconds() - start;
  std::printf("%.2f\n", seconds * 1e9 / (edges - before));
  return 0;
}
