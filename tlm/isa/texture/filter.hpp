#pragma once

#include "tlm/isa/texture/footprints.hpp"
#include "tlm/isa/texture/texel_format.hpp"

namespace warploom::isa {

// What a fetch makes of its texels. It expects the host's default floating-point environment.
class Filter {
 public:
  Filter() = default;
  Filter(const WlTexture& texture, const Modifiers& instruction);

  [[nodiscard]] unsigned texelBytes() const { return format_.bytes(); }

  // Writes a row for each channel, from what the taps have loaded.
  void apply(const Footprints& footprints, std::uint32_t* result) const;

 private:
  [[nodiscard]] std::uint32_t read(const Access& tap, unsigned lane, unsigned channel) const;
  [[nodiscard]] double sumOfLevel(const Footprints& footprints, unsigned which, unsigned lane,
                                  unsigned channel) const;
  [[nodiscard]] std::uint32_t channelOf(const Footprints& footprints, unsigned lane,
                                        unsigned channel) const;

  TexelFormat format_;
  Texel border_{};
  Gather gather_ = Gather::None;
  unsigned channels_ = 0;  // of the result
};

}  // namespace warploom::isa
