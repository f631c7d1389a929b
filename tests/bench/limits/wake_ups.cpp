// The bare cost of SystemC's events: modules that do nothing but wake themselves, in the way of
// the model's Clocked. Prints the nanoseconds of one wake-up, as JSON. Usage: wake_ups MODULES
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <systemc>

#include "tests/bench/limits/cpu_clock.hpp"

namespace {

constexpr uint64_t kWakeUps = 250'000;
constexpr size_t kLongestSleep = 4;

class Sleeper : public sc_core::sc_module {
 public:
  Sleeper(const sc_core::sc_module_name& name, const sc_core::sc_time& sleep, uint64_t& wakeUps)
      : sc_module(name), sleep_(sleep), wakeUps_(wakeUps) {
    SC_METHOD(onWake);
    sensitive << wake_;
  }

 private:
  SC_HAS_PROCESS(Sleeper);

  void onWake() {
    if (++wakeUps_ < kWakeUps) wake_.notify(sleep_);
  }

  sc_core::sc_event wake_;
  sc_core::sc_time sleep_;
  uint64_t& wakeUps_;
};

}  // namespace

int sc_main(int argc, char** argv) {
  const long modules = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (modules <= 0) {
    std::fputs("usage: wake_ups MODULES\n", stderr);
    return 2;
  }
  uint64_t wakeUps = 0;
  // Sleeps of a few cycles of one clock, so that many wake on the same edge, as units do.
  const sc_core::sc_vector<Sleeper> sleepers("sleeper", modules, [&](const char* name, size_t n) {
    return new Sleeper(name, sc_core::sc_time(1 + n % kLongestSleep, sc_core::SC_NS), wakeUps);
  });
  sc_core::sc_start(sc_core::SC_ZERO_TIME);

  const uint64_t before = wakeUps;
  const double start = warploom::bench::cpuSeconds();
  sc_core::sc_start();
  const double seconds = warploom::bench::cpuSeconds() - start;
  std::printf("{\"modules\": %ld, \"ns\": %.2f}\n", modules, seconds * 1e9 / (wakeUps - before));
  return 0;
}
