// Runs the kernels whose seeds are its arguments on the device and on the host, and prints a line
// for each: the seed, then "agrees" or the first difference.
#include "harness.hpp"

#include <cuda_runtime.h>
#include <sys/time.h>
#include <ucontext.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/dice.hpp"

namespace kernels {
namespace {

using warploom::test::Dice;

// Of processor time for one kernel. Then a signal ends the program.
constexpr time_t kPatienceSeconds = 60;

std::map<u32, Kernel>& enlisted() {
  static std::map<u32, Kernel> all;
  return all;
}

// The threads of a block take turns, each from one meeting to the next.
class HostBlock {
 public:
  static inline HostBlock* running = nullptr;

  HostBlock(u32 threads, std::function<void(u32)> body)
      : body_(std::move(body)), contexts_(threads), ended_(threads), offers_(threads) {}

  void run() {
    constexpr std::size_t kStackBytes = 256 << 10;
    static std::vector<std::vector<char>> stacks;
    while (stacks.size() < contexts_.size()) stacks.emplace_back(kStackBytes);
    running = this;
    for (u32 thread = 0; thread < contexts_.size(); ++thread) {
      getcontext(&contexts_[thread]);
      contexts_[thread].uc_stack = {stacks[thread].data(), 0, kStackBytes};
      contexts_[thread].uc_link = &scheduler_;
      makecontext(&contexts_[thread], [] { running->runThread(); }, 0);
    }
    for (bool anyLeft = true; anyLeft; settled_ = offers_) {
      anyLeft = false;
      for (thread_ = 0; thread_ < contexts_.size(); ++thread_) {
        if (!ended_[thread_]) swapcontext(&scheduler_, &contexts_[thread_]);
        anyLeft |= !ended_[thread_];
      }
    }
  }

  Meeting meet(u64 offer) {
    offers_[thread_] = offer;
    swapcontext(&contexts_[thread_], &scheduler_);
    return {settled_.data(), u32(settled_.size()), thread_};
  }

 private:
  void runThread() {
    body_(thread_);
    ended_[thread_] = true;
  }

