#include "platform/riscv/cpu.hpp"

#include <utility>

#include "platform/riscv/debug_unit.hpp"
#include "platform/riscv/hart.hpp"
#include "platform/riscv/hart_clock.hpp"
#include "platform/riscv/socket_memory.hpp"

namespace warploom::riscv {
namespace {

constexpr std::uint32_t kWfiLength = 4;
// Every target and the debugger run on this thread.
constexpr std::size_t kStackBytes = 4 << 20;

}  // namespace

class Cpu::Core {
 public:
  Core(Cpu& cpu, const CpuOptions& options)
      : timeSource([tick = options.timerTick.value()](const sc_core::sc_time& time) {
          return time.value() / tick;
        }),
        clock(hart, options.cycle),
        memory(cpu.socket, clock),
        hart(memory, options.resetPc, [this] { return timeSource(clock.now()); }),
        debug(hart, memory, clock) {}

  std::function<std::uint64_t(const sc_core::sc_time&)> timeSource;
  HartClock clock;
  SocketMemory memory;
  Hart hart;
  DebugUnit debug;
  bool asleep = false;
};

Cpu::Cpu(const sc_core::sc_module_name& name, const CpuOptions& options)
    : sc_module(name),
      socket("socket"),
      softwareInterrupt("softwareInterrupt"),
      timerInterrupt("timerInterrupt"),
      externalInterrupt("externalInterrupt"),
      core_(std::make_unique<Core>(*this, options)) {
  if (options.cycle == sc_core::SC_ZERO_TIME || options.timerTick == sc_core::SC_ZERO_TIME) {
    SC_REPORT_ERROR(kReportType, "the cycle and the timer's tick must be longer than zero");
  }
  socket.register_invalidate_direct_mem_ptr(this, &Cpu::invalidateDirectMemory);
  SC_THREAD(run);
  set_stack_size(kStackBytes);
}

Cpu::~Cpu() = default;

std::uint32_t Cpu::pc() const {
  return core_->hart.pc() - (core_->asleep ? kWfiLength : 0);
}

std::uint64_t Cpu::instructionsRetired() const {
  return core_->hart.progress().retired;
}

bool Cpu::isAsleep() const {
  return core_->asleep;
}

void Cpu::setTimeSource(std::function<std::uint64_t(const sc_core::sc_time&)> source) {
  core_->timeSource = std::move(source);
}

DebugPort& Cpu::debugPort() {
  return core_->debug;
}

void Cpu::run() {
  Hart& hart = core_->hart;
  for (;;) {
    core_->clock.synchroniseIfDue();
    sampleInterrupts();
    Hart::Event event{};
    if (core_->debug.isAttached()) {
      event = core_->debug.advance();
    } else {
      hart.takeInterrupt();
      event = hart.run(core_->clock.cyclesLeftInQuantum());
    }
    if (event == Hart::Event::Wfi) sleep();
    if (event == Hart::Event::UnhandledTrap) break;
  }
  core_->clock.synchronise();
  SC_REPORT_ERROR(kReportType, hart.stop().message.c_str());
}

void Cpu::sampleInterrupts() {
  core_->hart.csrs().setPending((softwareInterrupt.read() ? bitOf(Cause::SoftwareInterrupt) : 0) |
                                (timerInterrupt.read() ? bitOf(Cause::TimerInterrupt) : 0) |
                                (externalInterrupt.read() ? bitOf(Cause::ExternalInterrupt) : 0));
}

void Cpu::sleep() {
  core_->clock.synchronise();
  core_->asleep = true;
  sampleInterrupts();
  while (!core_->hart.csrs().wakesFromWfi() && !core_->debug.wantsStop()) {
    wait(softwareInterrupt.posedge_event() | timerInterrupt.posedge_event() |
         externalInterrupt.posedge_event() | core_->debug.stopRequest());
    sampleInterrupts();
  }
  core_->asleep = false;
  core_->clock.stallUntil(sc_core::sc_time_stamp());
  core_->clock.endQuantum();
}

void Cpu::invalidateDirectMemory(sc_dt::uint64 first, sc_dt::uint64 last) {
  core_->memory.revoke(first, last);
}

}  // namespace warploom::riscv
