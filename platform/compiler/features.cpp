#include "platform/compiler/features.hpp"

#include "firmware/include/warploom/registers.h"

namespace warploom::compiler {
namespace {

struct FeatureBit {
  isa::Feature feature;
  bool Config::Features::* present;  // null if every chip has it
  std::uint32_t bit;
  const char* key;  // null if the chips without it had a routine of their own, so need no warning
};

constexpr FeatureBit kFeatures[] = {
    {isa::Feature::Fp64, &Config::Features::fp64, WL_FEATURE_FP64, "fp64"},
    {isa::Feature::GlobalAtomics, &Config::Features::globalAtomics, WL_FEATURE_GLOBAL_ATOMICS,
     "global_atomics"},
    {isa::Feature::SharedAtomics, &Config::Features::sharedAtomics, WL_FEATURE_SHARED_ATOMICS,
     "shared_atomics"},
    {isa::Feature::Vote, &Config::Features::vote, WL_FEATURE_VOTE, "vote"},
    {isa::Feature::Shuffle, &Config::Features::shuffle, WL_FEATURE_SHUFFLE, "shuffle"},
    {isa::Feature::FusedMultiplyAdd, &Config::Features::fusedMultiplyAdd,
     WL_FEATURE_FUSED_MULTIPLY_ADD, nullptr},
    {isa::Feature::Multiply32, &Config::Features::multiply32, WL_FEATURE_MULTIPLY32, nullptr},
    {isa::Feature::Fp16, &Config::Features::fp16, WL_FEATURE_FP16, "fp16"},
    {isa::Feature::CountedBarriers, &Config::Features::countedBarriers, WL_FEATURE_COUNTED_BARRIERS,
     "counted_barriers"},
    {isa::Feature::Textures, nullptr, WL_FEATURE_TEXTURES, nullptr},
    {isa::Feature::Calls, nullptr, WL_FEATURE_CALLS, nullptr},
};
static_assert(std::size(kFeatures) == static_cast<std::size_t>(isa::Feature::Count));

}  // namespace

FeatureUse featuresOf(const toolchain::Kernel& kernel, const Config& config) {
  FeatureUse use;
  for (const auto& [feature, present, bit, key] : kFeatures) {
    if (!kernel.features[static_cast<std::size_t>(feature)]) continue;
    if (present == nullptr || config.features.*present) {
      use.required |= bit;
    } else if (key != nullptr) {
      use.lacking.push_back(key);
    }
  }
  return use;
}

}  // namespace warploom::compiler
