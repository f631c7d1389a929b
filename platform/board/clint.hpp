#pragma once

#include "platform/board/peripheral.hpp"

namespace warploom::board {

// The timer, at 10 MHz, and the software interrupt of one hart.
class Clint : public Peripheral {
 public:
  Line software{"software"};
  Line timer{"timer"};

  explicit Clint(const sc_core::sc_module_name& name);

  // The value of mtime.
  [[nodiscard]] std::uint64_t countAt(const sc_core::sc_time& time) const;

 private:
  SC_HAS_PROCESS(Clint);

  void afterAccess() override;
  void compare();

  const sc_core::sc_time tick_{100, sc_core::SC_NS};
  sc_core::sc_event due_;
  std::uint64_t softwarePending_ = 0;
  std::uint64_t deadline_ = 0;
  std::uint64_t countAtStart_ = 0;
};

}  // namespace warploom::board
