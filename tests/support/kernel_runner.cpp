#include "tests/support/kernel_runner.hpp"

#include <stdexcept>

#include "tests/support/flat_memory.hpp"
#include "tlm/isa/alignment.hpp"

namespace warploom::test {
namespace {

constexpr std::uint64_t kMostInstructions = 200'000'000;

isa::Fault runBlock(isa::Interpreter& interpreter, isa::Residents& residents,
                    std::uint64_t& clock) {
  while (residents.running() != 0) {
    const std::uint64_t before = clock;
    for (const unsigned slot : isa::BitsOf(residents.running())) {
      if (!isa::Interpreter::canRun(residents[slot])) continue;
      if (const isa::Fault fault = interpreter.runSlice(residents[slot], clock, 1)) return fault;
    }
    if (clock == before || clock > kMostInstructions) throw std::runtime_error("the kernel hangs");
  }
  return {};
}

}  // namespace

std::uint64_t KernelRunner::allocate(std::size_t bytes) {
  const std::size_t offset = memory_.size();
  memory_.resize(offset + roundUp(bytes, 256));
  return FlatMemory::kFirstAddress + offset;
}

std::span<std::uint8_t> KernelRunner::bytesAt(std::uint64_t address, std::size_t bytes) {
  if (address < FlatMemory::kFirstAddress ||
      address - FlatMemory::kFirstAddress + bytes > memory_.size()) {
    throw std::out_of_range("not allocated");
  }
  return std::span(memory_).subspan(address - FlatMemory::kFirstAddress, bytes);
}

void KernelRunner::pack(const void* argument, std::size_t bytes, std::size_t alignment) {
  const std::size_t offset = roundUp(launch.parameters.size(), alignment);
  launch.parameters.resize(offset + bytes);
  std::memcpy(&launch.parameters[offset], argument, bytes);
}

isa::Fault KernelRunner::runPacked(const toolchain::Kernel& kernel, isa::Dim3 grid,
                                   isa::Dim3 block) {
  const std::size_t callersBytes = memory_.size();
  const unsigned threads = roundUp(block.volume(), warpSize_);
  launch.grid = grid;
  launch.block = block;
  launch.codeAddress = upload(kernel.code);
  launch.codeWords = kernel.code.size();
  launch.registersPerThread = kernel.registers;
  launch.sharedBytes = kernel.sharedBytes + launch.dynamicSharedBytes;
  launch.localBytesPerThread = kernel.localBytes;
  launch.localAddress = allocate(threads * kernel.localBytes);

  isa::Residents residents({warpSize_, threads / warpSize_, 1, false, "stack"}, 0);
  isa::Decoder decoder(warpSize_);
  isa::Program program(decoder);
  isa::InstructionCounts counts;
  FlatMemory memory(memory_);
  isa::Interpreter interpreter(residents, counts, memory);
  program.select(launch);

  isa::Fault fault;
  std::uint64_t clock = 0;
  for (std::uint32_t i = 0; i < grid.volume() && !fault; ++i) {
    isa::Block& resident =
        residents.admit(launch, program, {i % grid.x, i / grid.x % grid.y, i / grid.x / grid.y});
    fault = runBlock(interpreter, residents, clock);
    residents.release(resident);
  }
  warpInstructions = counts.warpInstructions;
  memory_.resize(callersBytes);
  return fault;
}

}  // namespace warploom::test
