#include "platform/cuda/services.hpp"

#include <bit>
#include <cstdio>
#include <cstring>
#include <utility>

#include "platform/cuda/error.hpp"
#include "platform/cuda/record_text.hpp"
#include "tlm/isa/alignment.hpp"

namespace warploom::cuda {
namespace {

namespace services = toolchain::services;

constexpr std::uint64_t kAssertionLogBytes = 512 * std::uint64_t{services::kMostAssertions};

void printAll(LogReader& log, bool hasStopped, std::string (*textOf)(std::string_view),
              std::FILE* stream) {
  bool hasPrinted = false;
  while (const std::optional<std::string> record = log.next(hasStopped)) {
    const std::string text = textOf(*record);
    std::fwrite(text.data(), 1, text.size(), stream);
    hasPrinted = true;
  }
  if (hasPrinted) std::fflush(stream);
}

}  // namespace

Services::Services(Device& device, Memory& memory, const Config& config)
    : limits(config), device_(device), memory_(memory) {
  device.onNews([this](bool hasStopped) { flush(hasStopped); });
}

void Services::prepare(const Module& module, const toolchain::Needs& needs) {
  if (!needs.printing && !needs.assertions && !needs.heap) return;
  if (needs.printing && !output_) {
    output_ = openLog(directory_.output, limits.get(cudaLimitPrintfFifoSize));
    limits.fix(cudaLimitPrintfFifoSize);
  }
  if (needs.assertions && !assertions_) {
    assertions_ = openLog(directory_.assertions, kAssertionLogBytes);
  }
  if (needs.heap && directory_.heap.state == 0) {
    openHeap(limits.get(cudaLimitMallocHeapSize));
    limits.fix(cudaLimitMallocHeapSize);
  }
  publish(module);
}

// By way of the queue, behind whatever is still to initialise the module's variables.
void Services::publish(const Module& module) {
  using Words = std::array<std::uint32_t, sizeof(Directory) / 4>;
  const auto wanted = std::bit_cast<Words>(directory_);
  const auto there = std::bit_cast<Words>(std::exchange(published_[&module], directory_));
  if (wanted == there) return;
  const std::uint64_t address = module.variable(std::string(services::kDirectoryName)).address;
  const auto write = [&] {
    for (std::size_t word = 0; word < wanted.size(); ++word) {
      if (wanted[word] == there[word]) continue;
      device_.check(wlFill(device_.driver(), address + 4 * word, wanted[word], 4));
    }
  };
  // Kernels in other queues count on it too.
  if (!device_.queues().areKernelsSeparate()) return write();
  device_.queues().setUp(write);
}

void Services::reset() {
  limits.reset();
  directory_ = {};
  published_.clear();
  output_.reset();
  assertions_.reset();
}

LogReader Services::openLog(Directory::Log& log, std::uint64_t bytes) {
  const auto capacity = static_cast<std::uint32_t>(bytes / sizeof services::LogCell::data);
  const std::uint64_t cells = std::bit_ceil(capacity);
  const std::uint64_t total = sizeof(services::LogHeader) + cells * sizeof(services::LogCell);
  log = {memory_.allocate(Pool::RuntimePinned, total), cells};
  std::uint8_t* start = memory_.locate(log.header, total).onHost;
  std::memset(start, 0, total);
  const auto* header = reinterpret_cast<const services::LogHeader*>(start);
  return {*header, {reinterpret_cast<const services::LogCell*>(header + 1), cells}, capacity};
}

void Services::openHeap(std::uint64_t bytes) {
  const std::uint64_t granules = bytes / services::kGranuleBytes;
  const std::uint64_t bitmapBytes = roundUp(granules, 8 * Memory::kAlignment) / 8;
  const std::uint64_t zeroedBytes = Memory::kAlignment + 2 * bitmapBytes;
  const std::uint64_t tableBytes = zeroedBytes + roundUp(4 * granules, Memory::kAlignment);
  std::uint64_t state = 0;
  try {
    state = memory_.allocate(Pool::RuntimeVideo, tableBytes + bytes);
  } catch (const Error& error) {
    if (error.code != cudaErrorMemoryAllocation) throw;
    fail(error.code, "no room for a heap of {} bytes (cudaLimitMallocHeapSize) and its tables: {}",
         bytes, error.what());
  }
  memory_.initialise(state, zeroedBytes, {});
  directory_.heap = {.blocks = state + tableBytes,
                     .granules = granules,
                     .state = state,
                     .taken = state + Memory::kAlignment,
                     .starts = state + Memory::kAlignment + bitmapBytes,
                     .sizes = state + zeroedBytes};
  device_.supervisor().openedHeap(directory_.heap);
}

void Services::flush(bool hasStopped) {
  if (output_) {
    printAll(*output_, hasStopped, textOfPrintf, stdout);
    if (output_->takeLoss()) {
      printWarning(
          fmt::format("a kernel's printf output overflowed its {} bytes, and the oldest is "
                      "lost; cudaDeviceSetLimit(cudaLimitPrintfFifoSize, ...) gives it more",
                      limits.get(cudaLimitPrintfFifoSize)));
    }
  }
  if (!assertions_ || !hasStopped) return;
  printAll(*assertions_, hasStopped, textOfAssertion, stderr);
  const unsigned failed = assertions_->header().failed;
  if (assertions_->takeLoss() || failed > services::kMostAssertions) {
    printWarning(fmt::format("{} threads failed an assertion; not all are listed", failed));
  }
}

}  // namespace warploom::cuda
