#include "platform/riscv/debug_unit.hpp"

#include <algorithm>
#include <utility>

namespace warploom::riscv {

Hart::Event DebugUnit::advance() {
  if (stopRequested_) {
    stop({Stop::Reason::Request});
    return Hart::Event::None;
  }
  if (!stepping_) {
    hart_.takeInterrupt();
    if (breakpoints_.contains(hart_.pc())) {
      stop({Stop::Reason::Breakpoint});
      return Hart::Event::None;
    }
  }

  const Hart::Event event = execute();
  if (event == Hart::Event::Watchpoint || event == Hart::Event::UnhandledTrap) {
    const std::uint32_t pc = hart_.pc();
    stop(hart_.stop());
    return event == Hart::Event::UnhandledTrap && hart_.pc() == pc ? event : Hart::Event::None;
  }
  if (!stepping_) return event;
  stop({Stop::Reason::Step});
  return Hart::Event::None;  // a stepped wfi does not sleep
}

Hart::Event DebugUnit::execute() {
  if (stepping_ || !breakpoints_.empty() || !watchpoints_.empty()) return hart_.step(watchpoints_);
  return hart_.run(clock_.cyclesLeftInQuantum());
}

void DebugUnit::stop(const Stop& why) {
  clock_.synchronise();
  stopRequested_ = false;
  const StopHandler handler = handler_;  // it may detach itself
  stepping_ = handler(why) == Resume::Step && isAttached();
}

void DebugUnit::attach(StopHandler handler) {
  handler_ = std::move(handler);
  async_attach_suspending();
  requestStop();
}

void DebugUnit::detach() {
  handler_ = nullptr;
  breakpoints_.clear();
  watchpoints_.clear();
  async_detach_suspending();
}

void DebugUnit::requestStop() {
  stopRequested_ = true;
  async_request_update();
}

std::size_t DebugUnit::readMemory(std::uint32_t address, std::span<std::uint8_t> bytes) {
  return memory_.debug(Direction::Read, address, bytes);
}

std::size_t DebugUnit::writeMemory(std::uint32_t address, std::span<const std::uint8_t> bytes) {
  // A payload has no pointer to const, but no target changes the data of a write.
  return memory_.debug(Direction::Write, address,
                       {const_cast<std::uint8_t*>(bytes.data()), bytes.size()});
}

void DebugUnit::removeWatchpoint(const Watchpoint& watchpoint) {
  const auto found = std::ranges::find(watchpoints_, watchpoint);
  if (found != watchpoints_.end()) watchpoints_.erase(found);
}

}  // namespace warploom::riscv
