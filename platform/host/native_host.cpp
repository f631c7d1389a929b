#include "platform/host/native_host.hpp"

#include <string>
#include <systemc>
#include <utility>

#include "io/messages.hpp"
#include "platform/host/host_cpu.hpp"
#include "platform/host/host_memory.hpp"
#include "platform/simulation/huge_pages.hpp"
#include "platform/simulation/kernel.hpp"
#include "tlm/gpu.hpp"
#include "tlm/isa/lanes/float_environment.hpp"

namespace warploom {
namespace {

using sc_core::sc_time;

constexpr double kQuantumMicroseconds = 4;
constexpr double kProgressMicroseconds = 10;

void display(const sc_core::sc_report& report) {
  io::tellWarning(describe(report));
}

}  // namespace

class NativeHost::Machine : public sc_core::sc_module {
 public:
  Gpu gpu;
  HostCpu cpu{"cpu"};
  HostMemory memory{"memory"};
  const sc_time callTime;
  const sc_time nanosecond{1, sc_core::SC_NS};
  std::function<void()> onProgress;
  std::function<void(const sc_time&)> simulate = [](const sc_time& time) { sc_start(time); };
  std::unique_ptr<WlDevice> device;

  Machine(const sc_core::sc_module_name& name, const Config& config, Mode mode, SpMaker* spMaker)
      : sc_module(name),
        gpu("gpu", config, mode, {}, spMaker),
        callTime(config.host.callNs, sc_core::SC_NS) {
    cpu.socket.bind(gpu.registers);
    gpu.dma.bind(memory.socket);
    gpu.interrupt.bind(interrupt_);
    gpu.reset.bind(reset_);
    cpu.interrupt.bind(interrupt_);
  }

  WlPlatform platform();
  WaitEnd runUntilIdle(const std::function<bool()>& goesOn = {});

 private:
  static Machine& from(void* context) { return *static_cast<Machine*>(context); }

  bool accessDram(tlm::tlm_command command, std::uint64_t physical, void* data, std::size_t bytes);
  void runSlice();
  [[noreturn]] void fail(std::string why);

  sc_core::sc_signal<bool> interrupt_{"interrupt"};
  sc_core::sc_signal<bool> reset_{"reset"};  // stays low: the driver resets by the register
  const sc_time slice_{kProgressMicroseconds, sc_core::SC_US};
  std::string failure_;
};

// A write is only queued: nothing outside can tell until the next read or wait.
WlPlatform NativeHost::Machine::platform() {
  return {
      .context = this,
      .read =
          [](void* self, std::uint32_t offset, std::uint32_t* words, std::size_t count) {
            from(self).cpu.read(offset, {words, count});
            from(self).runUntilIdle();
          },
      .write = [](void* self, std::uint32_t offset, const std::uint32_t* words,
                  std::size_t count) { from(self).cpu.write(offset, {words, count}); },
      .mapDma = [](void* self, const void* start, std::size_t bytes,
                   bool deviceWrites) { return from(self).memory.map(start, bytes, deviceWrites); },
      .unmapDma = [](void* self, std::uint64_t address) { from(self).memory.unmap(address); },
      .waitForInterrupt =
          [](void* self) {
            from(self).cpu.waitForInterrupt();
            return from(self).runUntilIdle() == WaitEnd::Interrupt;
          },
      .readDram =
          [](void* self, std::uint64_t physical, void* to, std::size_t bytes) {
            return from(self).accessDram(tlm::TLM_READ_COMMAND, physical, to, bytes);
          },
      .writeDram =
          [](void* self, std::uint64_t physical, const void* source, std::size_t bytes) {
            return from(self).accessDram(tlm::TLM_WRITE_COMMAND, physical,
                                         const_cast<void*>(source), bytes);
          },
  };
}

bool NativeHost::Machine::accessDram(tlm::tlm_command command, std::uint64_t physical, void* data,
                                     std::size_t bytes) {
  if (!cpu.isIdle() || !failure_.empty()) runUntilIdle();
  try {
    return cpu.accessInPlace(command, WL_SHARED_DRAM_OFFSET + physical,
                             {static_cast<std::uint8_t*>(data), bytes});
  } catch (const sc_core::sc_report& report) {
    fail(describe(report));
  }
}

// Time is sliced alike with and without a progress callback.
NativeHost::WaitEnd NativeHost::Machine::runUntilIdle(const std::function<bool()>& goesOn) {
  const auto stop = [&](WaitEnd why) {
    cpu.stopWaiting();
    runSlice();
    return why;
  };
  if (!failure_.empty()) throw SimulationError(failure_);
  for (runSlice(); !cpu.isIdle(); runSlice()) {
    if (!sc_core::sc_pending_activity()) {
      if (!cpu.isWaitingForInterrupt()) fail("the GPU never answered an access to its registers");
      return stop(WaitEnd::NothingToDo);
    }
    if (onProgress) onProgress();
    if (goesOn && cpu.isWaitingForInterrupt() && !goesOn()) return stop(WaitEnd::Stopped);
  }
  return WaitEnd::Interrupt;
}

void NativeHost::Machine::runSlice() {
  const isa::ScopedFloatEnvironment environment;
  try {
    simulate(slice_);
  } catch (const sc_core::sc_report& report) {
    fail(describe(report));
  }
}

void NativeHost::Machine::fail(std::string why) {
  failure_ = std::move(why);
  throw SimulationError(failure_);
}

NativeHost::NativeHost(const Config& config, Mode mode, SpMaker* spMaker) {
  const isa::ScopedFloatEnvironment environment;
  try {
    static unsigned hosts = 0;
    if (hosts == 0) {
      prepareHeapFor(config.smCount());
      prepareKernel(kQuantumMicroseconds, display);
    }
    const std::string name = hosts == 0 ? "host" : "host_" + std::to_string(hosts);
    ++hosts;
    machine_ = std::make_unique<Machine>(name.c_str(), config, mode, spMaker);
  } catch (const sc_core::sc_report& report) {
    throw SimulationError(describe(report));
  }
}

NativeHost::~NativeHost() = default;

WlDevice* NativeHost::device() {
  if (!machine_->device) {
    auto device = std::make_unique<WlDevice>();
    const WlPlatform platform = machine_->platform();
    if (wlOpen(device.get(), &platform) != WL_OK) throw SimulationError("the GPU did not start");
    machine_->device = std::move(device);
  }
  return machine_->device.get();
}

Gpu& NativeHost::gpu() {
  return machine_->gpu;
}

void NativeHost::chargeCall() {
  machine_->cpu.spend(machine_->callTime);
}

std::uint64_t NativeHost::nanoseconds() const {
  return sc_core::sc_time_stamp().value() / machine_->nanosecond.value();
}

NativeHost::WaitEnd NativeHost::waitForInterrupt(const std::function<bool()>& goesOn) {
  machine_->cpu.waitForInterrupt();
  return machine_->runUntilIdle(goesOn);
}

void NativeHost::onProgress(std::function<void()> callback) {
  machine_->onProgress = std::move(callback);
}

void NativeHost::simulateWith(std::function<void(const sc_time&)> simulate) {
  machine_->simulate = std::move(simulate);
}

}  // namespace warploom
