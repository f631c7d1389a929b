// Runs machine code on the fast mode's interpreter, without SystemC. Link warploom_kernel_runner.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include "tlm/isa/launch.hpp"
#include "toolchain/kernel.hpp"

namespace warploom::test {

class KernelRunner {
 public:
  explicit KernelRunner(unsigned warpSize = 32) : warpSize_(warpSize) {}

  // Zeroed memory at a multiple of 256 bytes, below 4 GiB.
  std::uint64_t allocate(std::size_t bytes);
  std::span<std::uint8_t> bytesAt(std::uint64_t address, std::size_t bytes);

  template <class Value>
  std::uint64_t upload(const std::vector<Value>& values) {
    const std::size_t bytes = values.size() * sizeof(Value);
    const std::uint64_t address = allocate(bytes);
    if (bytes != 0) std::memcpy(bytesAt(address, bytes).data(), values.data(), bytes);
    return address;
  }

  template <class Value>
  std::vector<Value> download(std::uint64_t address, std::size_t count) {
    std::vector<Value> values(count);
    std::memcpy(values.data(), bytesAt(address, count * sizeof(Value)).data(),
                count * sizeof(Value));
    return values;
  }

  // Runs the blocks one after another. The arguments are packed at their natural alignment; pass
  // pointers as std::uint64_t. Throws std::runtime_error on a deadlock or an endless loop.
  template <class... Arguments>
  isa::Fault run(const toolchain::Kernel& kernel, isa::Dim3 grid, isa::Dim3 block,
                 const Arguments&... arguments) {
    launch.parameters.clear();
    (pack(&arguments, sizeof(Arguments), alignof(Arguments)), ...);
    return runPacked(kernel, grid, block);
  }

  // Set the globals, constants and dynamic shared memory here; run() sets the rest.
  isa::Launch launch;
  std::uint64_t warpInstructions = 0;  // of the latest run

 private:
  void pack(const void* argument, std::size_t bytes, std::size_t alignment);
  isa::Fault runPacked(const toolchain::Kernel& kernel, isa::Dim3 grid, isa::Dim3 block);

  unsigned warpSize_;
  std::vector<std::uint8_t> memory_;
};

}  // namespace warploom::test
