#include "tlm/isa/texture/sampler_cache.hpp"

#include <cstring>
#include <type_traits>

#include "tlm/isa/texture/descriptor_rules.hpp"

namespace warploom::isa {
namespace {

constexpr std::size_t kEntries = 16;

static_assert(std::has_unique_object_representations_v<WlTexture>);

}  // namespace

const Sampler* SamplerCache::find(const WlTexture& texture, const Modifiers& instruction) {
  for (const Entry& entry : entries_) {
    if (std::memcmp(&entry.texture, &texture, sizeof texture) == 0 &&
        entry.instruction == instruction) {
      return &entry.sampler;
    }
  }
  if (!canSample(texture, instruction) || (texture.kind == WL_TEXEL_ASTC && !decodesAstc_))
    return nullptr;
  const Entry entry{texture, instruction, Sampler(texture, instruction)};
  if (entries_.size() < kEntries) return &entries_.emplace_back(entry).sampler;
  Entry& replaced = entries_[oldest_++ % kEntries];
  replaced = entry;
  return &replaced.sampler;
}

}  // namespace warploom::isa
