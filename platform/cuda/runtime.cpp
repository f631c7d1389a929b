#include "platform/cuda/runtime.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

#include "io/error.hpp"
#include "tlm/isa/lanes/float_environment.hpp"

namespace warploom::cuda {
namespace {

constexpr std::chrono::milliseconds kFreeRunningPause{1};
constexpr std::chrono::milliseconds kSilenceBeforeHostFunctions{250};

}  // namespace

Runtime& Runtime::instance() {
  static auto& runtime = *new Runtime;
  return runtime;
}

cudaError_t Runtime::call(const char* name, const std::function<void(Runtime&)>& body) {
  const std::scoped_lock lock(lock_);
  ++callsBegun_;
  synchroniseMirrors();
  const cudaError_t error = attempt(name, body);
  synchroniseMirrors();
  ++callsEnded_;
  return error;
}

// Only the first device has any.
void Runtime::synchroniseMirrors() {
  if (slots_[0].context) slots_[0].context->memory.mirrors.synchronise();
}

cudaError_t Runtime::attempt(const char* name, const std::function<void(Runtime&)>& body) {
  const isa::ScopedFloatEnvironment floats;
  try {
    body(*this);
    return cudaSuccess;
  } catch (const Explained& failure) {
    return failure.code;
  } catch (const Error& error) {
    return noteError(name, error);
  } catch (const ConfigError& error) {
    return noteError(name, {cudaErrorInitializationError, error.what(), Reach::Device});
  } catch (const std::exception& error) {
    const std::string message = std::string("the model failed: ") + io::messageOf(error);
    return noteError(name, {cudaErrorUnknown, message, Reach::Device});
  }
}

const report::RunOptions& Runtime::options() {
  if (!options_) options_ = report::optionsFromEnvironment();
  return *options_;
}

const std::vector<Config>& Runtime::devices() {
  if (devices_.empty()) devices_ = visibleDevicesOf(options().config);
  knownDevices_ = devices_.size();
  return devices_;
}

const Config& Runtime::configOf(int device) {
  const std::size_t count = devices().size();
  if (static_cast<std::size_t>(device) < count) return devices_[device];
  fail(cudaErrorInvalidDevice, "there is no device {}, only {}", device,
       count == 1 ? "device 0" : fmt::format("devices 0 to {}", count - 1));
}

std::optional<unsigned> Runtime::deviceAt(std::uint64_t address) const {
  for (unsigned device = 0; device < addresses_.size(); ++device) {
    if (slots_[device].context && addresses_[device].contains(address)) return device;
  }
  return std::nullopt;
}

Context& Runtime::context() {
  const Slot& slot = slots_[currentDevice];
  if (slot.stickyError != cudaSuccess) throw Explained{slot.stickyError};
  if (!slot.context) startContext();
  return *slot.context;
}

void Runtime::startContext() {
  if (!card_) {
    report::leaveReceipt(options());  // even if the model then cannot be built
    card_ = std::make_unique<Card>(options(), devices());
    watchExit();
  }
  if (addresses_.empty()) addresses_ = reserveAddressSpace(options().config, devices_.size());
  const auto neighbourAt = [this, own = currentDevice](std::uint64_t address) {
    const unsigned device = deviceAt(address).value_or(own);
    return device != own ? slots_[device].context.get() : nullptr;
  };
  slots_[currentDevice].context = std::make_unique<Context>(
      Context::Surroundings{*card_, currentDevice, config(), options().strict, registry, wishes(),
                            lock_, addresses_[currentDevice], neighbourAt});
  if (options().config.host.freeRunning) runInBackground();
}

void Runtime::resetDevice() {
  Slot& slot = slots_[currentDevice];
  if (slot.stickyError == cudaErrorCudartUnloading) throw Explained{slot.stickyError};
  slot.flags = 0;
  slot.wishes = {};
  if (!slot.context) return;
  finishWork();
  slot.context->reset();
  slot.stickyError = lastError() = cudaSuccess;
}

void Runtime::removeImage(const Image* image) {
  if (!registry.removeImage(image) || !slots_[0].context) return;
  for (const auto& [name, mirror] : image->mirroredVariables) {
    slots_[0].context->memory.mirrors.remove(mirror);
  }
}

void Runtime::runInBackground() {
  if (std::exchange(runsInBackground_, true)) return;
  std::thread(&Runtime::advanceUnasked, this, options().config.host.freeRunning).detach();
}

void Runtime::advanceUnasked(bool freeRunning) {
  markAsOwnThread();
  for (std::uint64_t callsSeen = 0;;) {
    std::this_thread::sleep_for(freeRunning ? kFreeRunningPause : kSilenceBeforeHostFunctions);
    const std::scoped_lock lock(lock_);
    const bool isSilent = std::exchange(callsSeen, callsEnded_) == callsBegun_;
    for (currentDevice = 0; currentDevice < devices_.size(); ++currentDevice) {
      if (!slots_[currentDevice].context) continue;
      attempt("", [&](Runtime&) {
        Device& device = context().device;
        if (freeRunning ? !device.queues().isIdle()
                        : isSilent && device.hostFunctions().arePending()) {
          device.finish();
        }
      });
    }
  }
}

cudaError_t Runtime::noteError(const char* name, const Error& error) {
  // The call that happens to notice a fault is not its cause.
  const unsigned device = error.device.value_or(currentDevice);
  const bool namesDevice = error.reach == Reach::Device && devices_.size() > 1;
  printError((error.reach == Reach::Call ? std::string(name) + ": "
              : namesDevice              ? fmt::format("on device {}, ", device)
                                         : "") +
             error.what());
  if (error.reach >= Reach::Run) {
    runFailed_ = true;
    watchExit();
  }
  if (error.reach != Reach::Device) return error.code;
  for (Slot& slot : slots_) {
    // A model that could not be built fails them all.
    if (!card_ || &slot == &slots_[device]) slot.stickyError = error.code;
  }
  if (Context* failed = slots_[device].context.get()) {
    failed->device.abandonWaits(error.code);
    failed->device.hostFunctions().cancel(error.code);
  }
  return error.code;
}

void Runtime::finishWork() {
  if (!slots_[currentDevice].context || HostFunctions::isInsideOne()) return;
  attempt("", [](Runtime& runtime) { runtime.context().device.finish(); });
}

void Runtime::watchExit() {
  if (watchedProcess_ != 0) return;
  watchedProcess_ = getpid();
  on_exit(atExit, this);
}

void Runtime::atExit(int status, void* self) {
  auto& runtime = *static_cast<Runtime*>(self);
  if (getpid() != runtime.watchedProcess_) return;  // a forked child has no run to report on
  for (unsigned device = 0; device < runtime.knownDevices(); ++device) {
    const OnDevice on(device);
    runtime.call("exit", [](Runtime& r) { r.finishWork(); });
  }
  runtime.call("exit", [](Runtime& r) {
    for (Slot& slot : r.slots_) {
      slot.stickyError = cudaErrorCudartUnloading;
      if (slot.context) slot.context->device.abandonWaits(cudaErrorCudartUnloading);
    }
    if (r.card_ && !r.card_->writeReport()) r.runFailed_ = true;
  });
  // The C library goes on with the remaining handlers, and ends with this status instead.
  if (runtime.runFailed_ && (status & 0xff) == 0) std::exit(EXIT_FAILURE);
}

void checkDevice(int device) {
  Runtime::instance().configOf(device);
}

unsigned deviceOf(const void* handle) {
  const std::uint64_t number = addressOf(handle);
  for (unsigned device = Runtime::instance().knownDevices(); device-- > 0;) {
    if (number >= firstHandleOf(device))
      return number < firstHandleOf(device + 1) ? device : currentDevice;
  }
  return currentDevice;
}

void checkMaker(const char* noun, const void* handle, unsigned device) {
  const unsigned maker = deviceOf(handle);
  if (maker == device) return;
  fail(cudaErrorInvalidResourceHandle, "the {} is device {}'s, and this is for device {}", noun,
       maker, device);
}

cudaError_t& lastError() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t withRuntime(const char* name, const std::function<void(Runtime&)>& body) {
  const cudaError_t error = Runtime::instance().call(name, body);
  if (error != cudaSuccess) lastError() = error;
  return error;
}

cudaError_t withContext(const char* name, const std::function<void(Context&)>& body) {
  return withRuntime(name, [&](Runtime& runtime) {
    if (HostFunctions::isInsideOne()) {
      fail(cudaErrorNotPermitted, "a stream's host function must not use the GPU");
    }
    Context& context = runtime.context();
    context.device.chargeCall();
    body(context);
  });
}

cudaError_t pollContext(const char* name, const std::function<bool(Context&)>& body) {
  bool ready = true;
  const cudaError_t error = withContext(name, [&](Context& context) { ready = body(context); });
  return ready ? error : cudaErrorNotReady;
}

}  // namespace warploom::cuda
