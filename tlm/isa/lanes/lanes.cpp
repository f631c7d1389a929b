#include "tlm/isa/lanes/lanes.hpp"

#include "tlm/isa/lanes/families.hpp"

namespace warploom::isa {
namespace {

constexpr std::array kAllVectors{HostVectors::Baseline, HostVectors::Avx2, HostVectors::Avx512};

// The features are those of WARPLOOM_PATH_TARGET.
std::size_t countAvailable() {
#ifdef WARPLOOM_X86_PATHS
  __builtin_cpu_init();  // A CUDA program may get here from a static constructor.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  if (avx2) return avx512 ? 3 : 2;
#endif
  return 1;
}

LaneFunction vectorFunction(const Instruction& instruction, [[maybe_unused]] HostVectors vectors) {
#ifdef WARPLOOM_X86_PATHS
  if (vectors == HostVectors::Avx512) return avx512::vectorFunction(instruction);
  if (vectors == HostVectors::Avx2) return avx2::vectorFunction(instruction);
#endif
  return baseline::vectorFunction(instruction);
}

}  // namespace

std::span<const HostVectors> availableHostVectors() {
  return std::span(kAllVectors).first(countAvailable());
}

LaneFunction laneFunction(const Instruction& instruction, HostVectors vectors) {
  if (const LaneFunction function = vectorFunction(instruction, vectors)) return function;
  if (const LaneFunction function = crossLaneFunction(instruction)) return function;
  return scalarFunction(instruction);
}

const RowMoves& rowMoves([[maybe_unused]] HostVectors vectors) {
#ifdef WARPLOOM_X86_PATHS
  if (vectors == HostVectors::Avx512) return avx512::kRowMoves;
  if (vectors == HostVectors::Avx2) return avx2::kRowMoves;
#endif
  return baseline::kRowMoves;
}

}  // namespace warploom::isa
