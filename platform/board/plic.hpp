#pragma once

#include <array>
#include <vector>

#include "platform/board/peripheral.hpp"
#include "tlm/base/probe.hpp"

namespace warploom::board {

// The platform-level interrupt controller: level-triggered sources 1 to 95, priorities 0 to 7, and
// one context, the hart's machine mode.
class Plic : public Peripheral {
 public:
  Line interrupt{"interrupt"};
  Probe<unsigned> completed;  // a source

  explicit Plic(const sc_core::sc_module_name& name);

  // During elaboration.
  void connect(unsigned source, sc_core::sc_signal_in_if<bool>& level);

 private:
  static constexpr unsigned kSources = 96;

  // A bit for each source, in words as the registers show them.
  struct Bits {
    std::array<std::uint64_t, kSources / 32> words{};

    bool operator[](unsigned source) const { return (words[source / 32] >> source % 32 & 1) != 0; }
    void set(unsigned source) { words[source / 32] |= 1U << source % 32; }
    void clear(unsigned source) { words[source / 32] &= ~(1U << source % 32); }
  };

  SC_HAS_PROCESS(Plic);

  void afterAccess() override { update(); }
  void update();
  [[nodiscard]] unsigned mostUrgent() const;
  void claim();
  void complete(std::uint64_t source);

  sc_core::sc_port<sc_core::sc_signal_in_if<bool>, 0> levels_{"levels"};
  std::vector<unsigned> sourceOfLevel_;
  std::array<std::uint64_t, kSources> priorities_{};
  std::uint64_t threshold_ = 0;
  Bits enabled_;
  Bits pending_;
  Bits claimed_;
};

}  // namespace warploom::board
