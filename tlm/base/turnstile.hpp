#pragma once

#include <cstdint>
#include <systemc>

namespace warploom {

// Lets threads through one at a time, in their order of arrival. Under sc_mutex, a thread that
// spins on a flag in memory would take the lock again at once, and starve the one that sets it.
class Turnstile {
 public:
  explicit Turnstile(const char* name) : moved_(name) {}

  void lock() {
    for (const std::uint64_t ticket = issued_++; serving_ != ticket;) sc_core::wait(moved_);
  }
  void unlock() {
    if (++serving_ != issued_) moved_.notify(sc_core::SC_ZERO_TIME);
  }

 private:
  sc_core::sc_event moved_;
  std::uint64_t issued_ = 0;
  std::uint64_t serving_ = 0;
};

}  // namespace warploom
