// Each thread interprets a program of its own: a switch in a loop, and a stack in a local array.
#include "example.hpp"

constexpr int kDepth = 12;
constexpr int kLength = 40;

enum Operation : uint8_t {
  Push,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  Shift,
  Narrow,
  SkipIfOdd,
  Count
};

struct Step {
  Operation operation;
  int8_t operand;
};

// The stack is a ring, so every program is valid. Unsigned casts make overflow wrap.
__host__ __device__ int64_t interpret(const Step* program) {
  int64_t stack[kDepth];
  for (int i = 0; i < kDepth; ++i) stack[i] = program[i].operand * 1000003LL;
  int top = 0;
  for (int pc = 0; pc < kLength; ++pc) {
    const Step step = program[pc];
    const int below = top == 0 ? kDepth - 1 : top - 1;
    const int64_t a = stack[below], b = stack[top];
    switch (step.operation) {
      case Push:
        top = (top + 1) % kDepth;
        stack[top] = step.operand;
        continue;
      case Narrow: stack[top] = static_cast<int16_t>(b) / (step.operand | 1); continue;
      case SkipIfOdd: pc += b & 1; continue;
      case Subtract: stack[below] = static_cast<uint64_t>(a) - b; break;
      case Multiply: stack[below] = static_cast<uint64_t>(a) * b; break;
      case Shift: stack[below] = a >> (b & 63); break;
      case Divide:
      case Remainder:
        if (b == 0 || b == -1) break;
        stack[below] = step.operation == Divide ? a / b : a % b;
        break;
      default: stack[below] = static_cast<uint64_t>(a) + b;
    }
    top = below;
  }
  uint64_t digest = 0;
  for (const int64_t value : stack) digest = digest * 31 + value;
  return digest;
}

__global__ void run_programs(const Step* programs, int64_t* results) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  results[i] = interpret(programs + i * kLength);
}

int main() {
  const int n = 128;
  std::vector<Step> programs(n * kLength);
  for (Step& step : programs) {
    step = {static_cast<Operation>(randomValue<int>(0, Count)), randomValue<int8_t>(-128, 128)};
  }
  DeviceArray<Step> devicePrograms(programs);
  DeviceArray<int64_t> deviceResults(n);
  run_programs<<<n / 64, 64>>>(devicePrograms, deviceResults);

  Verdict verdict("stack_machine");
  const auto results = deviceResults.toHost();
  for (int i = 0; i < n; ++i) verdict.equal(results[i], interpret(&programs[i * kLength]));
  return verdict.report();
}