  std::function<void(u32)> body_;
  ucontext_t scheduler_{};
  std::vector<ucontext_t> contexts_;
  std::vector<bool> ended_;
  std::vector<u64> offers_;
  std::vector<u64> settled_;  // the offers of the last meeting
  u32 thread_ = 0;
};

template <class T>
T randomValue(Dice& dice) {
  if constexpr (std::is_integral_v<T>) {
    return T(dice.integer(8 * sizeof(T)));
  } else {
    constexpr T kEdges[] = {0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -1.5, 0x1p31, 0x1p63, INFINITY, NAN};
    if (dice.oneIn(8)) return dice.among(kEdges);
    const int exponent = int(dice.below(dice.oneIn(4) ? 90 : 20)) - 70;
    return std::ldexp(T(i64(dice.bits())), exponent);
  }
}

void forEachArray(const auto& visit) {
  visit("u8s", &Arrays::u8s);
  visit("i8s", &Arrays::i8s);
  visit("u16s", &Arrays::u16s);
  visit("i16s", &Arrays::i16s);
  visit("u32s", &Arrays::u32s);
  visit("i32s", &Arrays::i32s);
  visit("u64s", &Arrays::u64s);
  visit("i64s", &Arrays::i64s);
  visit("f32s", &Arrays::f32s);
  visit("f64s", &Arrays::f64s);
}

void fill(Arrays& arrays, Dice& dice) {
  forEachArray([&](const char*, auto member) {
    for (auto& value : arrays.*member) value = randomValue<std::decay_t<decltype(value)>>(dice);
  });
}

struct Memory {
  Inputs inputs{};
  Totals totals{};
  std::vector<Own> owns;
};

struct Arguments {
  i8 small;
  u64 wide;
  i32 word;
  f32 real;
};

void require(cudaError_t code) {
  if (code != cudaSuccess) throw std::runtime_error(cudaGetErrorName(code));
}

template <class T>
T* upload(const T* values, std::size_t count) {
  T* device = nullptr;
  require(cudaMalloc(&device, count * sizeof(T)));
  require(cudaMemcpy(device, values, count * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T>
void retrieve(T* values, T* device, std::size_t count) {
  require(cudaMemcpy(values, device, count * sizeof(T), cudaMemcpyDeviceToHost));
  require(cudaFree(device));
}

Memory runOnDevice(const Kernel& kernel, Memory memory, Arguments arguments) {
  memory.inputs.totals = upload(&memory.totals, 1);
  Inputs* inputs = upload(&memory.inputs, 1);
  Own* owns = upload(memory.owns.data(), memory.owns.size());
  require(cudaMemcpyToSymbol(kernel.deviceConstants, &hostConstants, sizeof(Arrays)));
  void* list[] = {&inputs,         &owns,           &arguments.small,
                  &arguments.wide, &arguments.word, &arguments.real};
  require(cudaLaunchKernel(reinterpret_cast<const void*>(kernel.onDevice), kernel.blocks,
                           kernel.threads, list, 0, nullptr));
  retrieve(memory.owns.data(), owns, memory.owns.size());
  retrieve(&memory.totals, memory.inputs.totals, 1);
  require(cudaFree(inputs));
  return memory;
}

Memory runOnHost(const Kernel& kernel, Memory memory, Arguments arguments) {
  memory.inputs.totals = &memory.totals;
  for (u32 block = 0; block < kernel.blocks; ++block) {
    HostBlock(kernel.threads, [&](u32 thread) {
      kernel.onHost(&memory.inputs, &memory.owns[block * kernel.threads + thread], thread, block,
                    arguments.small, arguments.wide, arguments.word, arguments.real);
    }).run();
  }
  return memory;
}

// Bit for bit, except that all NaNs are alike.
template <class T>
void compare(const char* name, std::size_t owner, const T* device, const T* host,
             std::size_t count = 1) {
  for (std::size_t index = 0; index < count; ++index) {
    u64 got = 0;
    u64 wanted = 0;
    std::memcpy(&got, &device[index], sizeof(T));
    std::memcpy(&wanted, &host[index], sizeof(T));
    if (got == wanted || (std::isnan(device[index]) && std::isnan(host[index]))) continue;
    char text[200];
    std::snprintf(text, sizeof text, "%s[%zu] of thread %zu is %#llx, but %#llx on the host", name,
                  index, owner, got, wanted);
    throw std::runtime_error(text);
  }
}

void compare(const Memory& device, const Memory& host) {
  for (std::size_t thread = 0; thread < host.owns.size(); ++thread) {
    const Own& got = device.owns[thread];
    const Own& wanted = host.owns[thread];
    compare("results", thread, got.results, wanted.results, std::size(got.results));
    forEachArray([&](const char* name, auto member) {
      compare(name, thread, got.*member, wanted.*member, kElements);
    });
    compare("digest", thread, &got.digest, &wanted.digest);
  }
  compare("wideSum", 0, &device.totals.wideSum, &host.totals.wideSum);
  compare("sums", 0, device.totals.sums, host.totals.sums, std::size(host.totals.sums));
  compare("parity", 0, &device.totals.parity, &host.totals.parity);
  compare("least", 0, &device.totals.least, &host.totals.least);
  compare("greatest", 0, &device.totals.greatest, &host.totals.greatest);
}

void check(const Kernel& kernel) {
  Dice dice(~u64(kernel.seed));
  Memory memory;
  fill(memory.inputs, dice);
  fill(hostConstants, dice);
  memory.owns.resize(kernel.blocks * kernel.threads);
  for (Own& own : memory.owns) {
    fill(own, dice);
    own.salt = u32(dice.bits());
  }
  const Arguments arguments{randomValue<i8>(dice), randomValue<u64>(dice), randomValue<i32>(dice),
                            randomValue<f32>(dice)};
  const Memory host = runOnHost(kernel, memory, arguments);
  compare(runOnDevice(kernel, memory, arguments), host);
}

}  // namespace

Arrays hostConstants;

bool enlist(const Kernel& kernel) {
  return enlisted().emplace(kernel.seed, kernel).second;
}

Meeting meet(u64 offer) {
  return HostBlock::running->meet(offer);
}

}  // namespace kernels

int main(int argc, char** argv) {
  int status = 0;
  for (int index = 1; index < argc; ++index) {
    const itimerval patience{{}, {kernels::kPatienceSeconds, 0}};
    setitimer(ITIMER_VIRTUAL, &patience, nullptr);
    try {
      kernels::check(kernels::enlisted().at(std::stoul(argv[index])));
      std::printf("%s agrees\n", argv[index]);
    } catch (const std::exception& error) {
      std::printf("%s %s\n", argv[index], error.what());
      cudaDeviceReset();
      status = 1;
    }
    std::fflush(stdout);
  }
  return status;
}
