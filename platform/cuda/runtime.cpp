#include "platform/cuda/runtime.hpp"

#include <unistd.h>

#include <cstdlib>

#include "tlm/isa/lanes/float_environment.hpp"

namespace warploom::cuda {
namespace {

// The device is stuck with an error that has been explained already.
struct Stuck {};

}  // namespace

Runtime& Runtime::instance() {
  static auto& runtime = *new Runtime;
  return runtime;
}

cudaError_t Runtime::call(const char* name, const std::function<void(Runtime&)>& body) {
  const std::scoped_lock lock(mutex_);
  const isa::ScopedFloatEnvironment floats;
  try {
    body(*this);
    return cudaSuccess;
  } catch (const Stuck&) {
    return stickyError_;
  } catch (const Error& error) {
    return noteError(name, error);
  } catch (const ConfigError& error) {
    return noteError(name, {cudaErrorInitializationError, error.what(), Reach::Device});
  } catch (const std::exception& error) {
    const std::string message = std::string("the model failed: ") + error.what();
    return noteError(name, {cudaErrorUnknown, message, Reach::Device});
  }
}

const report::RunOptions& Runtime::options() {
  if (!options_) options_ = report::optionsFromEnvironment();
  return *options_;
}

Context& Runtime::context() {
  if (stickyError_ != cudaSuccess) throw Stuck{};
  if (!context_) {
    context_ = std::make_unique<Context>(options(), registry);
    watchExit();
  }
  return *context_;
}

void Runtime::resetDevice() {
  if (stickyError_ == cudaErrorCudartUnloading) throw Stuck{};
  if (!context_) return;
  finishWork();
  context_->reset();
  stickyError_ = lastError() = cudaSuccess;
}

cudaError_t Runtime::noteError(const char* name, const Error& error) {
  // The call that happens to notice a fault is not its cause.
  printError(error.reach == Reach::Call ? std::string(name) + ": " + error.what() : error.what());
  if (error.reach >= Reach::Run) {
    runFailed_ = true;
    watchExit();
  }
  if (error.reach == Reach::Device) stickyError_ = error.code;
  return error.code;
}

void Runtime::finishWork() {
  if (!context_ || stickyError_ != cudaSuccess) return;
  try {
    context_->device.finish();
  } catch (const Error& error) {
    noteError("", error);
  }
}

void Runtime::watchExit() {
  if (watchedProcess_ != 0) return;
  watchedProcess_ = getpid();
  on_exit(atExit, this);
}

void Runtime::atExit(int status, void* self) {
  auto& runtime = *static_cast<Runtime*>(self);
  if (getpid() != runtime.watchedProcess_) return;  // a forked child has no run to report on
  runtime.call("exit", [](Runtime& r) { r.finishWork(); });
  runtime.call("exit", [](Runtime& r) {
    r.stickyError_ = cudaErrorCudartUnloading;
    if (r.context_ && !r.context_->device.writeReport()) r.runFailed_ = true;
  });
  // The C library goes on with the remaining handlers, and ends with this status instead.
  if (runtime.runFailed_ && (status & 0xff) == 0) std::exit(EXIT_FAILURE);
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
